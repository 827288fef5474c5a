"""Prints a workbook's rows as JSON lines. Its arguments: the path, a memory limit, and for markup its encoding.

A damaged or hostile workbook can take any amount of memory, or abort a library. Here that costs only this process.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from dms.exchange.readers.workbooks import PROTECTED
from dms.exchange.readers.workbooks.cells import Cell, Protected, Rows, Worksheet, put
from dms.exchange.readers.workbooks.excel import read_xls, read_xlsx
from dms.exchange.readers.workbooks.markup import read_markup
from dms.exchange.readers.workbooks.opendocument import read_ods


def _worksheets(path: Path, encoding: str) -> Iterator[Worksheet]:
    if encoding:
        return read_markup(path, encoding)
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return read_xls(path)
    with ZipFile(path) as archive:
        return read_ods(path) if "content.xml" in archive.namelist() else read_xlsx(path)


def _unmerged(sheet: Worksheet) -> Rows:
    """A cell merged down a column is repeated in each of its rows."""
    carried: dict[int, tuple[int, Cell]] = {}
    for index, cells in sheet.rows:
        # A row that only lends its height to merged cells is not another document.
        if not any(cells):
            continue
        carried = {column: kept for column, kept in carried.items() if kept[0] >= index}
        for column, (_bottom, cell) in carried.items():
            put(cells, column, cell)
        spans = sheet.spans.pop(index, {})
        carried |= {left: (bottom, cells[left]) for left, bottom in spans.items() if left < len(cells)}
        while not cells[-1]:
            cells.pop()
        yield index, cells


def _print(line: Any) -> None:
    sys.stdout.buffer.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")


def main(path: str, memory_limit: str, encoding: str) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # Some systems do not let a process limit its address space.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (int(memory_limit), int(memory_limit)))
    try:
        for sheet in _worksheets(Path(path), encoding):
            _print({"name": sheet.name, "hidden": sheet.hidden})
            for index, cells in _unmerged(sheet):
                _print([index + 1, cells])
    except Protected:
        sys.exit(PROTECTED)


if __name__ == "__main__":
    main(*sys.argv[1:])
