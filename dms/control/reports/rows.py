"""What both reports are made of: rows of counts, each knowing the filters that list what it counted."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import DateTimeField, F, Func, Q, QuerySet
from django.utils.translation import gettext as _

from dms.control.reports.periods import DAY, Period, start_of
from dms.people.models import Party

# As a filter's value: those that have no unit, or no rubric.
NONE = 0

Counts = Counter[str]


@dataclass
class Row:
    name: str
    counts: Counts
    filters: dict[str, Any] = field(default_factory=dict)
    note: str = ""

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def on_time_percent(self) -> float | None:
        """Among those whose fate is known: on time, late or overdue."""
        known = self.counts["on_time"] + self.counts["late"] + self.counts["overdue"]
        return round(100 * self.counts["on_time"] / known, 1) if known else None


@dataclass
class Report:
    total: Row
    rows: list[Row]
    # The same counts by week, month or year.
    timeline: list[Row]


class _DayPlusSeconds(Func):
    template = "(%(expressions)s + interval '%(seconds)d seconds')"
    output_field = DateTimeField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="datetime(%(expressions)s, '%(seconds)+d seconds')", **extra)


def finished_in_time(period: Period) -> Q:
    """For the tasks or documents of a period. SQLite converts time zones in Python, so a steady offset spares it."""
    years = range(period.first.year, period.last.year + 2)
    offset, *others = {start_of(date(year, month, 1)).utcoffset() for year in years for month in (1, 7)}
    if others or offset is None:
        return Q(completed_at__date__lte=F("due_on"))
    day_end = _DayPlusSeconds("due_on", seconds=(DAY - offset).total_seconds())
    # Most work ends before its last day begins, which takes no arithmetic to see.
    return Q(completed_at__lt=F("due_on")) | Q(completed_at__lt=day_end)


def summed(name: str, rows: list[Row]) -> Row:
    return Row(name, sum((row.counts for row in rows), Counter()))


def period_rows(period: Period) -> list[Row]:
    return [Row(label, Counter(), {"first": part.first, "last": part.last}) for label, part in period.parts().items()]


def parties_of_unit(unit: int) -> QuerySet[Party]:
    """Those whose work counts towards this unit: itself and its own staff."""
    staff = Q(is_unit=False, unit=unit or None)
    return Party.objects.filter(staff | Q(is_unit=True, pk=unit))


def unit_rows(by_party: Mapping[int | None, Counts]) -> list[Row]:
    units, counts = {}, defaultdict[int, Counts](Counter)
    parties = Party.objects.filter(pk__in=[pk for pk in by_party if pk])
    for pk, name, is_unit, unit, unit_name in parties.values_list("id", "name", "is_unit", "unit", "unit__name"):
        key, title = (pk, name) if is_unit else (unit or NONE, unit_name)
        units[key] = title
        counts[key].update(by_party[pk])
    if None in by_party:
        counts[NONE].update(by_party[None])
    rows = [Row(units.get(key) or _("No unit"), found, {"unit": key}) for key, found in counts.items()]
    return sorted(rows, key=lambda row: (row.filters["unit"] == NONE, row.name.casefold()))
