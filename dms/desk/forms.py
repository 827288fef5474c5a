"""The card as a form: for registration, drafts and correction."""

import hashlib
import json
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from dms.documents.card import Card, read_card, whole_card
from dms.documents.models import Access, CustomField, Document, Journal, Kind, Rubric, Urgency
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.visibility import kept_journals, known_correspondents
from dms.people.models import Correspondent, Party, Role, User
from dms.people.permissions import present_parties
from dms.text.names import clean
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
    correspondent = pick_one(_("Correspondent"), Correspondent.objects.none(), "correspondents")
    new_correspondent = forms.CharField(required=False, max_length=500, widget=forms.HiddenInput)
    new_address = forms.CharField(label=_("Address of the new correspondent"), required=False, max_length=500)
    sender_number = forms.CharField(label=_("Sender's number"), required=False, max_length=100)
    sender_date = forms.DateField(label=_("Sender's date"), required=False, widget=DayInput)
    kind = pick_one(_("Kind"), Kind.objects.all(), "kinds")
    rubrics = pick_many(_("Rubrics"), Rubric.objects.all(), "rubrics")
    executors = pick_many(_("Executors"), Party.objects.none(), "executors", help_text=_("The first one leads."))
    urgency = forms.ModelChoiceField(
        Urgency.objects.order_by("rank", "key"), label=_("Urgency"), required=False, empty_label="—"
    )
    due_on = forms.DateField(label=_("Due"), required=False, widget=DayInput)
    access = forms.ChoiceField(label=_("Access"), choices=Access, initial=Access.ORDINARY)
    addressees = pick_many(_("Addressees"), Party.objects.all(), "executors")
    received_on = forms.DateField(label=_("Received on"), required=False, widget=DayInput)
    co_applicants = pick_many(_("Other applicants"), Correspondent.objects.none(), "correspondents")
    subject = pick_one(_("Complaint about"), Party.objects.all(), "employees")
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # A digest of each field as the form first showed it, which tells what this editor changed.
    seen = forms.JSONField(required=False, widget=forms.HiddenInput)

    RARELY_NEEDED = ("addressees", "received_on", "co_applicants", "subject")

    def __init__(self, user: User, data: Any = None, document: Document | None = None, **options: Any) -> None:
        if data and data.get("new_correspondent"):
            # The picker holds a placeholder for a correspondent who is not stored yet.
            data = data.copy()
            data["correspondent"] = ""
        super().__init__(data, **options)
        self.user, self.document = user, document
        self.registered = document is not None and document.state != Document.State.DRAFT
        self._fit_to_user()

        custom_fields = CustomField.objects.order_by("id")
        self.custom = {
            f"{CUSTOM_PREFIX}{field.pk}": field.name for field in custom_fields if document or not field.filled_later
        }
        for name, label in self.custom.items():
            one_line = forms.Textarea({"rows": 1})
            self.fields[name] = forms.CharField(
                label=label, required=False, max_length=LONGEST_SUMMARY, widget=one_line
            )
        if document:
            current = whole_card(Document.objects.all(), document.pk)
            card = read_card(current)
            stored = {name: value for name, value in card.items() if name in self.fields}
            stored |= {name: card["custom"].get(label, "") for name, label in self.custom.items()}
            seen = {name: _digest(value) for name, value in stored.items()}
            self.initial = {**stored, "version": current.version, "seen": seen}

    def _fit_to_user(self) -> None:
        fields: dict[str, Any] = self.fields
        is_clerk = self.user.role == Role.CLERK
        outgoing = Journal.objects.filter(type=Journal.Type.OUTGOING)
        fields["journal"].queryset = kept_journals(self.user) if is_clerk else outgoing
        fields["correspondent"].queryset = fields["co_applicants"].queryset = known_correspondents(self.user)
        fields["executors"].queryset = present_parties()
        if is_clerk:
            fields["correspondent"].widget.attrs |= {"data-new": "new_correspondent", "data-new-label": _("Add")}
        if self.registered:
            del fields["journal"]
        if self.registered or not is_clerk:
            del fields["executors"]

    def _edited(self) -> dict[str, Any]:
        typed = self.cleaned_data
        seen = typed["seen"] if isinstance(typed["seen"], dict) else {}
        on_card = (name for name in typed if name in Card.__annotations__ or name in self.custom)
        return {name: typed[name] for name in on_card if seen.get(name) != _digest(typed[name])}

    def card(self) -> Card:
        """What this editor changed; for a new card, everything."""
        card: Any = self._edited()
        card["custom"] = {label: card.pop(name) for name, label in self.custom.items() if name in card}
        return card  # type: ignore[no-any-return]

    def is_stale(self) -> bool:
        return self.cleaned_data.get("version") not in (None, self.initial["version"])

    def laid_over_current_card(self) -> "CardForm":
        """The same form for the card as it now is, with this editor's changes kept."""
        data, edited = QueryDict(mutable=True), self._edited()
        data.update(self.data)
        for name, value in self.initial.items():
            if name not in edited:
                data.setlist(name, [json.dumps(value)] if name == "seen" else _as_typed(value))
        return CardForm(self.user, data, self.document)

    def extra_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.RARELY_NEEDED, *self.custom)]

    def extras_in_use(self) -> bool:
        return any(field.value() or field.errors for field in self.extra_fields())


def _as_typed(value: Any) -> list[str]:
    values = value if isinstance(value, list) else ["" if value is None else value]
    return [clean(str(getattr(one, "pk", one))) for one in values]


def _digest(value: Any) -> str:
    return hashlib.blake2s(repr(_as_typed(value)).encode(), digest_size=6).hexdigest()


class SenderForm(forms.Form):
    correspondent = forms.ModelChoiceField(Correspondent.objects.all(), required=False)
    sender_number = forms.CharField(required=False)
    sender_date = forms.DateField(required=False)
    editing = forms.IntegerField(required=False, min_value=1, max_value=2**62)
