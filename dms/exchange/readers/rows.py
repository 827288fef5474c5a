"""One row of a journal, from its cells to typed values."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cache, lru_cache
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils import translation
from django.utils.translation import gettext as _

from dms.documents.card import sender_number_of
from dms.documents.models import Access, Delivery, Document, Result
from dms.exchange.readers.columns import CUSTOM_PREFIX, DAYS, IGNORED, JOURNAL, KEPT_AS_CUSTOM, MOMENTS, SERIAL
from dms.exchange.readers.dates import DATE_INSIDE, parse_day, parse_moment
from dms.exchange.readers.names import CACHED_NAMES, parse_chains, parse_names
from dms.exchange.readers.task_trees import chains_of, parse_tree
from dms.exchange.report import quoted
from dms.text.names import clean, fold, one_line

ACCESS = {"": Access.ORDINARY, "общий": Access.ORDINARY, "конфиденциально": Access.CONFIDENTIAL}
ACCESS |= {"дсп": Access.RESTRICTED, "для служебного пользования": Access.RESTRICTED}
PAIRS = {"number_and_date": ("number", "registered_at"), "sender_number_and_date": ("sender_number", "sender_date")}
MOST_SHEETS = 2**15 - 1

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass
class Row:
    """`values` has only the columns that the file has. Entries of directories are still names."""

    place: str
    values: dict[str, Any] = field(default_factory=dict)
    custom: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    # The name of the journal that its sheet goes to.
    journal: str = ""
    # The values that a mark has replaced, as their own columns gave them.
    unmarked: dict[str, Any] = field(default_factory=dict)
    files: dict[str, Opener] = field(default_factory=dict)
    # What else the source knows of the people and units that it tags, by tag.
    people: Mapping[str, "PartyDetails"] = field(default_factory=dict)


@dataclass
class PartyDetails:
    """`unit` and `manager` are tags."""

    name: str = ""
    is_unit: bool = False
    position: str = ""
    unit: str = ""
    manager: str = ""


def parse_access(cell: str) -> str:
    if (level := ACCESS.get(fold(cell)) or _spellings(Access).get(fold(cell))) is None:
        message = _("“%(value)s” is not an access level. Use Общий, Конфиденциально or ДСП, or leave it empty.")
        raise ValidationError(message % quoted(cell))
    return str(level)


@cache
def _spellings(choices: type[TextChoices]) -> dict[str, str]:
    """The values by their own names and by their labels in every language. Drafts are never imported."""
    allowed = [one for one in choices if one != Document.State.DRAFT]
    spellings = {one.value: one.value for one in allowed}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            spellings |= {fold(str(one.label)): one.value for one in allowed}
    return spellings


def _choice(cell: str, choices: type[TextChoices]) -> str:
    spellings = _spellings(choices)
    if (key := fold(cell)) and key not in spellings:
        allowed = ", ".join(dict.fromkeys(spellings.values()))
        raise ValidationError(_("“%(value)s” is not one of: %(allowed)s.") % (quoted(cell) | {"allowed": allowed}))
    return spellings.get(key, "")


def _sheets(cell: str) -> int | None:
    if not re.fullmatch(r"[0-9]{0,5}", cell := cell.strip()) or int(cell or 0) > MOST_SHEETS:
        raise ValidationError(_("“%(value)s” is not a number of sheets.") % quoted(cell))
    return int(cell or 0) or None


READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["rubrics", "addressee", "co_applicants", "recipients"], parse_names),
    **dict.fromkeys(["executors", "co_executors"], parse_chains),
    **dict.fromkeys(["number", "sender_number"], sender_number_of),
    **dict.fromkeys(["text", "annulment_reason"], clean),
    **dict.fromkeys(["external_id", "summary"], one_line),
    "access": parse_access,
    "card_state": lambda cell: _choice(cell, Document.State),
    "rubric_results": lambda cell: [_choice(one, Result) for one in cell.split(";")] if cell.strip() else [],
    "task_tree": parse_tree,
    "delivery": lambda cell: _choice(cell, Delivery),
    "sheets": _sheets,
}
_name_in = lru_cache(CACHED_NAMES)(one_line)


def target_of(heading: str, column: str) -> str:
    """The column itself, or for a custom field its name after `CUSTOM_PREFIX`."""
    return CUSTOM_PREFIX + one_line(heading.removeprefix(CUSTOM_PREFIX)) if column in KEPT_AS_CUSTOM else column


def read_row(cells: Mapping[str, str], place: str = "") -> Row:
    """Read cells keyed by heading. Raises a `ValidationError` keyed by column."""
    headings = [heading for heading in cells if one_line(heading)]
    columns = JOURNAL.match(headings)
    return typed_row({target_of(one, column): cells[one] for one, column in zip(headings, columns, strict=True)}, place)


def typed_row(cells: dict[str, str], place: str, day_first: bool | None = None) -> Row:
    """Read cells keyed by `target_of`."""
    row, errors = Row(place), {}
    for pair in PAIRS.keys() & cells.keys():
        halves = zip(PAIRS[pair], _number_and_date(cells.pop(pair)), strict=True)
        cells |= {column: half for column, half in halves if not cells.get(column)}
    for column, cell in cells.items():
        try:
            if column in MOMENTS:
                row.values[column] = parse_moment(cell, day_first)
            elif column in DAYS:
                row.values[column] = parse_day(cell, day_first)
            elif column.startswith(CUSTOM_PREFIX):
                row.custom[column.removeprefix(CUSTOM_PREFIX)] = clean(cell)
            elif column not in (SERIAL, IGNORED):
                row.values[column] = READERS.get(column, _name_in)(cell)
        except ValidationError as error:
            errors[column] = error
    if errors:
        raise ValidationError(errors)
    _reconcile(row.values)
    return row


def _number_and_date(cell: str) -> tuple[str, str]:
    """Split `№ 15 от 12.01.2026`."""
    *_earlier, found = None, *DATE_INSIDE.finditer(cell := one_line(cell))
    rest = f"{cell[: found.start()]} {cell[found.end() :]}" if found else cell
    return re.sub(r"^(?:от |№|[ ,;])+|(?: от|[ ,;])+$", "", rest[:1000]), found[0] if found else ""


def state_of(values: Mapping[str, Any]) -> str:
    """With no column for the completion date, the file is an archive whose outcomes are unknown."""
    stated = values.get("card_state")
    if stated == Document.State.ANNULLED or (stated == Document.State.ARCHIVED and not values.get("completed_at")):
        return str(stated)
    if values.get("completed_at"):
        return Document.State.COMPLETED.value
    is_open = "completed_at" in values or stated == Document.State.OPEN
    return (Document.State.OPEN if is_open else Document.State.ARCHIVED).value


def set_completion(values: dict[str, Any], completed: datetime | None) -> None:
    """A bare date of completion means some time that day, not the midnight before the document came."""
    registered = values.get("registered_at")
    same_day = registered and completed and completed.time() == time.min and completed.date() == registered.date()
    values["completed_at"] = registered if same_day else completed


def _reconcile(values: dict[str, Any]) -> None:
    if "co_executors" in values:
        values["executors"] = values.get("executors", []) + values.pop("co_executors")
    if recipients := values.pop("recipients", None):
        values["correspondent"], *others = recipients
        values |= {"co_applicants": others} if others else {}
    if values.get("completed_at"):
        set_completion(values, values["completed_at"])
    if tree := values.get("task_tree"):
        chains = chains_of(tree)
        if values.setdefault("executors", chains) != chains:
            message = _("The executors differ from those in the task tree. Empty the tree's cell to use the executors.")
            raise ValidationError({"task_tree": message})
