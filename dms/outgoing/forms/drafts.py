"""The author's form. The rest of a draft's card is on the clerk's form."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dms.desk.forms.card import form_field
from dms.documents.card import CARD_FIELDS, Card, read_card, whole_card
from dms.documents.models import Access, Document, Journal
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.people.models import Correspondent, User
from dms.people.named import LONGEST_NAME
from dms.web.forms import LONGEST_ID


def precedent_field(*, required: bool) -> forms.IntegerField:
    """The id of an earlier reply, sent by the button that takes it."""
    return forms.IntegerField(required=required, min_value=1, max_value=10**LONGEST_ID)


class DraftForm(forms.Form):
    summary = forms.CharField(label=_("Heading"), required=False, max_length=LONGEST_SUMMARY)
    text = forms.CharField(label=_("Text"), required=False, widget=forms.Textarea({"rows": 12}))
    access = forms.ChoiceField(label=_("Access"), choices=Access, initial=Access.ORDINARY)
    new_correspondent = forms.CharField(required=False, max_length=LONGEST_NAME, widget=forms.HiddenInput)
    new_address = forms.CharField(label=_("Address of the new recipient"), required=False, max_length=500)
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    precedent = precedent_field(required=False)

    def __init__(self, user: User, data: Any, journal: Journal, draft: Document | None = None, **initial: Any) -> None:
        if data and data.get("new_correspondent"):
            # The picker holds a placeholder for a correspondent who is not stored yet.
            data = data.copy()
            data["correspondent"] = ""
        if draft:
            initial = {**read_card(whole_card(draft.pk)), "version": draft.version}
        super().__init__(data, initial=initial)
        self.goes_out = journal.type == Journal.Type.OUTGOING
        recipient = "correspondent" if self.goes_out else "addressees"
        for name in ("kind", recipient):
            self.fields[name] = form_field(name, CARD_FIELDS[name], user)
        self.fields[recipient].label = _("To")
        if self.goes_out:
            self.fields[recipient].widget.attrs |= {"data-new": "new_correspondent", "data-new-label": _("Add")}

    def accept_version(self, version: int | None) -> None:
        """Once told of someone else's change, the author may save over it: it stays among the revisions."""
        data: Any = self.data
        self.data = data = data.copy()
        data["version"] = version

    def card(self) -> Card:
        typed = self.cleaned_data
        card: Any = {name: value for name, value in typed.items() if name in CARD_FIELDS}
        if self.goes_out and typed["new_correspondent"]:
            card["correspondent"] = Correspondent(name=typed["new_correspondent"], address=typed["new_address"])
        return card  # type: ignore[no-any-return]
