"""The card as a form: for registration, drafts and correction."""

import uuid
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from dms.documents.card import Card, read_card
from dms.documents.directory_api import known_correspondents
from dms.documents.models import Access, CustomField, Document, Journal, Kind, Rubric, Urgency
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.visibility import kept_journals
from dms.people.models import Party, Role, User
from dms.people.roles import present_parties
from dms.web.forms import DayInput, MultiPicker, OrderedChoicesField, Picker

CUSTOM_PREFIX = "custom_"


def pick_one(label: Any, entries: QuerySet[Any], directory: str) -> forms.ModelChoiceField[Any]:
    return forms.ModelChoiceField(entries, label=label, required=False, widget=Picker(directory))


def pick_many(label: Any, entries: QuerySet[Any], directory: str, **options: Any) -> OrderedChoicesField:
    return OrderedChoicesField(entries, label=label, required=False, widget=MultiPicker(directory), **options)


class CardForm(forms.Form):
    text = forms.CharField(
        label=_("Text of the document"),
        required=False,
        widget=forms.Textarea({"rows": 7, "autofocus": True, "placeholder": _("Type or paste the letter")}),
    )
    summary = forms.CharField(label=_("Summary"), required=False, max_length=LONGEST_SUMMARY)
    journal = forms.ModelChoiceField(Journal.objects.none(), label=_("Journal"), empty_label=None)
    correspondent = pick_one(_("Correspondent"), Party.objects.none(), "correspondents")
    new_correspondent = forms.CharField(required=False, max_length=500, widget=forms.HiddenInput)
    new_address = forms.CharField(label=_("Address of the new correspondent"), required=False, max_length=500)
    sender_number = forms.CharField(label=_("Sender's number"), required=False, max_length=100)
    sender_date = forms.DateField(label=_("Sender's date"), required=False, widget=DayInput)
    kind = pick_one(_("Kind"), Kind.objects.all(), "kinds")
    rubrics = pick_many(_("Rubrics"), Rubric.objects.all(), "rubrics")
    executors = pick_many(_("Executors"), Party.objects.none(), "executors", help_text=_("The first one leads."))
    urgency = forms.ModelChoiceField(Urgency.objects.order_by("rank", "key"), label=_("Urgency"), required=False)
    due_on = forms.DateField(label=_("Due"), required=False, widget=DayInput)
    access = forms.ChoiceField(label=_("Access"), choices=Access, initial=Access.ORDINARY)
    addressees = pick_many(_("Addressees"), Party.objects.all(), "executors")
    received_on = forms.DateField(label=_("Received on"), required=False, widget=DayInput)
    co_applicants = pick_many(_("Other applicants"), Party.objects.none(), "correspondents")
    subject = pick_one(_("Complaint about"), Party.objects.all(), "employees")
    # One key for each showing of the form, so that a double click registers once.
    key = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput, initial=lambda: uuid.uuid4().hex)
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    RARELY_NEEDED = ("addressees", "received_on", "co_applicants", "subject")

    def __init__(self, user: User, data: Any = None, document: Document | None = None, **options: Any) -> None:
        if data and data.get("new_correspondent"):
            # The picker holds a placeholder for a correspondent who is not stored yet.
            data = data.copy()
            data["correspondent"] = ""
        super().__init__(data, **options)
        self.registered = document is not None and document.state != Document.State.DRAFT
        fields: dict[str, Any] = self.fields
        is_clerk = user.role == Role.CLERK
        fields["journal"].queryset = kept_journals(user) if is_clerk else Journal.objects.filter(type="outgoing")
        fields["correspondent"].queryset = fields["co_applicants"].queryset = known_correspondents(user)
        fields["executors"].queryset = present_parties()
        if is_clerk:
            fields["correspondent"].widget.attrs |= {"data-new": "new_correspondent", "data-new-label": _("Add")}
        if self.registered:
            del fields["journal"]
        if self.registered or not is_clerk:
            del fields["executors"]

        custom_fields = CustomField.objects.order_by("id")
        self.custom = {
            f"{CUSTOM_PREFIX}{field.pk}": field.name for field in custom_fields if document or not field.filled_later
        }
        for name, label in self.custom.items():
            fields[name] = forms.CharField(label=label, required=False, max_length=LONGEST_SUMMARY)
        if document:
            card = read_card(document)
            custom = {name: card["custom"].get(label, "") for name, label in self.custom.items()}
            self.initial = {**card, **custom, "version": document.version, **self.initial}

    def card(self) -> Card:
        card: Any = {name: value for name, value in self.cleaned_data.items() if name in Card.__annotations__}
        card["custom"] = {label: self.cleaned_data.get(name, "") for name, label in self.custom.items()}
        return card  # type: ignore[no-any-return]

    def extra_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.RARELY_NEEDED, *self.custom)]

    def extras_in_use(self) -> bool:
        return any(field.value() or field.errors for field in self.extra_fields())
