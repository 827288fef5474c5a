from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.people.admin import DirectoryAdmin, NamedAdmin
from dms.resolutions.models import CalendarDay, CalendarYear, TermRule
from dms.resolutions.workdays import seed_coming_years


@admin.register(TermRule)
class TermRuleAdmin(NamedAdmin):
    fields = ["name", "purpose", "length", "unit", "first_day_counts", "shift", "urgency", "kind", "journal"]
    list_display = ["name", "purpose", "span", "urgency", "kind", "journal"]
    list_select_related = ["urgency", "kind", "journal"]

    @admin.display(description=_("length"))
    def span(self, rule: TermRule) -> str:
        return rule.span


class CalendarAdmin(DirectoryAdmin):
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        seed_coming_years()
        return super().changelist_view(request, extra_context)


@admin.register(CalendarDay)
class CalendarDayAdmin(CalendarAdmin):
    list_display = ["day", "sort", "note"]
    date_hierarchy = "day"

    @admin.display(description=_("in the calendar"), ordering="is_working")
    def sort(self, day: CalendarDay) -> str:
        return gettext("Working day") if day.is_working else gettext("Day off")


@admin.register(CalendarYear)
class CalendarYearAdmin(CalendarAdmin):
    """Years add themselves as terms reach them; an administrator only confirms them."""

    list_display = ["year", "confirmed"]
    readonly_fields = ["year"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
