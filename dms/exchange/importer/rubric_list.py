"""Importing a list of rubrics with their codes, parents and key words."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.models import Rubric
from dms.documents.models.directories import MOST_RUBRIC_LEVELS
from dms.exchange.limits import MOST_RUBRICS
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import IGNORED, RUBRIC_LIST
from dms.exchange.readers.headers import find_header
from dms.exchange.readers.tables import DateCell, NumberCell, Sheet
from dms.exchange.report import ImportReport, quoted
from dms.history.actions import Action
from dms.people.actions.directories import save_entry
from dms.people.models import Role, User
from dms.people.named import LONGEST_NAME
from dms.people.permissions import require_role
from dms.text.names import fold, one_line
from dms.web.spreadsheets import unguarded

LIST_IMPORTED = Action("rubrics.imported", gettext_lazy("Rubric list imported"))

LONGEST_CODE = 60
TRAILING_ZEROS = re.compile(r"(?:\.0+)+$|\.$")


@dataclass(eq=False)
class RubricRow:
    """A row of the list. `parent_text` and `keywords` are None where the file has no such column."""

    place: str
    name: str
    code: str
    parent_text: str | None
    keywords: str | None
    parent: "RubricRow | Rubric | None" = None
    stored: Rubric | None = None


def import_rubrics(
    actor: User, name: str, sheets: list[Sheet], options: ImportOptions, report: ImportReport, *, dry_run: bool
) -> None:
    """A rubric is matched by its code, or else by its name under the same parent. None is ever removed."""
    require_role(actor, Role.ADMIN)
    listed = list(_read(sheets, options, report))
    if not listed and not report.problems:
        report.refuse("", _("The file has no rubrics in it."))
    with change():
        stored = list(Rubric.objects.all())
        _find_parents(listed, stored, report)
        levels = _by_level(listed, report)
        report.require_clean()
        _write(actor, levels, stored, report)
        report.require_clean()
        if report.added or report.updated:
            LIST_IMPORTED.record(actor, note=one_line(name), added=report.added, updated=report.updated)
        transaction.set_rollback(dry_run)


def _read(sheets: list[Sheet], options: ImportOptions, report: ImportReport) -> Iterator[RubricRow]:
    count, told_of_numbers = 0, False
    for sheet in sheets:
        if not (header := find_header(sheet, RUBRIC_LIST, options)):
            continue
        report.sheets.append(header.described(sheet))
        if sheet.name in options.skipped_sheets:
            continue
        missing = [] if "name" in header.columns else [_("No column holds the rubric's name. Head it “Название”.")]
        if causes := [*missing, *header.doubles()]:
            report.refuse(sheet.place(header.row), " ".join(causes))
            continue
        for heading, column in zip(header.headings, header.columns, strict=True):
            if heading and column == IGNORED:
                report.warn(sheet.place(header.row), _("The column “%(value)s” is not imported.") % quoted(heading))
        for number, line in header.lines_of(sheet):
            place, cells = (
                sheet.place(number),
                dict.fromkeys(header.columns, "") | dict(zip(header.columns, line, strict=False)),
            )
            texts: dict[str, str] = {
                column: one_line(unguarded(cells[column])) for column in ("name", "code", "parent") if column in cells
            }
            if header.is_repeated_by(line) or not (any(texts.values()) or cells.get("keywords", "").strip()):
                continue
            if (count := count + 1) > MOST_RUBRICS:
                raise ValidationError(_("A list may have at most %(limit)d rubrics.") % {"limit": MOST_RUBRICS})
            if isinstance(cells.get("code"), NumberCell) and not told_of_numbers:
                report.warn(place, _("Codes are stored as numbers, which keep no leading zeros. Format them as text."))
                told_of_numbers = True
            if fault := _fault_of(
                cells, texts, bool(not sheet.name and any(map(str.strip, line[len(header.columns) :])))
            ):
                report.refuse(place, fault)
                continue
            words = (one_line(word) for word in re.split("[,;\n]", unguarded(cells.get("keywords", ""))))
            keywords = ", ".join(dict.fromkeys(filter(None, words))) if "keywords" in cells else None
            yield RubricRow(place, texts["name"], texts.get("code", ""), texts.get("parent"), keywords)


def _fault_of(cells: dict[str, str], texts: dict[str, str], overflows: bool) -> str:
    if overflows:
        return _("The row has more cells than the header. A separator in a text needs quotes.")
    for cell in (cells.get("code"), cells.get("parent")):
        if isinstance(cell, DateCell):
            return _("The spreadsheet has turned this into the date %(value)s. Type it again as text.") % quoted(cell)
    if not texts["name"]:
        return _("The rubric has no name.")
    for column, limit in (("name", LONGEST_NAME), ("code", LONGEST_CODE)):
        if len(texts.get(column, "")) > limit:
            return _("“%(column)s” is longer than %(limit)d characters.") % {
                "column": RUBRIC_LIST.label(column),
                "limit": limit,
            }
    return ""


def _stem(code: str) -> str:
    """`0003.0009.0000.0000` stands for `0003.0009`."""
    return TRAILING_ZEROS.sub("", code)


def _find_parents(listed: list[RubricRow], stored: list[Rubric], report: ImportReport) -> None:
    """A parent is given by its code or its name. With no such column, `01.02` is part of `01`."""
    by_code: dict[str, RubricRow | Rubric] = {_stem(one.code): one for one in stored if one.code}
    in_file, in_office = defaultdict(list), defaultdict(list)
    for rubric in stored:
        in_office[rubric.key].append(rubric)
    for row in listed:
        in_file[fold(row.name)].append(row)
        if isinstance(other := by_code.get(_stem(row.code)), RubricRow):
            report.refuse(row.place, _("The same code is in “%(other)s”.") % {"other": other.place})
        elif row.code:
            by_code[_stem(row.code)] = row
    for row in listed:
        if row.parent_text is None:
            above = _stem(row.code)
            while "." in above and not row.parent:
                above = above.rpartition(".")[0]
                row.parent = by_code.get(above)
        elif row.parent_text not in ("", "-", "—"):
            coded, key = by_code.get(_stem(row.parent_text)), fold(row.parent_text)
            found: list[RubricRow | Rubric] = (
                [coded] if coded else [*([one for one in in_file[key] if one is not row] or in_office[key])]
            )
            if len(found) == 1:
                row.parent = found[0]
            elif found:
                report.refuse(
                    row.place,
                    _("Several rubrics are called “%(value)s”. Give the parent's code.") % quoted(row.parent_text),
                )
            else:
                report.refuse(row.place, _("There is no parent rubric “%(value)s”.") % quoted(row.parent_text))


def _by_level(listed: list[RubricRow], report: ImportReport) -> list[list[RubricRow]]:
    levels: list[list[RubricRow]] = [[] for _level in range(MOST_RUBRIC_LEVELS)]
    for row in listed:
        level, above = 0, row.parent
        while above and level < MOST_RUBRIC_LEVELS:
            level, above = level + 1, above.parent
        if level < MOST_RUBRIC_LEVELS:
            levels[level].append(row)
        else:
            message = _("The rubric is part of itself, or more than %(limit)d levels deep.")
            report.refuse(row.place, message % {"limit": MOST_RUBRIC_LEVELS})
    return levels


def _write(actor: User, levels: list[list[RubricRow]], stored: list[Rubric], report: ImportReport) -> None:
    by_code = {_stem(rubric.code): rubric for rubric in stored if rubric.code}
    by_place = {(rubric.parent_id, rubric.key): rubric for rubric in stored}
    listed_places: dict[tuple[int | None, str], str] = {}
    # What an imported journal made: rubrics with neither a code nor a parent, which the list may now place.
    loose = {rubric.key: rubric for rubric in stored if not (rubric.code or rubric.parent_id)}
    for rows in levels:
        new = []
        for row in rows:
            parent = row.parent.stored if isinstance(row.parent, RubricRow) else row.parent
            place = parent.pk if parent else None, fold(row.name)
            namesake = by_place.get(place)
            rubric = by_code.get(_stem(row.code)) or namesake or loose.get(place[1])
            if listed_places.setdefault(place, row.place) != row.place:
                report.refuse(row.place, _("The same rubric is in “%(other)s”.") % {"other": listed_places[place]})
            elif rubric:
                loose.pop(rubric.key, None)
                row.stored = _update(actor, rubric, row, parent, report)
            else:
                row.stored = Rubric(name=row.name, code=row.code, parent=parent, keywords=row.keywords or "")
                new.append(row.stored)
        report.added += len(Rubric.objects.bulk_create(new))


def _update(actor: User, rubric: Rubric, row: RubricRow, parent: Rubric | None, report: ImportReport) -> Rubric:
    before = rubric.name, rubric.code, rubric.parent_id, rubric.keywords
    rubric.name, rubric.code = row.name, row.code or rubric.code
    rubric.keywords = row.keywords or rubric.keywords
    if parent or row.parent_text is not None:
        rubric.parent = parent
    if before == (rubric.name, rubric.code, rubric.parent_id, rubric.keywords):
        report.unchanged += 1
        return rubric
    try:
        save_entry(actor, rubric)
    except ValidationError as error:
        report.refuse(row.place, " ".join(error.messages))
    report.updated += 1
    return rubric
