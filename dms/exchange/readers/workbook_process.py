"""A program that prints a workbook's rows as JSON lines: `python workbook_process.py PATH MEMORY_LIMIT`.

The library lays a sheet out as one rectangle, so a tiny file with one far cell can ask for any amount of memory,
and a damaged one can abort the process. Here that costs only this process.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

PROTECTED = 3
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def _cell(value: Any) -> str | list[str]:
    """Text as it is; a number or a date as [type, text]."""
    if isinstance(value, datetime):
        return ["date", f"{value + timedelta(milliseconds=500):%d.%m.%Y %H:%M:%S}"]
    if isinstance(value, date):
        return ["date", f"{value:%d.%m.%Y}"]
    if type(value) in (int, float):
        return ["number", f"{value:.15g}"]
    return str(value.value if isinstance(value, CellError) else value)


def _rows(sheet: CalamineSheet, merged: list[Any]) -> Iterator[list[Any]]:
    """A cell merged down a column is repeated in each of its rows."""
    # Only `to_python` keeps the row and column numbers of a sheet that does not start at A1.
    rows: Any = (
        sheet.iter_rows(preserve_errors=True)
        if sheet.start == (0, 0)
        else sheet.to_python(skip_empty_area=False, preserve_errors=True)
    )
    starting = defaultdict(list)
    for (top, left), (bottom, _right) in merged:
        starting[top].append((left, bottom))
    carried: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(rows):
        cells = list(map(_cell, row))
        carried = {column: kept for column, kept in carried.items() if kept[0] >= number}
        # A row that only lends its height to merged cells is not another document.
        if any(cells):
            for column, (_bottom, cell) in carried.items():
                cells[column] = cell
        carried |= {left: (bottom, cells[left]) for left, bottom in starting[number] if left < len(cells)}
        while cells and not cells[-1]:
            cells.pop()
        yield cells


@cache
def _merged_in_ods(path: str) -> defaultdict[str, list[Any]]:
    """By sheet, as the library gives them for Excel's formats and does not for this one."""
    merged: defaultdict[str, list[Any]] = defaultdict(list)
    with ZipFile(path) as archive:
        if "content.xml" not in archive.namelist():
            return merged
        name, top = "", 0
        for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
            if (event, element.tag) == ("start", TABLE + "table"):
                name, top = element.get(TABLE + "name"), 0
            elif (event, element.tag) == ("end", TABLE + "table-row"):
                left = 0
                for cell in element:
                    if (height := int(cell.get(TABLE + "number-rows-spanned", 1))) > 1:
                        merged[name].append(((top, left), (top + height - 1, left)))
                    left += int(cell.get(TABLE + "number-columns-repeated", 1))
                top += int(element.get(TABLE + "number-rows-repeated", 1))
                element.clear()
    return merged


def main(path: str, memory_limit: str) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Some systems do not let a process limit its address space.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (int(memory_limit), int(memory_limit)))
    with Path(path).open("rb") as file:
        try:
            book = CalamineWorkbook.from_filelike(file)
        except PasswordError:
            sys.exit(PROTECTED)
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet, merged = (
                book.get_sheet_by_name(about.name, load_merged_cells=False),
                _merged_in_ods(path)[about.name],
            )
        print(json.dumps({"name": about.name, "hidden": about.visible != SheetVisibleEnum.Visible}))
        for number, cells in enumerate(_rows(sheet, merged), start=1):
            if cells:
                sys.stdout.buffer.write(json.dumps([number, cells], ensure_ascii=False).encode() + b"\n")


if __name__ == "__main__":
    sys.stdout.reconfigure(write_through=True)  # type: ignore[union-attr]
    main(*sys.argv[1:])
