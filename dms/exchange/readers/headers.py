"""Finding a sheet's header under its titles, and what each of its columns is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import (
    COMPLETION_MARK,
    CUSTOM,
    CUSTOM_PREFIX,
    IGNORED,
    JOURNAL,
    KEPT_AS_CUSTOM,
    OF_APPEALS,
    SERIAL,
    Vocabulary,
    heading_key,
)
from dms.exchange.readers.rows import target_of
from dms.exchange.readers.tables import HEADER_WITHIN, Line, Sheet
from dms.people.named import LONGEST_NAME
from dms.text.names import fold, one_line
from dms.web.spreadsheets import unguarded

SAMPLES = 3
NUMBERED_COLUMNS = 4
LONGEST_SAMPLE = 80


@dataclass
class Header:
    row: int
    headings: list[str]
    columns: list[str]

    def targets(self) -> list[str]:
        return [target_of(heading, column) for heading, column in zip(self.headings, self.columns, strict=True)]

    def targets_of(self, column: str) -> list[str]:
        return [target for target, one in zip(self.targets(), self.columns, strict=True) if one == column]

    def heading_of(self, column: str) -> str:
        return self.headings[self.columns.index(column)] if column in self.columns else ""

    @property
    def is_export(self) -> bool:
        """Dyak's own file says everything outright, so nothing in it is inferred."""
        return {"task_tree", "card_state", "access"} <= set(self.columns)

    def for_outgoing(self, options: ImportOptions) -> "Header":
        """An outgoing letter is addressed outside the office, and comes from one of its own people."""
        chosen = {fold(heading): column for heading, column in options.columns.items()}
        sender = self.heading_of("correspondent")
        to = self.heading_of("addressee") or next((one for one in self.headings if fold(one).startswith("кому ")), "")
        if not to or self.is_export or fold(to) in chosen or (sender and to == "addressee"):
            return self
        if "корреспондент" in fold(sender) or fold(sender) in chosen or fold(sender) == "correspondent":
            # Then “Кому” is a person at the correspondent's.
            chosen[fold(to)] = CUSTOM
        else:
            chosen |= {fold(to): "recipients"} | ({fold(sender): CUSTOM} if sender else {})
        return replace(self, columns=JOURNAL.match(self.headings, chosen))

    def for_appeals(self, options: ImportOptions) -> "Header":
        """In a journal of appeals a bare name and address are the applicant's, and a reply finishes the work."""
        columns, chosen = list(self.columns), {fold(heading) for heading in options.columns}
        for position, heading in enumerate(self.headings):
            column = OF_APPEALS.get(heading_key(heading))
            is_free = column not in columns and not (column == COMPLETION_MARK and "completed_at" in columns)
            is_undecided = columns[position] == CUSTOM and fold(heading) not in chosen
            if column and is_free and is_undecided:
                columns[position] = column
        if "correspondent" not in columns:
            columns = [
                old if new == "correspondent_address" else new for old, new in zip(self.columns, columns, strict=True)
            ]
        return replace(self, columns=columns)

    def titles(self, sheet: Sheet) -> list[str]:
        above = (cells for number, cells in islice(sheet.lines(), self.row) if number < self.row)
        return [one_line(filled[0][:LONGEST_NAME]) for cells in above if len(filled := [*filter(None, cells)]) == 1]

    def first_rows(self, sheet: Sheet) -> list[list[str]]:
        lines = (cells for _number, cells in islice(self.lines_of(sheet), HEADER_WITHIN))
        return [cells for cells in lines if sum(map(bool, cells)) > 1 and not self.is_repeated_by(cells)]

    def lines_of(self, sheet: Sheet) -> Iterator[Line]:
        return (line for line in sheet.lines() if line[0] > self.row)

    def is_repeated_by(self, cells: list[str]) -> bool:
        """Whether the row is this header again, or the row of column numbers under it."""
        filled = [cell.strip() for cell in cells if cell.strip()]
        if len(filled) < 2:
            return False
        same = (heading_key(cell) == heading_key(heading) for cell, heading in zip(cells, self.headings, strict=False))
        # A column added later often has no number.
        return filled[:NUMBERED_COLUMNS] == [
            str(number + 1) for number in range(min(len(filled), NUMBERED_COLUMNS))
        ] or all(same)

    def doubles(self) -> Iterator[str]:
        seen: dict[str, str] = {}
        for heading, target in zip(self.headings, self.targets(), strict=True):
            if target not in (IGNORED, SERIAL, CUSTOM_PREFIX) and fold(target) in seen:
                message = _("The columns “%(one)s” and “%(other)s” mean the same. Rename one, or match it otherwise.")
                yield message % {"one": seen[fold(target)], "other": heading}
            seen[fold(target)] = heading

    def described(self, sheet: Sheet) -> dict[str, Any]:
        rows, columns = self.first_rows(sheet), []
        for position, (heading, column) in enumerate(zip(self.headings, self.columns, strict=True)):
            cells = (one_line(cell[:LONGEST_SAMPLE]) for row in rows for cell in row[position : position + 1])
            if heading:
                columns.append({"heading": heading, "column": column, "samples": [*filter(None, cells)][:SAMPLES]})
        return {"name": sheet.name, "header_row": self.row, "columns": columns}


def find_header(sheet: Sheet, vocabulary: Vocabulary, options: ImportOptions) -> Header | None:
    """The first row with two known headings; or else the one that looks most like a header. None if empty."""
    chosen = {fold(heading): column for heading, column in options.columns.items()}
    if unknown := set(chosen.values()) - vocabulary.choices().keys():
        message = _("There is no column “%(name)s”. The columns are: %(columns)s.")
        raise ValidationError(message % {"name": min(unknown), "columns": ", ".join(vocabulary.choices())})

    def header(number: int, cells: list[str]) -> Header:
        headings = [one_line(unguarded(cell)[:LONGEST_NAME]) for cell in cells]
        return Header(number, headings, vocabulary.match(headings, chosen))

    def known(candidate: Header) -> int:
        return len(set(candidate.columns) - {*KEPT_AS_CUSTOM, IGNORED})

    def width(candidate: Header) -> int:
        return sum(map(bool, candidate.headings))

    rows = [header(*line) for line in islice(sheet.lines(), HEADER_WITHIN) if any(map(str.strip, line[1]))]
    if not rows:
        return None
    widest = max(map(width, rows))
    # A title such as “Дата: | 01.02.2026” has a known heading too, but is narrow.
    broad = [row for row in rows if width(row) * 2 > widest]
    sure = (row for row in rows if known(row) > 1 and (vocabulary.required in row.columns or row in broad))
    found = next(sure, None) or next((row for row in rows if known(row) and (row in broad or row is rows[0])), broad[0])
    position = rows.index(found)
    for upper, lower in zip(rows[max(position - 1, 0) : position + 1], rows[max(position, 1) :], strict=False):
        # The lower tier of a header has headings of its own; a row of data has none.
        if lower.row == upper.row + 1 and known(lower) and width(upper) > 1 and lower.headings != upper.headings:
            joined = header(lower.row, _two_tiers(upper.headings, lower.headings, vocabulary))
            found = joined if known(joined) > known(found) else found
    return found


def _two_tiers(upper: list[str], lower: list[str], vocabulary: Vocabulary) -> list[str]:
    """`Входящий` over `№` and `дата` makes `Входящий №` and `Входящий дата`."""
    headings, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        both = f"{group} {below}"
        if not below or above == below:
            headings.append(above)
        else:
            alone = len(below.split()) > 1 and vocabulary.knows(below) and not vocabulary.knows(both)
            headings.append(below if alone else both)
    return headings
