"""Plain text and HTML."""

import re

from dms.text.files.results import Problem, Unreadable

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "koi8_r", "cp866", "cp1252"]
MARKUP_SUFFIXES = {".html", ".htm", ".xhtml", ".svg"}
MARKUP = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table|meta)\b", re.IGNORECASE)
BLOCKS = "p, div, br, li, tr, h1, h2, h3, h4, h5, h6, title, caption, blockquote, pre, dt, dd, address, section, text"


def decode(data: bytes) -> str:
    import charset_normalizer

    best = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if best is None:
        raise Unreadable(Problem.UNKNOWN_FORMAT)
    return str(best)


def text_or_html(data: bytes, suffix: str) -> str:
    text = decode(data)
    return html_text(text) if suffix in MARKUP_SUFFIXES or MARKUP.match(text) else text


def html_text(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(" ".join(html.split()))
    page.strip_tags(["script", "style", "template"])
    for selector, gap in ((BLOCKS, "\n"), ("td, th", "\t")):
        for element in page.css(selector):
            element.insert_before(gap)
            element.insert_after(gap)
    lines = (line.strip() for line in (page.root.text() if page.root else "").split("\n"))
    return "\n".join(re.sub(r" *\t[\t ]*", "\t", line) for line in lines if line)
