"""Reading a journal as offices keep it: titles, a sheet per month, dividers, totals and ditto marks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice, zip_longest
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.documents.models import Access, Journal
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import (
    ACCESS_MARK,
    COMPLETION_MARK,
    CUSTOM_PREFIX,
    DAYS,
    IGNORED,
    JOURNAL,
    MOMENTS,
    SERIAL,
)
from dms.exchange.readers.dates import DATE_INSIDE, MONTH, DayOrMonth, is_date, orders_shown_by
from dms.exchange.readers.destinations import Destinations
from dms.exchange.readers.headers import Header, find_header
from dms.exchange.readers.marks import Marks
from dms.exchange.readers.names import CACHED_NAMES
from dms.exchange.readers.rows import Row, typed_row
from dms.exchange.readers.tables import HEADER_WITHIN, DateCell, Sheet, open_table
from dms.exchange.report import ImportReport, quoted
from dms.text.names import fold, one_line
from dms.web.spreadsheets import unguarded

DATES = (*MOMENTS, *DAYS)
IDENTIFIERS = ("number", "external_id")
FREE_TEXT = ("summary", "text", CUSTOM_PREFIX)
LONGEST_MARK = 30
# Cells that stand for something else. A backslash in front makes one plain text.
MARK = re.compile(
    r"(?P<escape>\\*)(?:"
    r"(?P<ditto>[-–—]* ?(?:/ ?/|[\"»«”“„〃]{1,2}|''|\|\|) ?[-–—]*|то ?же\.?|то же самое|(?:он|она) же|ditto)"
    r"|(?P<nothing>[-–—]+|нет|н/д|n/a|null|nan|без срока|не установлен)"
    r"|(?P<failure>#(?:ref!|value!|div/0!|name\?|num!|null!|n/a|ссылка!|знач!|дел/0!|имя\?|число!|н/д|#{3,}))"
    r"|(?P<rounded>\d[.,]\d+e\+\d+))",
    re.IGNORECASE,
)
DIVIDER = re.compile(rf"(?:\b(?:{MONTH}|(?:19|20)\d\d|[1-4iv]+|квартал|кв|полугодие|года?|г|месяц|за)(?:\b|г)|\W)+")
TOTAL = re.compile(r"\W*(?:итого|итог|всего|общий итог|(?:grand |sub)?total)\b")

_mark_in = lru_cache(CACHED_NAMES)(MARK.fullmatch)


def as_plain_text(cell: str) -> str:
    """The cell written so that the reader takes it literally."""
    return "\\" + cell if len(cell) <= LONGEST_MARK and MARK.fullmatch(cell.lstrip("\\")) else cell


def read_journal(path: Path) -> Iterator[Row]:
    """A Row for each row of the file, dated or not, in order. It refuses the first one that it cannot read."""
    with open_table(path, JOURNAL) as sheets:
        report = ImportReport()
        for row in JournalFile(sheets, ImportOptions(), every_row=True).rows(report):
            if report.problems:
                break
            yield row
        if report.problems:
            raise ValidationError(list(report.problems))


@dataclass
class JournalSheet:
    """`journal` is None where the rows are only read, not imported."""

    sheet: Sheet
    header: Header
    journal: Journal | None


class JournalFile:
    def __init__(self, sheets: list[Sheet], options: ImportOptions, name: str = "", *, every_row: bool = False) -> None:
        self.sheets, self.options, self.every_row = sheets, options, every_row
        # A name that a person gave says what the file holds. Programs name theirs in Latin letters.
        self.name = "" if name.isascii() else Path(name).stem.replace("_", " ")

    def rows(self, report: ImportReport) -> Iterator[Row]:
        """The documents. Rows that cannot be read, and rows that are passed over, go into the report."""
        tables = list(self._tables(report))
        if not tables and not report.problems:
            report.refuse("", _("The file has no journal in it."))
        for table in tables:
            yield from self._rows_of(table, report)
            for number, stray in table.sheet.strays.items():
                _leave_out(stray, table.sheet.place(number), report)

    @cached_property
    def _destinations(self) -> Destinations:
        return Destinations(self.options)

    def _routed(self, sheet: Sheet, header: Header, previous: JournalSheet | None) -> JournalSheet:
        if self.every_row:
            return JournalSheet(sheet, header, None)
        heading = header.heading_of("number") or header.heading_of("number_and_date")
        rows = (dict(zip(header.columns, cells, strict=False)) for cells in header.first_rows(sheet))
        numbers = [number for row in rows if (number := row.get("number", "").strip())]
        journal = self._destinations.of_sheet(sheet.name, header.titles(sheet), heading, numbers)
        # Of a sheet for each month, only the first may have a title.
        if journal is None and previous and previous.header.headings == header.headings and _is_period(sheet.name):
            journal = previous.journal
        journal = journal or self._destinations.called(self.name) or self._destinations.default
        is_appeals = journal.type == Journal.Type.APPEALS
        return JournalSheet(sheet, header.for_appeals(self.options) if is_appeals else header, journal)

    def _header_for(self, table: JournalSheet, journal: str = "") -> Header:
        """The header as it is read for a row that names this journal, or none."""
        goes_to = self._destinations.named(journal) if journal and table.journal else table.journal
        is_outgoing = goes_to and goes_to.type == Journal.Type.OUTGOING
        return table.header.for_outgoing(self.options) if is_outgoing else table.header

    def _tables(self, report: ImportReport) -> Iterator[JournalSheet]:
        previous: JournalSheet | None = None
        for sheet in self.sheets:
            header = find_header(sheet, JOURNAL, self.options)
            if header is None:
                continue
            place, dated = sheet.place(header.row), _is_dated(header)
            if not dated and previous and _goes_on(sheet, previous.header):
                header, dated = Header(0, previous.header.headings, previous.header.columns), True
                report.warn(place, _("The sheet has no header, and is read with that of the sheet before."))
            table = self._routed(sheet, header, previous)
            journal = table.journal.name if table.journal and dated else ""
            report.sheets.append(self._header_for(table).described(sheet) | {"journal": journal})
            if sheet.name in self.options.skipped_sheets:
                continue
            if causes := self._faults_of(header, dated, sheet):
                for cause in causes:
                    report.refuse(place, cause)
            elif dated or (self.every_row and (not previous or len(set(header.columns)) > 1)):
                if sheet.hidden:
                    report.warn(place, _("The sheet is hidden, and is read like the others."))
                if not previous and {*IDENTIFIERS, "number_and_date"}.isdisjoint(header.columns):
                    report.warn(place, _("No column holds the registration number, so new numbers are issued."))
                previous = table
                yield table
            else:
                report.warn(place, _("The sheet has no dates, so it is not a journal and is left out."))

    def _faults_of(self, header: Header, dated: bool, sheet: Sheet) -> list[str]:
        if self.every_row:
            return list(header.doubles())
        if not dated:
            message = _("No column holds the registration date. Head it “Дата регистрации”, or match it by hand.")
            return [message] if len(self.sheets) == 1 or _has_dates(sheet) else []
        if [column for column in header.columns if column not in (SERIAL, IGNORED)] == ["registered_at"]:
            return [_("The journal needs at least one column besides the registration date.")]
        return list(header.doubles())

    def _rows_of(self, table: JournalSheet, report: ImportReport) -> Iterator[Row]:
        sheet, header, above = table.sheet, table.header, dict[str, str]()
        targets, read_marks = header.targets(), self._marks_reader(table, report)
        targets_in = cache(
            lambda name: dict(zip(targets, self._header_for(table, one_line(name)).targets(), strict=True))
        )
        prefixed = _prefixed_columns(table)
        blank: list[Row] = []
        told_of_short_rows = False
        for number, line in header.lines_of(sheet):
            place = sheet.place(number)
            if not any(map(str.strip, line)):
                # Empty rows at the end of a file are no rows at all.
                blank += [Row(place)] if self.every_row else []
                continue
            yield from blank
            blank = []
            try:
                for position in (one for one in prefixed if one < len(line)):
                    line[position] = line[position].removeprefix("'")
                cells = _by_target(targets, line, sheet)
                if not self.every_row and _is_no_document(header, line, cells, place, report):
                    continue
                if not sheet.name and len(line) < len(targets) and not told_of_short_rows:
                    report.warn(place, _("The row has fewer cells than the header. Missing cells are read as empty."))
                    told_of_short_rows = True
                above = _unmarked(cells, above, guarded=not sheet.name)
                meant = targets_in(above.get("journal", ""))
                row = self._typed({meant.get(target, target): cell for target, cell in above.items()}, place)
                row.sheet, row.journal = sheet.name, table.journal.name if table.journal else ""
                read_marks(row, above)
            except ValidationError as error:
                for column, causes in error.update_error_dict({}).items():
                    label = f"{JOURNAL.label(column)}: " if column in targets or column in JOURNAL.columns else ""
                    report.refuse(place, label + " ".join(ValidationError(causes).messages))
            else:
                yield row

    def _marks_reader(self, table: JournalSheet, report: ImportReport) -> Callable[[Row, dict[str, str]], None]:
        header, marks = table.header, Marks(self.options, report)
        of_access = {target.removeprefix(CUSTOM_PREFIX) for target in header.targets_of(ACCESS_MARK)}
        of_completion = header.targets_of(COMPLETION_MARK)[:1]
        title = " ".join(["" if header.is_export else self.name, table.sheet.name, *header.titles(table.sheet)]).strip()
        # An office's “Доступ” may say “Общий” in every row. Dyak's own files and programs mean what they say.
        marks_count = not header.is_export and header.heading_of("access") != "access"

        def read(row: Row, cells: dict[str, str]) -> None:
            if self.every_row:
                return
            is_stated = cells.get("access", "").strip()
            if not is_stated or (row.values.get("access") == Access.ORDINARY and marks_count):
                marks.read_access(row, of_access, title)
            for target in of_completion:
                marks.read_completion(row, target)

        return read

    def _typed(self, cells: dict[str, str], place: str) -> Row:
        try:
            return typed_row(dict(cells), place, self.options.day_first)
        except ValidationError as error:
            if not any(isinstance(cause, DayOrMonth) for causes in error.error_dict.values() for cause in causes):
                raise
            return typed_row(dict(cells), place, self._day_first_shown)

    @cached_property
    def _day_first_shown(self) -> bool | None:
        """The order of slashed dates, if those that can be read only one way all agree."""
        orders: set[bool] = set()
        for table in self._tables(ImportReport()):
            header = table.header
            for _number, cells in header.lines_of(table.sheet):
                dates = (cell for column, cell in zip(header.columns, cells, strict=False) if column in DATES)
                orders = orders.union(*map(orders_shown_by, dates))
        return orders.pop() if len(orders) == 1 else None


def _is_period(text: str) -> bool:
    return len(text) <= 2 * LONGEST_MARK and bool(DIVIDER.fullmatch(fold(text)) or re.fullmatch(r"Лист\d+|\d+", text))


def _prefixed_columns(table: JournalSheet) -> list[int]:
    """Some systems start every text with an apostrophe, which tells Excel that it is text and is no part of it."""
    columns = zip_longest(*table.header.first_rows(table.sheet), fillvalue="")
    return [
        position
        for position, cells in enumerate(() if table.header.is_export else columns)
        if any(cells) and all(re.fullmatch(r"(?:'(?!['=+\-@])[^']*)?", cell) for cell in cells)
    ]


def _leave_out(text: str, place: str, report: ImportReport) -> None:
    report.warn(place, _("“%(value)s” is not a document, and is left out.") % quoted(text))


def _is_dated(header: Header) -> bool:
    return "registered_at" in header.columns or "number_and_date" in header.columns


def _has_dates(sheet: Sheet) -> bool:
    """Whether the sheet has rows that may be documents."""
    lines = (cells for _number, cells in islice(sheet.lines(), HEADER_WITHIN) if sum(map(bool, cells)) > 2)
    return any(DATE_INSIDE.search(cell[:100]) for cells in lines for cell in cells)


def _goes_on(sheet: Sheet, header: Header) -> bool:
    """Whether the sheet starts straight with rows that fit this header."""
    first = next((cells for _number, cells in sheet.lines() if sum(map(bool, cells)) > 1), [])
    return is_date(dict(zip(header.columns, first, strict=False)).get("registered_at", ""))


def _by_target(targets: list[str], line: list[str], sheet: Sheet) -> dict[str, str]:
    cells = dict.fromkeys(targets, "") | dict(zip(targets, line, strict=False))
    if len(line) > len(targets) or CUSTOM_PREFIX in cells:
        if not sheet.name and any(map(str.strip, line[len(targets) :])):
            raise ValidationError(_("The row has more cells than the header. A separator in a text needs quotes."))
        cells.pop(CUSTOM_PREFIX, "")
        for position, cell in enumerate(line):
            if cell.strip() and targets[position : position + 1] in ([], [CUSTOM_PREFIX]):
                cells[f"{CUSTOM_PREFIX}#{position + 1}"] = cell
    cells.pop(SERIAL, "")
    cells.pop(IGNORED, "")
    return cells


def _is_no_document(header: Header, line: list[str], cells: dict[str, str], place: str, report: ImportReport) -> bool:
    """Whether the row is a divider, a total or the like. One that only may be is named in the report."""
    written = {target: cell.strip() for target, cell in cells.items() if cell.strip()}
    dated = written.get("registered_at") or written.get("number_and_date", "")
    first = next(cell for cell in line if cell.strip()).strip()
    if len(written) > 1 and len(dated) > len("dd.mm") and dated[0].isdigit():
        return False
    if not any(map(str.strip, line[: len(header.columns)])):
        _leave_out(" ".join(line).strip(), place, report)
        return True
    if header.is_repeated_by(line) or (not written and first.rstrip(".").isdigit()):
        return True
    if is_date(dated):
        if len(written) == 1:
            report.warn(place, _("The row has nothing but a date, and becomes an empty card."))
        return False
    others = [cell for cell in line if cell.strip()][1:]
    if TOTAL.match(fold(first[:100])) and all(len(cell) <= LONGEST_MARK for cell in others):
        return True
    if not others and len(first) <= 2 * LONGEST_MARK and not first.isdigit() and DIVIDER.fullmatch(fold(first)):
        return True
    # Alone in a column of text, it may be the rest of the row above, and that must not be lost.
    if written.keys() <= {*IDENTIFIERS} or (not others and line[0].strip() and written.keys().isdisjoint(FREE_TEXT)):
        _leave_out(" ".join([first, *others]), place, report)
        return True
    return False


def _unmarked(cells: dict[str, str], above: dict[str, str], *, guarded: bool) -> dict[str, str]:
    """The cells with ditto marks and dashes replaced by what they stand for."""
    for target, cell in cells.items():
        if isinstance(cell, DateCell) and target in IDENTIFIERS:
            message = _("The spreadsheet has turned this into the date %(value)s. Type it again as text.")
            raise ValidationError({target: message % quoted(cell)})
        if guarded and cell.startswith("'"):
            cell = cells[target] = unguarded(cell)
        if len(cell) > LONGEST_MARK + 1 or not (mark := _mark_in(cell.strip())):
            continue
        if mark["escape"]:
            cells[target] = cell.strip()[1:]
        elif mark["ditto"]:
            if not above.get(target, "").strip():
                raise ValidationError({target: _("There is nothing above this ditto mark.")})
            cells[target] = above[target]
        elif mark["nothing"] and (target in DATES or not (target.startswith(FREE_TEXT) or cell.strip().isalpha())):
            cells[target] = ""
        elif mark["failure"] or (mark["rounded"] and target in IDENTIFIERS):
            message = _("The spreadsheet has put “%(value)s” in place of the value. Type the value again.")
            raise ValidationError({target: message % quoted(cell)})
    return cells
