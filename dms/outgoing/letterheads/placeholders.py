"""Placeholders such as {{number}} in a DOCX. They are only names, looked up in a table: nothing is evaluated."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from io import BytesIO
from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def paragraphs_of(file: WordDocument) -> Iterator[Any]:
    """Those of the body, tables, text boxes, headers and footers."""
    for part in file.part.package.iter_parts():
        if isinstance(part, XmlPart):
            yield from list(part.element.iter(qn("w:p")))


def texts_of(paragraph: Any) -> list[Any]:
    """Word splits a paragraph's text wherever it was edited. A text box inside it has paragraphs of its own."""
    return [one for one in paragraph.iter(qn("w:t")) if next(one.iterancestors(qn("w:p"))) is paragraph]


def wording_of(paragraph: Any) -> str:
    return "".join(one.text or "" for one in texts_of(paragraph))


def fill(template: bytes, values: Mapping[str, str]) -> bytes:
    """A placeholder alone in its paragraph makes a paragraph of each line of its value, or none if it is empty."""
    file = docx.Document(BytesIO(template))
    for paragraph in paragraphs_of(file):
        alone = PLACEHOLDER.fullmatch(wording_of(paragraph).strip())
        if not alone or paragraph.xpath(".//w:drawing | .//w:pict | .//w:sectPr"):
            _replace(paragraph, values)
            continue
        lines = values[alone[1]].splitlines()
        # A table's cell or a header must end with a paragraph.
        if not lines and getattr(paragraph.getnext(), "tag", None) != qn("w:p"):
            lines = [""]
        for line in lines:
            paragraph.addprevious(copy := deepcopy(paragraph))
            _replace(copy, {alone[1]: line})
        paragraph.getparent().remove(paragraph)
    return saved(file)


def saved(file: WordDocument) -> bytes:
    file.save(output := BytesIO())
    return output.getvalue()


def _replace(paragraph: Any, values: Mapping[str, str]) -> None:
    """A value takes the look of its placeholder's first character, and is not searched for placeholders itself."""
    texts, wording = texts_of(paragraph), wording_of(paragraph)
    if not PLACEHOLDER.search(wording):
        return
    characters = list(wording)
    for found in PLACEHOLDER.finditer(wording):
        characters[found.start() : found.end()] = [values[found[1]], *[""] * (len(found[0]) - 1)]
    start = 0
    for text in texts:
        end = start + len(text.text or "")
        for piece in re.split("([\n\t])", NOT_IN_XML.sub("", "".join(characters[start:end]))):
            text.addprevious(_element(piece))
        text.getparent().remove(text)
        start = end


def _element(piece: str) -> Any:
    if piece in ("\n", "\t"):
        return OxmlElement("w:br" if piece == "\n" else "w:tab")
    element: Any = OxmlElement("w:t", {qn("xml:space"): "preserve"})
    element.text = piece
    return element
