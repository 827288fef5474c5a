from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.actions.addressing import can_be_default
from dms.documents.actions.numbering import check_next_count, raise_counter
from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.numbers import last_count, next_number, next_numbers
from dms.documents.visibility import known_correspondents
from dms.people.directory_admin import EntryForm, NamedAdmin
from dms.people.models import Correspondent, Party
from dms.people.permissions import current_user
from dms.web.tables import Column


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

    def clean_default_addressee(self) -> Party | None:
        party: Party | None = self.cleaned_data["default_addressee"]
        if party and self.cleaned_data.get("type") == Journal.Type.OUTGOING:
            raise forms.ValidationError(_("Outgoing letters do not wait for a resolution."))
        if party and "default_addressee" in self.changed_data and not can_be_default(party):
            raise forms.ValidationError(_("Choose an employee who has a manager's login."))
        return party


@admin.register(Journal)
class JournalAdmin(NamedAdmin):
    icon = "book-open"
    description = _("Number patterns, next numbers, and who keeps each journal.")
    list_display = ["name", "type", "pattern", "default_addressee"]
    list_select_related = ["default_addressee"]
    pickers = {"default_addressee": "employees"}
    form = JournalForm
    fields = ["name", "type", "pattern", "next_number", "next_count", "default_addressee", "keepers"]
    readonly_fields = ["next_number"]

    def get_columns(self) -> list[Column]:
        numbers = next_numbers(list(Journal.objects.all()), timezone.localdate().year)
        return [*super().get_columns(), Column("next_number", capfirst(gettext("next number")), numbers.get)]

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
    icon = "siren"
    description = _("The marks of urgency, from the lowest to the highest.")
    list_display = ["name", "rank"]


@admin.register(Rubric)
class RubricAdmin(NamedAdmin):
    icon = "tags"
    description = _("The subjects that documents are filed under.")
    list_display = ["name", "code", "parent", "responsible", "retired"]
    list_select_related = ["parent", "responsible"]
    search_fields = ["key", "code"]


@admin.register(CustomField)
class CustomFieldAdmin(NamedAdmin):
    icon = "text-cursor-input"
    description = _("The office's own fields on the card.")
    list_display = ["name", "filled_later"]


@admin.register(Correspondent)
class CorrespondentAdmin(NamedAdmin):
    icon = "contact"
    description = _("The organisations and citizens that the office writes to and hears from.")
    list_display = ["name", "is_citizen", "address", "email"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Correspondent]:
        return known_correspondents(current_user(request))


@admin.register(Kind)
class KindAdmin(NamedAdmin):
    icon = "files"
    description = _("Letters, orders, complaints and the like.")
    list_display = ["name", "genre_name"]

    @admin.display(description=_("counts as"))
    def genre_name(self, kind: Kind) -> str:
        return str(kind.counts_as.label) if kind.gives_orders else ""
