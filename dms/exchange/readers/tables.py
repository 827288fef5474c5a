"""CSV files and workbooks as sheets of text cells, which can be read again and again without being held in memory."""

import csv
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange import limits
from dms.exchange.readers import workbooks
from dms.exchange.readers.columns import Vocabulary
from dms.text.names import one_line

ZIP_START, OLD_EXCEL_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MARKUP_START = re.compile(
    r"[\s\ufeff]*<(?:[?!]|(?:html|head|meta|body|table|style|div|h\d|p|(?:ss:)?workbook)\b)", re.I
)
ENCODINGS = ["utf_8", "utf_16", "cp1251", "cp866", "koi8_r"]
DELIMITERS = ",;\t|"
HEADER_WITHIN = 50
# This many cells of a row beyond the last column allowed are slips of the hand; more make too wide a table.
MOST_STRAYS = 3
# A text too long for one cell of a workbook goes on in the row below, between these marks.
GOES_ON, CONTINUED = "⤶", "⤷"

csv.field_size_limit(limits.LONGEST_CSV_LINE)

Line = tuple[int, list[str]]


class DateCell(str):
    """What the workbook holds as a date."""


class NumberCell(str):
    """What the workbook holds as a number."""


@dataclass
class Sheet:
    """`lines()` gives each row with its number. A CSV file is one sheet with no name."""

    name: str
    lines: Callable[[], Iterator[Line]]
    hidden: bool = False
    # What has been met far to the right of the table, by row.
    strays: dict[int, str] = field(default_factory=dict)

    def place(self, number: int) -> str:
        if self.name:
            return _("Sheet “%(sheet)s”, row %(row)d") % {"sheet": self.name, "row": number}
        return _("Row %(row)d") % {"row": number}


@contextmanager
def open_table(path: Path, vocabulary: Vocabulary) -> Iterator[list[Sheet]]:
    """The format is told from the content, since files are often misnamed."""
    with path.open("rb") as file:
        start = file.read(len(ZIP_START))
    encoding = "" if start in (ZIP_START, OLD_EXCEL_START) else _encoding_of(path)
    if not encoding or _is_markup(path, encoding):
        with TemporaryFile() as spool:
            yield _workbook_sheets(path, encoding, spool)
    else:
        delimiter = max(DELIMITERS, key=partial(_header_shown, path, encoding, vocabulary))
        yield [Sheet("", partial(_csv_lines, path, encoding, delimiter))]


def _is_markup(path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding, errors="replace") as file:
        return bool(MARKUP_START.match(file.read(1000)))


def _encoding_of(path: Path) -> str:
    import charset_normalizer

    with path.open("rb") as file:
        blocks = iter(partial(file.read, limits.MEGABYTE), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    if len(sample) == limits.MEGABYTE:
        sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b" "))]
    # Nothing else is valid UTF-8 by chance, while rare characters can make the library prefer a code page.
    with suppress(UnicodeError):
        sample.decode()
        return "utf-8"
    found = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1).best()
    if found is None:
        raise ValidationError(_("The file is not a CSV, XLSX, XLS or ODS table."))
    return found.encoding


def _header_shown(path: Path, encoding: str, vocabulary: Vocabulary, delimiter: str) -> tuple[int, int]:
    """How many known headings, and failing that how many cells, this delimiter makes of one of the first rows."""
    best = (0, 0)
    with suppress(ValidationError):
        for _number, cells in islice(_csv_lines(path, encoding, delimiter), HEADER_WITHIN):
            known = sum(map(vocabulary.knows, cells))
            best = max(best, (known, len(cells) if known or not best[1] else 0))
    return best


def _csv_lines(path: Path, encoding: str, delimiter: str) -> Iterator[Line]:
    sheet, number = Sheet("", lambda: iter(())), 0
    with path.open(encoding=encoding, newline="") as file:

        def text_lines() -> Iterator[str]:
            for line in iter(partial(file.readline, limits.LONGEST_CSV_LINE), ""):
                if len(line) == limits.LONGEST_CSV_LINE:
                    raise csv.Error
                yield line.lstrip("\ufeff")

        try:
            rows = csv.reader(text_lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
            for number, cells in enumerate(rows, start=1):
                if cells:
                    yield _within_limits(sheet, number, cells)
        except UnicodeError:
            message = _("The file mixes encodings, or is not text. Save it again as CSV in UTF-8.")
            raise ValidationError(message) from None
        except csv.Error:
            message = _("A quotation mark is unpaired, or the row is longer than %(limit)d million characters.")
            message %= {"limit": limits.LONGEST_CSV_LINE // limits.MEGABYTE}
            raise ValidationError(f"{sheet.place(number + 1)}: {message}") from None


def _within_limits(sheet: Sheet, number: int, cells: list[str]) -> Line:
    beyond = list(filter(str.strip, cells[limits.MOST_COLUMNS :]))
    if beyond and sheet.name and len(beyond) <= MOST_STRAYS and not cells[limits.MOST_COLUMNS - 1]:
        sheet.strays[number] = " ".join(beyond)
    elif beyond or number > limits.MOST_ROWS + HEADER_WITHIN:
        message = _("A table may have at most %(rows)d rows and %(columns)d columns.")
        message %= {"rows": limits.MOST_ROWS, "columns": limits.MOST_COLUMNS}
        raise ValidationError(f"{sheet.place(number)}: {message}")
    return number, cells[: limits.MOST_COLUMNS]


def _workbook_sheets(path: Path, encoding: str, spool: IO[bytes]) -> list[Sheet]:
    _unpack(path, encoding, spool)
    spool.seek(0)
    sheets, offset = [], 0
    for line in spool:
        offset += len(line)
        if line.startswith(b"{"):
            about = json.loads(line)
            sheet = Sheet(one_line(about["name"]) or "?", lambda: iter(()), about["hidden"])
            sheet.lines = partial(_workbook_lines, sheet, spool, offset)
            sheets.append(sheet)
    return sheets


def _unpack(path: Path, encoding: str, spool: IO[bytes]) -> None:
    unreadable = _("The workbook is damaged, or too large to read. Save it again, or save it as CSV.")
    # What is no zip at all is left to the library: it may be an old workbook.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.LARGEST_UNPACKED_WORKBOOK:
            message = _("The workbook unpacks to more than %(limit)d MB. Save it as CSV.")
            raise ValidationError(message % {"limit": limits.LARGEST_UNPACKED_WORKBOOK // limits.MEGABYTE})
    command = [sys.executable, "-m", workbooks.__name__, str(path.absolute()), str(limits.WORKBOOK_MEMORY), encoding]
    root = Path(__file__).parents[3]
    try:
        ended = subprocess.run(
            command, cwd=root, stdout=spool, stderr=subprocess.DEVNULL, timeout=limits.WORKBOOK_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ValidationError(unreadable) from None
    if ended.returncode == workbooks.PROTECTED:
        raise ValidationError(_("The workbook is protected by a password. Save a copy without one."))
    if ended.returncode:
        raise ValidationError(unreadable)


def _workbook_lines(sheet: Sheet, spool: IO[bytes], offset: int) -> Iterator[Line]:
    typed = {"date": DateCell, "number": NumberCell}
    held: Line | None = None
    while True:
        # Two readings of one workbook may take turns.
        spool.seek(offset)
        line = spool.readline()
        if not line.startswith(b"["):
            break
        offset += len(line)
        number, raw = json.loads(line)
        cells = [cell if isinstance(cell, str) else typed[cell[0]](cell[1]) for cell in raw]
        if not (held and _continues(held[1], cells)):
            if held:
                yield held
            held = _within_limits(sheet, number, cells)
    if held:
        yield held


def _continues(above: list[str], cells: list[str]) -> bool:
    """Join the row to the one above, if it holds nothing but the rest of that one's long texts."""
    pieces = {position: cell for position, cell in enumerate(cells) if cell}
    if len(cells) > len(above) or not all(
        cell.startswith(CONTINUED) and above[position].endswith(GOES_ON) for position, cell in pieces.items()
    ):
        return False
    for position, cell in pieces.items():
        above[position] = above[position].removesuffix(GOES_ON) + cell.removeprefix(CONTINUED)
    return True
