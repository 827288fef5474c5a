"""What both reports are made of: rows of counts, each knowing the filters that list what it counted."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import DateTimeField, F, Func, Q

from dms.control.reports.periods import DAY, DateRange, start_of

# As a filter's value: those that have no unit, or no rubric.
NONE = 0

Counts = Counter[str]


@dataclass
class Row:
    name: str
    counts: Counts
    filters: dict[str, Any] = field(default_factory=dict)
    note: str = ""
    # The same row a year earlier, where the report compares.
    last_year: "Row | None" = None

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def on_time_percent(self) -> float | None:
        """Among those whose fate is known: on time, late or overdue."""
        known = self.counts["on_time"] + self.counts["late"] + self.counts["overdue"]
        return round(100 * self.counts["on_time"] / known, 1) if known else None


@dataclass
class ReportData:
    total: Row
    rows: list[Row]
    # The same counts by week, month or year.
    timeline: list[Row]


class _DayPlusSeconds(Func):
    template = "(%(expressions)s + interval '%(seconds)d seconds')"
    output_field = DateTimeField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="datetime(%(expressions)s, '%(seconds)+d seconds')", **extra)


def finished_in_time(period: DateRange) -> Q:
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


def period_rows(period: DateRange) -> list[Row]:
    return [Row(label, Counter(), {"first": part.first, "last": part.last}) for label, part in period.parts().items()]
