"""Plain text and HTML."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from dms.text.files.legibility import known_words
from dms.text.files.results import Member, Part, Problem, Unreadable

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "koi8_r", "cp866", "cp1252"]
CONTROL = re.compile(rb"[\0-\x08\x1b]")
MARKUP_SUFFIXES = {".html", ".htm", ".xhtml", ".svg"}
MARKUP = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body|table|meta)\b", re.IGNORECASE)
INLINE_PICTURE = re.compile(r"data:image/\w+;base64,([A-Za-z0-9+/=\s]+)")
BLOCKS = "p, div, br, li, tr, h1, h2, h3, h4, h5, h6, title, caption, blockquote, pre, dt, dd, address, section, text"


def decode(data: bytes, declared: str = "") -> str:
    """A declared charset is only the first guess: mail programs misspell it, and name the wrong one."""
    import charset_normalizer

    # Russian in UTF-16 is valid UTF-8 too, but full of control characters.
    if not CONTROL.search(data):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    detected = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    if detected is None and not declared:
        raise Unreadable(Problem.UNKNOWN_FORMAT)
    guesses = [] if detected is None else [str(detected)]
    with suppress(LookupError, ValueError):
        guesses.insert(0, data.decode(declared))
    # Letter frequencies cannot tell these apart in a few words, such as a subject or a file's name.
    guesses += [data.decode(encoding, "replace") for encoding in ("cp1251", "koi8_r", "cp866", "utf_8")]
    return max(guesses, key=known_words)


def plain_parts(data: bytes, suffix: str) -> Iterator[Part]:
    text = decode(data)
    yield from html_parts(text) if suffix in MARKUP_SUFFIXES or MARKUP.match(text) else [text]


def html_parts(html: str) -> Iterator[Part]:
    yield html_text(html)
    for number, picture in enumerate(INLINE_PICTURE.findall(html), 1):
        yield Member(f"image{number}", partial(b64decode, picture), pasted=True)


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
