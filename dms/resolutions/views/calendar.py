"""The production calendar, a year on a page. A click turns a working day into a day off, or back."""

from calendar import SATURDAY
from calendar import Calendar as MonthGrid
from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.people.models import User
from dms.people.permissions import current_user
from dms.resolutions.models import CalendarDay, CalendarYear
from dms.resolutions.workdays import is_known, seed_year, set_year


def _special_days(year: int) -> dict[date, CalendarDay]:
    return {one.day: one for one in CalendarDay.objects.filter(day__year=year)}


@change()
def _save(user: User, year: int, was_off: set[date], off: set[date], confirmed: bool) -> None:
    """Only the days that were clicked change, so that two admins do not undo each other."""
    days = _special_days(year)
    for day in was_off ^ off:
        days.pop(day, None)
        if (day in off) != (day.weekday() >= SATURDAY):
            days[day] = CalendarDay(day=day, is_working=day not in off)
    set_year(user, year, list(days.values()), confirmed)


def _months(year: int) -> list[tuple[date, list[dict[str, Any] | None]]]:
    special = _special_days(year)

    def cell(day: date) -> dict[str, Any]:
        stored = special.get(day)
        is_off = not stored.is_working if stored else day.weekday() >= SATURDAY
        return {"day": day, "is_off": is_off, "stored": stored}

    return [
        (
            date(year, month, 1),
            [cell(day) if day.month == month else None for day in MonthGrid().itermonthdates(year, month)],
        )
        for month in range(1, 13)
    ]


def calendar_year(request: HttpRequest) -> HttpResponse:
    year = forms.IntegerField().clean(request.GET.get("year", timezone.localdate().year))
    if not is_known(year):
        raise Http404
    seed_year(year)
    if request.method == "POST":
        was_off, off = (
            {forms.DateField().clean(day) for day in request.POST.getlist(name)} for name in ("was_off", "off")
        )
        _save(current_user(request), year, was_off, off, "confirmed" in request.POST)
        messages.success(request, _("The calendar is saved. Deadlines that were already set stay as they are."))
        return redirect(request.get_full_path())
    months = _months(year)
    context = {
        "year": CalendarYear.objects.get(year=year),
        "neighbours": [one for one in range(year - 1, year + 3) if is_known(one)],
        "months": months,
        "week": [date.fromisocalendar(year, 1, day) for day in range(1, 8)],
        "working": sum(not cell["is_off"] for _month, cells in months for cell in cells if cell),
    }
    return render(request, "resolutions/calendar.html", context)
