from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.people.directory_admin import DirectoryAdmin, NamedAdmin
from dms.resolutions.models import CalendarDay, CalendarYear, TermRule
from dms.resolutions.views.calendar import calendar_year


@admin.register(TermRule)
class TermRuleAdmin(NamedAdmin):
    icon = "hourglass"
    description = _("How long each kind of work may take, and what a day off does to a deadline.")
    fields = ["name", "purpose", "length", "unit", "first_day_counts", "shift", "urgency", "kind", "journal"]
    list_display = ["name", "purpose", "span", "urgency", "kind", "journal"]
    list_select_related = ["urgency", "kind", "journal"]

    @admin.display(description=_("length"))
    def span(self, rule: TermRule) -> str:
        return rule.span


@admin.register(CalendarDay)
class CalendarDayAdmin(DirectoryAdmin):
    """Reached from the year, for a day's note."""

    list_display = ["day", "sort", "note"]
    ordering = ["-day"]

    @admin.display(description=_("in the calendar"))
    def sort(self, day: CalendarDay) -> str:
        return gettext("Working day") if day.is_working else gettext("Day off")


@admin.register(CalendarYear)
class CalendarYearAdmin(DirectoryAdmin):
    icon = "calendar-days"
    description = _("Holidays and moved days, by which deadlines are counted.")

    def get_urls(self) -> list[URLPattern]:
        """Years add themselves as terms reach them, so there is only the page of a year."""
        return [route for route in super().get_urls() if str(route.name).endswith("_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return calendar_year(request)
