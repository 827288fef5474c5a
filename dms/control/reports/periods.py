"""The span of days that a report covers, and its division for charts."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from dateutil.relativedelta import relativedelta
from django.db.models import Case, Q, Value, When
from django.utils import timezone
from django.utils.translation import gettext as _

DAY = timedelta(days=1)
YEAR = relativedelta(years=1)


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())


def month_start(day: date, shift: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + shift, 12)
    return date(year, month + 1, 1)


@dataclass(frozen=True)
class DateRange:
    first: date
    last: date

    def __str__(self) -> str:
        return f"{self.first:%d.%m.%Y} – {self.last:%d.%m.%Y}"

    def year_before(self) -> "DateRange":
        """A period that ends with its month still does, in a leap year too."""
        return DateRange(self.first - YEAR, max(self.last - YEAR, self.last + DAY - YEAR - DAY))

    def parts(self) -> dict[str, "DateRange"]:
        """Weeks, months or years, whichever a chart has room for, by their labels."""
        days = (self.last - self.first).days
        if days <= 62:
            monday = self.first - self.first.weekday() * DAY
            shape, starts = "%d.%m", [monday + 7 * week * DAY for week in range(1, 11)]
        elif days <= 731:
            shape, starts = "%m.%Y", [month_start(self.first, shift) for shift in range(1, 26)]
        else:
            shape, starts = "%Y", [date(year + 1, 1, 1) for year in range(self.first.year, self.last.year)]
        edges = [self.first, *(start for start in starts if start <= self.last), self.last + DAY]
        return {first.strftime(shape): DateRange(first, beyond - DAY) for first, beyond in pairwise(edges)}


def part_number(period: DateRange, field: str, *, moments: bool = False) -> Case:
    """Which of the period's parts a day or a moment lies in. SQLite would truncate dates in Python, row by row."""
    ends = [part.last + DAY for part in period.parts().values()]
    return Case(
        *(
            When(Q((f"{field}__lt", start_of(end) if moments else end)), then=Value(number))
            for number, end in enumerate(ends)
        )
    )


def usual_period() -> DateRange:
    """Last month and this one so far, so that a report is not empty on the first of the month."""
    today = timezone.localdate()
    return DateRange(month_start(today, -1), today)


def named_periods() -> dict[str, DateRange]:
    today = timezone.localdate()
    quarter, year = -((today.month - 1) % 3), 1 - today.month
    spans = {
        _("This month"): (0, 1),
        _("Last month"): (-1, 0),
        _("This quarter"): (quarter, quarter + 3),
        _("Last quarter"): (quarter - 3, quarter),
        _("This year"): (year, year + 12),
        _("Last year"): (year - 12, year),
    }
    return {name: DateRange(month_start(today, a), month_start(today, b) - DAY) for name, (a, b) in spans.items()}
