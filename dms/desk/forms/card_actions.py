"""The small forms that act on a card."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document, Journal, Link
from dms.documents.visibility import kept_journals, visible_to
from dms.people.models import Party, User
from dms.people.permissions import present_parties
from dms.text.names import one_line
from dms.web.forms import Picker


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"), max_length=2000, required=False, widget=forms.Textarea({"rows": 3, "autofocus": True})
    )


class OtherCardForm(forms.Form):
    """Finds a card by its number. Once valid, `target` is that card."""

    target = forms.CharField(label=_("Number of the other document"), max_length=100)
    year = forms.IntegerField(label=_("Its year"), required=False, min_value=1900, max_value=9999)
    journal = forms.ModelChoiceField(Journal.objects.order_by("id"), label=_("Its journal"), required=False)

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean(self) -> None:
        typed = self.cleaned_data
        if self.errors:
            return
        narrowing = {name: typed[name] for name in ("year", "journal") if typed[name]}
        found = list(visible_to(self.user).filter(number=one_line(typed["target"]), **narrowing)[:2])
        if len(found) == 1:
            typed["target"] = found[0]
        elif found:
            self.add_error("target", _("Several documents have this number. Give the year or the journal."))
        else:
            self.add_error("target", _("There is no document with this number."))


class LinkForm(OtherCardForm):
    type = forms.ChoiceField(
        label=_("This document is a"), choices=[(one.value, one.label) for one in Link.MADE_BY_HAND]
    )
    field_order = ["type"]


class GrantForm(forms.Form):
    party = forms.ModelChoiceField(Party.objects.none(), label=_("To whom"), widget=Picker("executors"))

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["party"].queryset = present_parties()  # type: ignore[attr-defined]


class ReregistrationForm(forms.Form):
    def __init__(self, user: User, document: Document, data: Any) -> None:
        super().__init__(data)
        journals = kept_journals(user).exclude(pk=document.journal_id)
        self.fields["journal"] = forms.ModelChoiceField(journals, label=_("The right journal"), empty_label="—")
