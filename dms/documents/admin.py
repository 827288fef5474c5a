from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.documents.actions.numbering import check_next_count, raise_counter
from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.numbers import last_count, next_number
from dms.documents.visibility import known_correspondents
from dms.people.admin import NamedAdmin
from dms.people.directory_admin import EntryForm
from dms.people.models import Correspondent
from dms.people.permissions import current_user


class JournalForm(EntryForm):
    next_count = forms.IntegerField(
        label=_("Raise the counter to"),
        required=False,
        help_text=_("The {n} of the next document this year, if numbers have also been given outside Dyak."),
    )

    def clean_next_count(self) -> int | None:
        if (count := self.cleaned_data["next_count"]) is not None:
            check_next_count(self.instance, count)
        return count  # type: ignore[no-any-return]


@admin.register(Journal)
class JournalAdmin(NamedAdmin):
    list_display = ["name", "type", "pattern", "next_number"]
    autocomplete_fields = ["keepers"]
    form = JournalForm
    fields = ["name", "type", "pattern", "next_number", "next_count", "keepers"]
    readonly_fields = ["next_number"]

    @admin.display(description=_("next number"))
    def next_number(self, journal: Journal) -> str:
        return next_number(journal, timezone.localdate().year) if journal.pk else "—"

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        # A new pattern may have taken the counter further still.
        if (count := form.cleaned_data["next_count"] or 0) > last_count(obj, timezone.localdate().year):
            raise_counter(current_user(request), obj, count)


@admin.register(Urgency)
class UrgencyAdmin(NamedAdmin):
    list_display = ["name", "rank"]


@admin.register(Rubric)
class RubricAdmin(NamedAdmin):
    list_display = ["name", "code", "parent", "responsible", "retired"]
    list_filter = ["retired"]
    list_select_related = ["parent", "responsible"]
    search_fields = ["key", "code"]
    autocomplete_fields = ["parent", "responsible", "maps_to"]


@admin.register(CustomField)
class CustomFieldAdmin(NamedAdmin):
    list_display = ["name", "filled_later"]


@admin.register(Correspondent)
class CorrespondentAdmin(NamedAdmin):
    list_display = ["name", "is_citizen", "address", "email"]
    list_filter = ["is_citizen"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Correspondent]:
        return known_correspondents(current_user(request))


admin.site.register(Kind, NamedAdmin)
