"""Which unit a task counts for: the one where its executor worked when it was given."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, datetime

from django.db.models import BigIntegerField, Case, Expression, F, OuterRef, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.control.models import FormerUnit
from dms.control.reports.rows import NONE, Counts, Row
from dms.history.models import Event
from dms.people.actions.directories import ENTRY_DELETED, ENTRY_SAVED
from dms.people.models import Party

STAFF_HISTORY = Event.objects.filter(details__directory=Party._meta.label_lower)
# Recorded by `dms.staffing`, which lies above this package.
PARTIES_MERGED = "employee.merged"


def _transfers() -> dict[int, list[tuple[datetime, int]]]:
    """By employee: when they left a unit, and which, oldest first.

    Being given a first unit is no transfer, nor is correcting it the same day: an imported office fills them in later.
    """
    transfers = defaultdict(list)
    placed_on: dict[int, date | None] = {}
    changes = STAFF_HISTORY.filter(action=ENTRY_SAVED.code, details__changes__has_key="unit")
    merges = Event.objects.filter(action=PARTIES_MERGED).values_list("details", flat=True)
    survivors = {details["extra"]: details["survivor"] for details in merges}
    for at, details in changes.values_list("at", "details"):
        employee, (former, _new), day = details["id"], details["changes"]["unit"], timezone.localdate(at)
        while former in survivors:
            former = survivors[former]
        if placed_on.setdefault(employee, None if former else day) != day:
            transfers[employee].append((at, former or NONE))
    return transfers


def unit_of_task() -> Case:
    """An expression on tasks. A unit's own task counts for that unit."""
    transfers = _transfers()
    former = [
        When(appointed=employee, created_at__lt=until, then=Value(unit))
        for employee, units in transfers.items()
        for until, unit in units
    ]
    present = Coalesce("appointed__unit", NONE, output_field=BigIntegerField())
    return Case(
        When(appointed__is_unit=True, then=F("appointed")),
        When(appointed__in=list(transfers), then=Case(*former, default=present, output_field=BigIntegerField())),
        default=present,
        output_field=BigIntegerField(),
    )


def unit_as_of(day: date) -> Expression:
    """`unit_of_task`, as the staff list stood at the end of that day."""
    later = FormerUnit.objects.filter(until__gt=day)
    if not later.exists():
        return unit_of_task()
    former = later.filter(task=OuterRef("pk")).order_by("until").values("unit")[:1]
    return Coalesce(Subquery(former), unit_of_task())


def unit_names(units: set[int]) -> dict[int, str]:
    """A unit that has been deleted or merged away keeps its name."""
    names = dict(Party.objects.filter(pk__in=units).values_list("id", "name"))
    if units - names.keys() - {NONE}:
        deleted = STAFF_HISTORY.filter(action=ENTRY_DELETED.code).values_list("details", flat=True)
        merged = Event.objects.filter(action=PARTIES_MERGED).values_list("details", flat=True)
        gone = {details["extra"]: details["note"].partition(" → ")[0] for details in merged}
        names = gone | {details["id"]: details["note"] for details in deleted} | names
    return names


def unit_rows(by_unit: Mapping[int, Counts]) -> list[Row]:
    names = unit_names(set(by_unit))
    rows = [Row(names.get(unit) or _("No unit"), counts, {"unit": unit}) for unit, counts in by_unit.items()]
    return sorted(rows, key=lambda row: (row.filters["unit"] == NONE, row.name.casefold(), row.filters["unit"]))
