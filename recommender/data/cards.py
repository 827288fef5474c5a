"""A card as the learner's `Case`. Stored documents, journal rows and the form all go through `build_case`."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from functools import lru_cache
from typing import Any

from django.utils import timezone

from dms.documents.models import Access
from recommender.learning.cases import Case

# The columns of `Document` that are learned from, beside the kind and the text.
FIELDS = ("journal", "urgency", "access", "correspondent", "registrar", "operator", "department")


def in_days(moment: datetime) -> float:
    return moment.timestamp() / 86400


def days_allowed(start: datetime, due_on: date | None) -> float | None:
    """From `start` to the end of the day when the work is due."""
    if due_on is None:
        return None
    return in_days(datetime.combine(due_on, time.max, timezone.get_current_timezone())) - in_days(start)


@lru_cache(maxsize=50_000)
def _as_field(value: object) -> tuple[str, ...]:
    """Cached so that a large history holds each value once."""
    return (str(value),)


def build_case(
    registered_at: datetime,
    due_on: date | None,
    columns: Mapping[str, object],
    addressees: Iterable[int],
    custom: Mapping[int, str],
    **rest: Any,
) -> Case:
    """`columns` has the ids for `FIELDS`, and `custom` the keys of custom fields' values. The rest is as in `Case`."""
    values = {name: columns.get(name) for name in FIELDS} | {f"custom:{pk}": key for pk, key in custom.items()}
    values["access"] = values["access"] or Access.ORDINARY.value
    fields = {name: _as_field(value) for name, value in values.items() if value}
    if addressed := tuple(str(pk) for pk in addressees if pk):
        fields["addressee"] = addressed
    return Case(at=in_days(registered_at), days_allowed=days_allowed(registered_at, due_on), fields=fields, **rest)
