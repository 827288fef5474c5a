"""Word, RTF, OpenDocument and spreadsheets, with their tables and letterheads."""

import io
import re
from collections.abc import Iterator
from datetime import date
from typing import Any, Literal

from dms.text.files.results import Problem, Unreadable

# striprtf passes over page headers, footnotes and text boxes, and a letterhead is usually in one of them.
RTF_ASIDES = re.compile(
    rb"(?<!\\)(?:\\\*\s*)?\\(?:(?:header|footer)[lrf]?|footnote|shp|shpgrp|shpinst|shptxt)(?![a-z])"
)
ODT_GAPS = {"s": " ", "tab": "\t", "line-break": "\n", "p": "\n", "h": "\n", "note-citation": " "}


def ms_text(data: bytes, format_name: Literal["doc", "docx", "pptx"]) -> str:
    from office_oxide import Document, OfficeOxideError

    try:
        return str(Document.from_bytes(data, format_name).plain_text())
    except OfficeOxideError as failure:
        raise Unreadable(Problem.PASSWORD if "encrypt" in str(failure).lower() else Problem.DAMAGED) from failure


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    source = RTF_ASIDES.sub(rb"\\line", data[data.index(b"{") :]).decode("cp1251", "replace")
    text: str = rtf_to_text(source, encoding="cp1251", errors="replace")  # type: ignore[no-untyped-call]
    # Table cells come out between bars.
    return re.sub(r"\n{3,}", "\n\n", text.replace("|", "\t"))


def odt_text(data: bytes) -> str:
    from odf.opendocument import load

    def pieces(node: Any) -> Iterator[str]:
        if node.nodeType == node.TEXT_NODE:
            yield node.data
        elif (name := node.qname[1]) not in ("tracked-changes", "binary-data"):
            if name == "text-box":
                yield "\n"
            for child in node.childNodes:
                yield from pieces(child)
            yield ODT_GAPS.get(name, "")

    document = load(io.BytesIO(data))
    return "".join([*pieces(document.masterstyles), *pieces(document.body)])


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
