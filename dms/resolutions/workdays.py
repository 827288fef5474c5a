"""The production calendar, and counting a period by it."""

from calendar import SATURDAY, monthrange
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.validation import EARLIEST_YEAR
from dms.history.actions import Action
from dms.history.models import Event
from dms.jobs.kinds import Progress, unwatched
from dms.people.actions.directories import ENTRY_DELETED, ENTRY_SAVED, delete_entry, save_entry
from dms.people.models import Role, User, operator
from dms.people.permissions import require_role
from dms.resolutions.models import CalendarDay, CalendarYear, Period

UPDATED = Action("calendar.updated", gettext_lazy("Federal holidays updated"))

DAY = timedelta(days=1)
FURTHEST_YEARS = 30


def is_known(year: int) -> bool:
    return EARLIEST_YEAR <= year <= timezone.localdate().year + FURTHEST_YEARS


@cache
def holidays_version() -> str:
    return version("holidays")


def federal_days(year: int) -> list[CalendarDay]:
    """The year's holidays and moved days: by the decree if `holidays` knows it, or else by the Labour Code."""
    import holidays

    russia: Any = holidays.country_holidays("RU")
    decreed = year <= max(russia.special_public_holidays)
    federal = holidays.country_holidays("RU", years=year, language="ru", observed=decreed)
    days_off = dict(sorted(federal.items()))
    # Article 112: a holiday on a weekend frees the next working day. Only a decree moves those of January.
    for day, name in list(days_off.items()):
        if not decreed and day.weekday() >= SATURDAY and day.month > 1:
            while day in days_off or day.weekday() >= SATURDAY:
                day += DAY
            days_off[day] = f"{name} (выходной)"
    days = [CalendarDay(day=day, note=name[:200]) for day, name in days_off.items()]
    return days + [CalendarDay(day=day, is_working=True) for day in federal.weekend_workdays if day.year == year]


def _edited_days() -> set[date]:
    """The days that an administrator has added, changed, moved or deleted."""
    edits = Event.objects.filter(
        action__in=[ENTRY_SAVED.code, ENTRY_DELETED.code], details__directory=CalendarDay._meta.label_lower
    )
    days = set()
    for details in edits.values_list("details", flat=True):
        days.add(date(*map(int, reversed(details["note"].split(".")))))
        days.update(date.fromisoformat(day) for day in details.get("changes", {}).get("day", ()) if day)
    return days


def _up_to_date_years() -> QuerySet[CalendarYear]:
    return CalendarYear.objects.filter(Q(confirmed=True) | Q(holidays_version=holidays_version()))


def seed_year(year: int) -> None:
    """Put the federal days into a new year, or into an unconfirmed one after `holidays` was upgraded.

    What an administrator did to a day stays.
    """
    if _up_to_date_years().filter(year=year).exists():
        return
    federal = federal_days(year)
    with change():
        if _up_to_date_years().filter(year=year).exists():
            return
        edited, stored = _edited_days(), CalendarDay.objects.filter(day__year=year)
        before = set(stored.values_list("day", "is_working"))
        _year, is_new = CalendarYear.objects.update_or_create({"holidays_version": holidays_version()}, year=year)
        if not is_new:
            stored.exclude(day__in=edited).delete()
        CalendarDay.objects.bulk_create([one for one in federal if one.day not in edited], ignore_conflicts=True)
        if before and (changed := before ^ set(stored.values_list("day", "is_working"))):
            UPDATED.record(operator(), note=", ".join(f"{day:%d.%m.%Y}" for day in sorted(dict(changed))))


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


def years_to_seed() -> set[int]:
    this_year = timezone.localdate().year
    wanted = {this_year, this_year + 1, *CalendarYear.objects.values_list("year", flat=True)}
    return wanted - set(_up_to_date_years().values_list("year", flat=True))


def seed_coming_years(progress: Progress = unwatched) -> None:
    """Run ahead of need, so that no registration waits for `holidays` to load."""
    for year in sorted(years_to_seed()):
        seed_year(year)


class Calendar:
    """Reads each year once, when first asked about it."""

    def __init__(self) -> None:
        self._years: dict[int, dict[date, bool]] = {}

    @cached_property
    def _confirmed(self) -> dict[int, bool]:
        """By each year that needs no seeding."""
        return dict(_up_to_date_years().values_list("year", "confirmed"))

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
        """`end` taken off a day off. Where going back would leave no working day after `start`, it goes forward."""
        if shift == Period.Shift.NONE or self.is_working(end):
            return end
        if shift == Period.Shift.BACK:
            for days in range(1, (end - start).days):
                if self.is_working(end - DAY * days):
                    return end - DAY * days
        while not self.is_working(end):
            end += DAY
        return end

    def due(self, period: Period, start: date) -> date:
        return self.moved(self.end(period, start), period.shift, start)
