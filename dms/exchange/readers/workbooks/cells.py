"""What each format's reader gives, and a cell's value as the spreadsheet shows it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any

Cell = str | list[str]
"""Text as it is; a number or a date as [type, text]."""
Rows = Iterable[tuple[int, list[Cell]]]
"""Each row with its index from 0. Empty ones may be left out."""
Spans = defaultdict[int, dict[int, int]]
"""Cells merged downwards: the last row of each, by its first row and its column."""

FORMAT_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|(?P<digit>[0#@]|General)|(?P<plain>[-+/:()№ ])|\[[^]]*]|[_*].|(?P<other>.)'
)


class Protected(Exception):
    """The workbook needs a password."""


@dataclass
class Worksheet:
    """A row's `spans` are known by the time that `rows` gives it."""

    name: str
    hidden: bool
    rows: Rows
    spans: Spans


@cache
def label_format(code: str) -> list[str | int] | None:
    """The parts of a format that makes a label of a number, as `"01-12/"0` and `0000` do: text, or a least width.

    None for formats of sums, shares and dates, whose values matter more than their looks.
    """
    parts: list[str | int] = []
    for token in FORMAT_TOKEN.finditer(code):
        if token["other"] == ";":
            break
        if token["other"]:
            return None
        if token["digit"]:
            parts.append(int(token["digit"] == "0"))
        elif text := token["quoted"] or token["escaped"] or token["plain"]:
            parts.append(text)
    is_label = parts.count(1) > 1 or any(isinstance(part, str) and part.strip() for part in parts)
    return parts if is_label and (0 in parts or 1 in parts) else None


def _labelled(digits: str, parts: list[str | int]) -> str:
    """Digits fill their places from the right, and the first place takes all that is left."""
    first = next(position for position, part in enumerate(parts) if isinstance(part, int))
    shown = ""
    for position, part in reversed(list(enumerate(parts))):
        if isinstance(part, int):
            taken, digits = (digits, "") if position == first else (digits[-1:], digits[:-1])
            part = taken.zfill(part)
        shown = part + shown
    return shown


def cell_of(value: Any, number_format: str = "") -> Cell:
    if isinstance(value, str):
        parts = label_format(number_format) if "@" in number_format and ";" not in number_format else None
        return _labelled(value, parts) if parts and value else value
    if isinstance(value, datetime) and value.time() != time.min:
        return ["date", f"{value + timedelta(milliseconds=500):%d.%m.%Y %H:%M:%S}"]
    if isinstance(value, date):
        return ["date", f"{value:%d.%m.%Y}"]
    if type(value) in (int, float):
        digits, parts = f"{value:.15g}", label_format(number_format)
        return _labelled(digits, parts) if parts and digits.isdigit() else ["number", digits]
    return "" if value is None else str(value)


def put(cells: list[Cell], column: int, cell: Cell) -> None:
    if cell:
        cells += [""] * (column + 1 - len(cells))
        cells[column] = cell
