"""The card as a form: for registration, drafts and correction."""

import hashlib
from typing import Any

from django import forms
from django.db.models import DateField
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from dms.documents.card import CARD_FIELDS, Card, CardField, read_card, whole_card
from dms.documents.directories import nameable_entries
from dms.documents.models import Access, CustomField, Document, Journal, Link, Urgency
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.permissions import draft_journals
from dms.documents.visibility import kept_journals, known_correspondents
from dms.people.models import Correspondent, Party, Role, User
from dms.people.named import LONGEST_NAME
from dms.text.names import clean
from dms.web.forms import DayInput, MultiPicker, OrderedChoicesField, Picker

CUSTOM_PREFIX = "custom_"


def form_field(name: str, field: CardField, user: User) -> forms.Field:
    """The input that suits a field of the card."""
    options: dict[str, Any] = {"label": field.label, "required": False}
    if field.many:
        return OrderedChoicesField(
            nameable_entries(user, field.directory), widget=MultiPicker(field.directory), **options
        )
    if field.directory:
        return forms.ModelChoiceField(
            nameable_entries(user, field.directory), widget=Picker(field.directory), **options
        )
    column: Any = Document._meta.get_field(name)
    return column.formfield(widget=DayInput if isinstance(column, DateField) else None, **options)  # type: ignore[no-any-return]


class CardForm(forms.Form):
    """Has every field of `Card` that is meant for the form. Only those that need a special input are named here."""

    text = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 7, "autofocus": True, "placeholder": _("Type or paste the letter")}),
    )
    journal = forms.ModelChoiceField(Journal.objects.none(), empty_label=None)
    urgency = forms.ModelChoiceField(Urgency.objects.order_by("rank", "key"), required=False, empty_label="—")
    access = forms.ChoiceField(choices=Access, initial=Access.ORDINARY)

    new_correspondent = forms.CharField(required=False, max_length=LONGEST_NAME, widget=forms.HiddenInput)
    new_address = forms.CharField(label=_("Address of the new correspondent"), required=False, max_length=500)
    executors = OrderedChoicesField(
        Party.objects.all(),
        label=_("Executors"),
        required=False,
        widget=MultiPicker("executors"),
        help_text=_("The first one leads."),
    )
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # A digest of each field as the form first showed it, which tells what this editor changed.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, user: User, data: Any = None, document: Document | None = None, **options: Any) -> None:
        if data and data.get("new_correspondent"):
            # The picker holds a placeholder for a correspondent who is not stored yet.
            data = data.copy()
            data["correspondent"] = ""
        super().__init__(data, **options)
        self.user, self.document = user, document
        self.registered = document is not None and document.state != Document.State.DRAFT
        for name, field in CARD_FIELDS.items():
            if name in self.fields:
                self.fields[name].label = field.label
            elif field.form:
                self.fields[name] = form_field(name, field, user)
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
            current = whole_card(document.pk)
            card = read_card(current)
            stored: dict[str, Any] = {name: value for name, value in card.items() if name in self.fields}
            stored |= {name: card["custom"].get(label, "") for name, label in self.custom.items()}
            if "executors" in self.fields:
                stored["executors"] = current.chosen_executors
            seen = " ".join(_digest(name, value) for name, value in stored.items())
            self.initial = {**stored, "version": current.version, "seen": seen}

    def _fit_to_user(self) -> None:
        fields: dict[str, Any] = self.fields
        is_clerk = self.user.role == Role.CLERK
        journals = draft_journals(self.user).order_by("id") if self.document else kept_journals(self.user)
        if self.document and not self.registered and self.document.links.filter(type__in=Link.REPLIES).exists():
            journals = journals.filter(type=Journal.Type.OUTGOING)
        fields["journal"].queryset = journals
        if is_clerk:
            fields["correspondent"].widget.attrs |= {"data-new": "new_correspondent", "data-new-label": _("Add")}
        if self.registered:
            del fields["journal"]
        if self.registered or not is_clerk:
            del fields["executors"]

    def _edited(self) -> dict[str, Any]:
        seen = self.cleaned_data["seen"].split()
        return {name: value for name, value in self.cleaned_data.items() if _digest(name, value) not in seen}

    def card(self) -> Card:
        """What this editor changed; for a new card, everything."""
        edited = self._edited()
        card: Any = {name: value for name, value in edited.items() if name in CARD_FIELDS}
        card["custom"] = {label: edited[name] for name, label in self.custom.items() if name in edited}
        if edited["new_correspondent"]:
            journal = self.cleaned_data.get("journal") or (self.document and self.document.journal)
            card["correspondent"] = Correspondent(
                name=edited["new_correspondent"],
                address=edited["new_address"],
                is_citizen=bool(journal and journal.type == Journal.Type.APPEALS),
            )
        return card  # type: ignore[no-any-return]

    def is_stale(self) -> bool:
        return self.cleaned_data.get("version") not in (None, self.initial["version"])

    def laid_over_current_card(self) -> "CardForm":
        """The same form for the card as it now is, with this editor's changes kept."""
        data, edited = QueryDict(mutable=True), self._edited()
        data.update(self.data)
        for name, value in self.initial.items():
            if name in ("version", "seen") or name not in edited:
                data.setlist(name, _as_typed(value))
        return CardForm(self.user, data, self.document)

    def extra_fields(self) -> list[forms.BoundField]:
        rarely_needed = [name for name, field in CARD_FIELDS.items() if field.form == "more"]
        return [self[name] for name in (*rarely_needed, *self.custom)]

    def extras_in_use(self) -> bool:
        return any(field.value() or field.errors for field in self.extra_fields())


def _as_typed(value: Any) -> list[str]:
    values = value if isinstance(value, list) else ["" if value is None else value]
    return [clean(str(getattr(one, "pk", one))) for one in values]


def _digest(name: str, value: Any) -> str:
    return hashlib.blake2s(repr([name, _as_typed(value)]).encode(), digest_size=6).hexdigest()


class HintsForm(forms.Form):
    """The part of a card form, as typed so far, that the hints are drawn from."""

    correspondent = forms.ModelChoiceField(Correspondent.objects.none(), required=False)
    sender_number = forms.CharField(required=False)
    sender_date = forms.DateField(required=False)
    journal = forms.ModelChoiceField(Journal.objects.all(), required=False)
    editing = forms.IntegerField(required=False, min_value=1, max_value=2**62)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.fields["correspondent"].queryset = known_correspondents(user)  # type: ignore[attr-defined]
