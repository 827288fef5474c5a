"""The production calendar, and counting a period by it."""

from calendar import SATURDAY, monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.documents.actions.registration import EARLIEST_YEAR
from dms.jobs.kinds import Progress, unwatched
from dms.people.actions.directories import delete_entry, save_entry
from dms.people.models import Role, User
from dms.people.permissions import require_role
from dms.resolutions.models import CalendarDay, CalendarYear, Period

DAY = timedelta(days=1)
FURTHEST_YEARS = 30


def is_known(year: int) -> bool:
    return EARLIEST_YEAR <= year <= timezone.localdate().year + FURTHEST_YEARS


def seed_year(year: int) -> None:
    """Put a year's federal holidays and moved days into the calendar, once. An administrator's days stay."""
    if CalendarYear.objects.filter(year=year).exists():
        return
    import holidays

    federal = holidays.country_holidays("RU", years=year, language="ru")
    days = [CalendarDay(day=day, note=name[:200]) for day, name in federal.items()]
    days += [CalendarDay(day=day, is_working=True) for day in federal.weekend_workdays if day.year == year]
    with change():
        if CalendarYear.objects.get_or_create(year=year)[1]:
            CalendarDay.objects.bulk_create(days, ignore_conflicts=True)


@change()
def set_year(actor: User, year: int, days: Sequence[CalendarDay], confirmed: bool) -> None:
    """Make these the year's special days. History gets a row for each day that differs."""
    require_role(actor, Role.ADMIN)
    if any(one.day.year != year for one in days) or len({one.day for one in days}) < len(days):
        raise ValidationError({"days": _("Give days of this year, each once.")})
    seed_year(year)
    stored = {one.day: one for one in CalendarDay.objects.filter(day__year=year)}
    for one in days:
        entry = stored.pop(one.day, one)
        if entry is one or (entry.is_working, entry.note) != (one.is_working, one.note):
            entry.is_working, entry.note = one.is_working, one.note
            save_entry(actor, entry)
    for entry in stored.values():
        delete_entry(actor, entry)
    whole = CalendarYear.objects.get(year=year)
    whole.confirmed = confirmed
    save_entry(actor, whole)


def seed_coming_years(progress: Progress = unwatched) -> None:
    """Run ahead of need, so that no registration waits for `holidays` to load."""
    this_year = timezone.localdate().year
    seed_year(this_year)
    seed_year(this_year + 1)


def next_year_is_missing() -> bool:
    return not CalendarYear.objects.filter(year=timezone.localdate().year + 1).exists()


class Calendar:
    """Reads each year once, when first asked about it."""

    def __init__(self) -> None:
        self._years: dict[int, dict[date, bool]] = {}

    @cached_property
    def _confirmed(self) -> dict[int, bool]:
        """By each year that has been seeded."""
        return dict(CalendarYear.objects.values_list("year", "confirmed"))

    def unconfirmed_years(self, first: date, last: date) -> list[int]:
        return [year for year in range(first.year, last.year + 1) if not self._confirmed.get(year)]

    def is_working(self, day: date) -> bool:
        if day.year not in self._years:
            if day.year not in self._confirmed:
                seed_year(day.year)
            self._years[day.year] = dict(
                CalendarDay.objects.filter(day__year=day.year).values_list("day", "is_working")
            )
        return self._years[day.year].get(day, day.weekday() < SATURDAY)

    def end(self, period: Period, start: date) -> date:
        """The period's last day, working or not."""
        skipped = DAY * period.first_day_counts
        if period.unit == Period.Unit.MONTHS:
            years, month = divmod(start.month - 1 + period.length, 12)
            year = start.year + years
            return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1])) - skipped
        day, left = start - skipped, period.length
        while left:
            day += DAY
            left -= period.unit == Period.Unit.DAYS or self.is_working(day)
        return day

    def moved(self, end: date, shift: str, start: date) -> date:
        """`end` taken off a day off, but never to before `start`."""
        while shift == Period.Shift.BACK and end > start and not self.is_working(end):
            end -= DAY
        while shift == Period.Shift.FORWARD and not self.is_working(end):
            end += DAY
        return end

    def due(self, period: Period, start: date) -> date:
        return self.moved(self.end(period, start), period.shift, start)
