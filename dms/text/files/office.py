"""Word, RTF, OpenDocument and spreadsheets, with their tables, letterheads and pasted pictures."""

import io
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Literal
from xml.etree import ElementTree
from zipfile import ZipFile

from dms.text.files.archives import zip_members
from dms.text.files.results import Member, Part, Problem, Unreadable

Format = Literal["doc", "docx", "xls", "ppt", "pptx"]

PASTED_FOLDERS = re.compile(r"((word|xl|ppt)/)?(media|embeddings)/|Pictures/")
MARKDOWN_PICTURE = re.compile(r"\[image-base64:([^\]]+)\]")
# striprtf passes over page headers, footnotes and text boxes, and a letterhead is usually in one of them.
RTF_ASIDES = re.compile(
    rb"(?<!\\)(?:\\\*\s*)?\\(?:(?:header|footer)[lrf]?|footnote|shp|shpgrp|shpinst|shptxt)(?![a-z])"
)
# Word follows each picture with a metafile of it for older programs, under \nonshppict.
RTF_PICTURE = re.compile(rb"(\\nonshppict\s*\{)?\\pict\b.*?[\s}]([0-9a-fA-F]{32}[0-9a-fA-F\s]{200,})", re.DOTALL)
# A formula is an embedded object too, but nobody searches for one.
RTF_OBJECT = re.compile(rb"(?<!\\)\\obj(emb|link|autlink)(?![a-z])(?![^{]*\{\\\*\\objclass Equation)")
OBJECT_FOLDER = re.compile(r"ObjectPool/[^/]+|MBD[0-9A-F]{8}")
# Word 2003 XML, its spreadsheet twin, and the one-file forms of DOCX and OpenDocument.
OFFICE_XML = re.compile(rb"<(\w+:wordDocument|(\w+:)?Workbook|pkg:package|office:document)\s")
XML_GAPS = {"s": " ", "note-citation": " ", "tab": "\t", "Cell": "\t"} | dict.fromkeys(
    ["p", "h", "br", "line-break", "Row"], "\n"
)
XML_PICTURES = {"binData", "binaryData", "binary-data"}
XML_NOT_TEXT = XML_PICTURES | {"tracked-changes", "del", "instrText", "fldData", "pPr", "Fallback", "docOleData"}
XML_PARAGRAPHS = {"p", "h", "Row"}


def package_parts(archive: ZipFile, data: bytes) -> Iterator[Part]:
    """An Office Open XML or OpenDocument file."""
    names = set(archive.namelist())
    open_document = archive.read("mimetype") if "mimetype" in names else b""
    if open_document and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise Unreadable(Problem.PASSWORD)
    if b"spreadsheet" in open_document or any(name.startswith("xl/workbook.") for name in names):
        yield from sheet_rows(data)
    elif open_document:
        for name in ("styles.xml", "content.xml"):
            if name in names:
                yield from xml_parts(archive.read(name))
    else:
        yield ms_text(data, "pptx" if "ppt/presentation.xml" in names else "docx")
    pasted = (entry for entry in archive.infolist() if PASTED_FOLDERS.match(entry.filename))
    yield from zip_members(archive, pasted, pasted=True)


def binary_parts(data: bytes, format_name: Format, streams: list[list[str]]) -> Iterator[Part]:
    """A file of Office 2003 or before, with the paths of its streams."""
    yield from sheet_rows(data) if format_name == "xls" else [ms_text(data, format_name)]
    # office-oxide opens fewer workbooks than calamine does.
    with suppress(Unreadable):
        markdown = ms_text(data, format_name, with_pictures=True)
        yield from _pictures([b64decode(picture) for picture in MARKDOWN_PICTURE.findall(markdown)])
    objects = {tuple(path[:-1]) for path in streams if OBJECT_FOLDER.fullmatch("/".join(path[:-1]))}
    if objects - {tuple(path[:-1]) for path in streams if path[-1] == "Equation Native"}:
        raise Unreadable(Problem.EMBEDDED_OBJECT)


def _pictures(pictures: list[bytes]) -> Iterator[Member]:
    for number, picture in enumerate(dict.fromkeys(pictures), 1):
        yield Member(f"image{number}", picture, pasted=True)


def ms_text(data: bytes, format_name: Format, with_pictures: bool = False) -> str:
    from office_oxide import Document, OfficeOxideError

    try:
        document = Document.from_bytes(data, format_name)
        return str(document.to_markdown_with_images() if with_pictures else document.plain_text())
    except OfficeOxideError as failure:
        raise Unreadable(Problem.PASSWORD if "encrypt" in str(failure).lower() else Problem.DAMAGED) from failure


def rtf_parts(data: bytes) -> Iterator[Part]:
    from striprtf.striprtf import rtf_to_text

    source = RTF_ASIDES.sub(rb"\\line", data[data.index(b"{") :]).decode("cp1251", "replace")
    text: str = rtf_to_text(source, encoding="cp1251", errors="replace")  # type: ignore[no-untyped-call]
    # Table cells come out between bars.
    yield re.sub(r"\n{3,}", "\n\n", text.replace("|", "\t"))
    found = (b"".join(digits.split()).decode() for spare, digits in RTF_PICTURE.findall(data) if not spare)
    yield from _pictures([bytes.fromhex(digits[: len(digits) // 2 * 2]) for digits in found])
    if RTF_OBJECT.search(data):
        raise Unreadable(Problem.EMBEDDED_OBJECT)


def xml_parts(data: bytes) -> Iterator[Part]:
    """The paragraphs and rows of any of the office XML formats, which differ in little but their namespaces."""

    def name_of(element: ElementTree.Element) -> str:
        return element.tag.rpartition("}")[2]

    def pieces(element: ElementTree.Element, in_paragraph: bool) -> Iterator[str]:
        name = name_of(element)
        if name in XML_NOT_TEXT:
            return
        in_paragraph |= name in XML_PARAGRAPHS
        if name in ("text-box", "txbxContent"):
            yield "\n"
        yield own(element.text, in_paragraph)
        for child in element:
            yield from pieces(child, in_paragraph)
            yield own(child.tail, in_paragraph)
        yield XML_GAPS.get(name, "")

    def own(text: str | None, in_paragraph: bool) -> str:
        # White space with a line break in it is only the markup's indentation.
        return text if text and in_paragraph and not (text.isspace() and "\n" in text) else ""

    root = ElementTree.fromstring(data)
    yield "".join(pieces(root, False))
    yield from _pictures([b64decode(one.text or "") for one in root.iter() if name_of(one) in XML_PICTURES])


def sheet_rows(data: bytes) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, PasswordError

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as failure:
        raise Unreadable(Problem.PASSWORD) from failure
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        for row in sheet.iter_rows() if sheet.height else ():
            if cells := [_cell_text(cell) for cell in row if cell != ""]:
                yield "\t".join(cells)


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return f"{cell:%d.%m.%Y}" if isinstance(cell, date) else str(cell)
