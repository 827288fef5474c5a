from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.desk.forms.card import CardForm
from dms.desk.forms.card_actions import OtherCardForm
from dms.documents.card import Card
from dms.inbox.actions.regrouping import Letter, Page
from dms.inbox.filling import EXPECTED, OFFER_OF, incoming_journal, offered_card, suggested
from dms.inbox.models import LONGEST_REASON, Item
from dms.inbox.permissions import RECEIVING
from dms.inbox.selectors import answered_letter, likely_duplicates
from dms.people.models import User
from dms.web.forms import IdsField

# Known rather than read from the letter.
FACTS = ("received_on", "delivery", "text")
BESIDE_THE_LETTER = ("received_on", "delivery", "sheets", "sender_signer", "sender_email", "sender_phone")


@dataclass
class MarkedField:
    field: forms.BoundField
    # "sure" or "unsure" of what Dyak filled in, "missing" where it expected to, and otherwise empty.
    mark: str
    # The name of the box on the page that it was read from.
    spot: str = ""


class ItemForm(CardForm):
    """The card form, filled with an item's offers and sure suggestions."""

    answers = forms.BooleanField(required=False)
    not_duplicate = IdsField(required=False)

    def __init__(self, user: User, item: Item, data: Any) -> None:
        super().__init__(user, data)
        self.item, self.offered, self.suggested = item, offered_card(user, item), suggested(user, item)
        self.answered = answered_letter(user, item)
        journal: Any = self.fields["journal"]
        journal.queryset = journal.queryset.filter(type__in=RECEIVING)
        self.initial = {**self.offered, **self.suggested, "journal": incoming_journal(user), "answers": True}
        self.initial["kind"] = next(iter(self.suggested.get("kind", ())), None)
        if self.initial["journal"] is None:
            journal.empty_label = "—"
        if (sender := self.offered.get("correspondent")) and sender.pk is None:
            self.initial |= {"correspondent": None, "new_correspondent": sender.name, "new_address": sender.address}
        self.fields["summary"].widget = forms.Textarea({"rows": 2, "maxlength": self.fields["summary"].max_length})  # type: ignore[attr-defined]
        self.fields["sender_email"].label, self.fields["sender_phone"].label = _("E-mail"), _("Phone")
        self.fields["executors"].help_text = ""
        self.fields["text"].widget = forms.Textarea({"rows": 5})

    def card(self) -> Card:
        card = super().card()
        sender, offered = card.get("correspondent"), self.offered.get("correspondent")
        if sender and sender.pk is None and offered and offered.name == sender.name:
            sender.inn, sender.email, sender.phone = offered.inn, offered.email, offered.phone
        return card

    @cached_property
    def duplicates(self) -> list[Any]:
        typed: Any = self.cleaned_data if self.is_bound else self.offered
        return likely_duplicates(self.user, self.item, typed)

    def marked(self) -> dict[str, MarkedField]:
        return {name: self._marked(self[name]) for name in self.fields}

    def _marked(self, field: forms.BoundField) -> MarkedField:
        name, offer_name = field.name, OFFER_OF.get(field.name, field.name)
        if self.item.state == Item.State.WAITING and not self.item.offers:
            return MarkedField(field, "")
        changed = {name, "new_correspondent" if name == "correspondent" else name}
        if self.is_bound and changed & set(self.changed_data):
            return MarkedField(field, "")
        if name in self.suggested:
            return MarkedField(field, "sure" if self.suggested[name] else "missing")
        if name in self.offered and name not in FACTS:
            offer = self.item.offers.get(offer_name) or {"sure": True}
            return MarkedField(field, "sure" if offer.get("sure") else "unsure", offer_name if offer.get("box") else "")
        return MarkedField(field, "missing" if name in EXPECTED else "")

    def extra_fields(self) -> list[forms.BoundField]:
        return [self["text"], *(field for field in super().extra_fields() if field.name not in BESIDE_THE_LETTER)]

    def extras_in_use(self) -> bool:
        return any(field.errors or (field.value() and field.name != "text") for field in self.extra_fields())


class AttachForm(OtherCardForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["target"].label = gettext("Number of the card")
        self.fields["target"].widget.attrs["autofocus"] = True


class RejectForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"), max_length=LONGEST_REASON, widget=forms.TextInput({"autofocus": True, "list": "reasons"})
    )


class RegroupForm(forms.Form):
    """For each page, whether a new letter begins at it and whether it is left out."""

    def __init__(self, pages: list[Page], data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.pages = pages
        for name in ("cuts", "dropped"):
            self.fields[name] = forms.MultipleChoiceField(choices=[(one.key, "") for one in pages], required=False)

    def letters(self) -> list[Letter]:
        cuts, dropped = set(self.cleaned_data["cuts"]), set(self.cleaned_data["dropped"])
        letters: list[list[Page]] = [[]]
        for page in self.pages:
            if page.key in cuts:
                letters.append([])
            if page.key not in dropped:
                letters[-1].append(page)
        return [letter for letter in letters if letter]
