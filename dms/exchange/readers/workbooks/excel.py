"""Excel's own formats: XLSX and the older XLS."""

import html
import re
import sys
from collections.abc import Iterator
from datetime import time
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from dms.exchange.readers.workbooks.cells import Cell, Protected, Rows, Spans, Worksheet, cell_of, label_format

BLOCK = 1 << 22
# An empty cell of a rectangle costs some 32 bytes.
HARMLESS_AREA = 2_000_000


def read_xlsx(path: Path) -> Iterator[Worksheet]:
    """Calamine is ten times as fast, but it drops number formats and lays each sheet out as one rectangle."""
    with ZipFile(path) as archive:
        sheets = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
        codes = _find_all(archive, "xl/styles.xml", rb'formatCode="([^"]*)"')
        has_labels = any(label_format(html.unescape(code)) for code in codes)
        is_plain = not has_labels and not any(_is_sparse(archive, name) for name in sheets)
        yield from _with_calamine(path) if is_plain else _with_openpyxl(path, archive)


def _find_all(archive: ZipFile, name: str, pattern: bytes) -> set[str]:
    found: set[bytes] = set()
    if name in archive.namelist():
        with archive.open(name) as file:
            tail = b""
            for block in iter(partial(file.read, BLOCK), b""):
                found.update(re.findall(pattern, tail + block))
                tail = block[-1000:]
    return {one.decode() for one in found}


def _is_sparse(archive: ZipFile, name: str) -> bool:
    """Whether the sheet's rectangle has far more cells than its XML can hold."""
    columns = _find_all(archive, name, rb' r="([A-Z]{1,3})\d')
    rows = _find_all(archive, name, rb'row [^>]*?\br="(\d+)"')
    widths = (sum((ord(letter) - 64) * 26**place for place, letter in enumerate(one[::-1])) for one in columns)
    area = max(widths, default=0) * max(map(int, rows), default=0)
    return area > max(HARMLESS_AREA, archive.getinfo(name).file_size // 4)


def _with_calamine(path: Path) -> Iterator[Worksheet]:
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    def cells_of(row: list[Any]) -> list[Cell]:
        return [value.value if isinstance(value, CellError) else cell_of(value) for value in row]

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet, spans = book.get_sheet_by_name(about.name, load_merged_cells=True), Spans(dict)
        for (top, left), (bottom, _right) in sheet.merged_cell_ranges:
            spans[top][left] = bottom
        # Only `to_python` keeps the row and column numbers of a sheet that does not start at A1.
        rows: Any = (
            sheet.iter_rows(preserve_errors=True)
            if sheet.start == (0, 0)
            else sheet.to_python(skip_empty_area=False, preserve_errors=True)
        )
        yield Worksheet(about.name, about.visible != SheetVisibleEnum.Visible, enumerate(map(cells_of, rows)), spans)


def _with_openpyxl(path: Path, archive: ZipFile) -> Iterator[Worksheet]:
    # It would load NumPy, whose threads reserve much of the memory allowed here.
    sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries
    from openpyxl.utils.escape import unescape

    def cell(one: Any) -> Cell:
        value = unescape(one.value) if isinstance(one.value, str) else one.value
        return "" if value is None else cell_of(value, one.number_format)

    with path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets:
            # Otherwise every row is filled out to the sheet's farthest cell.
            sheet.reset_dimensions()
            spans = Spans(dict)
            # A sheet that is read as a stream does not tell its merged cells.
            for merged in _find_all(archive, sheet._worksheet_path, rb'mergeCell ref="([A-Z\d:]+)"'):
                left, top, _right, bottom = range_boundaries(merged)
                spans[top - 1][left - 1] = bottom - 1
            rows = ((index, list(map(cell, row))) for index, row in enumerate(sheet.iter_rows()) if row)
            yield Worksheet(sheet.title, sheet.sheet_state != "visible", rows, spans)


def read_xls(path: Path) -> Iterator[Worksheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            path, logfile=sys.stderr, formatting_info=True, ragged_rows=True, ignore_workbook_corruption=True
        )
    except xlrd.XLRDError as error:
        # An encrypted XLSX comes in the older format's container.
        if "encrypted" in str(error) or "EncryptedPackage".encode("utf-16-le") in path.read_bytes():
            raise Protected from None
        raise

    def cell(one: Any) -> Cell:
        if one.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[one.value])
        if one.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(one.value, book.datemode)
            return cell_of(moment if one.value >= 1 else time(moment.hour, moment.minute, moment.second))
        if one.ctype == xlrd.XL_CELL_BOOLEAN:
            return cell_of(bool(one.value))
        shape = one.value != "" and book.format_map.get(book.xf_list[one.xf_index].format_key)
        return cell_of(one.value, (shape and shape.format_str) or "")

    for sheet in book.sheets():
        spans = Spans(dict)
        for top, below, left, _right in sheet.merged_cells:
            spans[top][left] = below - 1
        rows: Rows = enumerate(list(map(cell, row)) for row in sheet.get_rows())
        yield Worksheet(sheet.name, bool(sheet.visibility), rows, spans)
