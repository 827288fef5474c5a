"""One row of a journal file, from its cells to typed values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.models import Access
from dms.text.names import clean, fold, one_line

COLUMNS = (
    *("external_id", "journal", "number", "registered_at", "kind", "urgency", "access", "summary", "text", "rubrics"),
    *("correspondent", "addressee", "registrar", "operator", "department", "executors", "due_on", "completed_at"),
)
FILLED_LATER = {"резолюция", "результат", "отметка об исполнении"}
ACCESS = {"": Access.ORDINARY, "общий": Access.ORDINARY, "конфиденциально": Access.CONFIDENTIAL}
ACCESS |= {"дсп": Access.RESTRICTED, "для служебного пользования": Access.RESTRICTED} | {a.value: a for a in Access}
DOTTED_DATE = re.compile(r"(\d\d)\.(\d\d)\.(\d{4})")


@dataclass
class Row:
    """`values` has only the columns that the file has. Entries of directories are still names."""

    place: str
    values: dict[str, Any] = field(default_factory=dict)
    custom: dict[str, str] = field(default_factory=dict)


def names_in(cell: str) -> list[str]:
    return list({fold(name): name for name in map(one_line, cell.split(";")) if name}.values())


def chains_in(cell: str) -> list[list[str]]:
    """`A > B; C` is two chains from the top of the tree: A passed the work to B, and C is a co-executor."""
    chains = ([name for name in map(one_line, chain.split(">")) if name] for chain in cell.split(";"))
    return [chain for chain in chains if chain]


def moment_in(cell: str) -> datetime | None:
    if not cell.strip():
        return None
    try:
        moment = datetime.fromisoformat(DOTTED_DATE.sub(r"\3-\2-\1", cell.strip()))
    except ValueError:
        raise ValidationError(_("“%(value)s” is not a date.") % {"value": cell}) from None
    return moment if moment.tzinfo else timezone.make_aware(moment)


def day_in(cell: str) -> date | None:
    moment = moment_in(cell)
    return timezone.localdate(moment) if moment else None


def access_in(cell: str) -> str:
    if fold(cell) not in ACCESS:
        raise ValidationError(_("“%(value)s” is not an access level.") % {"value": cell})
    return ACCESS[fold(cell)].value


READERS = {
    "registered_at": moment_in,
    "completed_at": moment_in,
    "due_on": day_in,
    "access": access_in,
    "text": clean,
    "rubrics": names_in,
    "addressee": names_in,
    "executors": chains_in,
}


def read_row(cells: Mapping[str, str], place: str = "") -> Row:
    """Raises a `ValidationError` keyed by column."""
    row, errors = Row(place), {}
    for header, cell in cells.items():
        column = fold(header)
        try:
            if column in COLUMNS:
                row.values[column] = READERS.get(column, one_line)(cell)
            elif column:
                row.custom[one_line(header)] = clean(cell)
        except ValidationError as error:
            errors[column] = error
    if errors:
        raise ValidationError(errors)
    return row
