from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Access, Document
from dms.documents.visibility import known_correspondents
from dms.outgoing.actions.dispatch import MOST_RECIPIENTS
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import (
    ENVELOPE_SIZES,
    Sending,
    dispatches_of,
    email_obstacle,
    unserved_recipients,
    usual_address,
    usual_sending,
)
from dms.people.models import Correspondent, User
from dms.web.forms import ChoicesField, DayInput, IdsField, MultiPicker

Method = Dispatch.Method


def _day_field() -> forms.DateField:
    return forms.DateField(label=_("Date of dispatch"), widget=DayInput, initial=timezone.localdate, required=False)


class TrackingForm(forms.Form):
    tracking_number = forms.CharField(label=_("Tracking number"), max_length=60, required=False)


class CopyForm(TrackingForm):
    """One recipient on the dispatch page."""

    method = forms.ChoiceField(label=_("How it goes"), required=False)
    address = forms.CharField(label=_("Address"), max_length=500, required=False)
    on = _day_field()
    again = forms.BooleanField(label=_("E-mail it again, though the recipient may get two"), required=False)

    def __init__(self, letter: Document, recipient: Correspondent | None, stuck: Dispatch | None, data: Any) -> None:
        prefix, usual = f"to{recipient.pk if recipient else ''}", usual_sending(letter, recipient)
        barred = (
            Dispatch.BY_EMAIL if letter.access != Access.ORDINARY else [Method.EMAIL] * bool(email_obstacle(letter))
        )
        start = stuck if stuck and stuck.method not in barred else usual
        initial = {"method": start.method, "address": start.address}
        # A recipient who has just been added is not in what was posted.
        super().__init__(data if data and f"{prefix}-method" in data else None, prefix=prefix, initial=initial)
        self.recipient, self.stuck = recipient, stuck
        method: Any = self.fields["method"]
        method.choices = [*(one for one in Method.choices if one[0] not in barred), ("", _("Not now"))]
        for name, way in (("email", Method.EMAIL), ("postal", Method.POST)):
            method.widget.attrs[f"data-{name}"] = usual_address(letter, recipient, way)
        if not (stuck and stuck.state == Dispatch.State.UNKNOWN):
            del self.fields["again"]


class DispatchForm(forms.Form):
    also = ChoicesField(
        Correspondent.objects.none(),
        label=_("Copies also go to"),
        required=False,
        widget=MultiPicker("correspondents"),
    )

    def __init__(self, user: User, letter: Document, data: Any) -> None:
        super().__init__(data)
        self.fields["also"].queryset = known_correspondents(user)  # type: ignore[attr-defined]
        copies = dispatches_of(letter)
        stuck = {one.recipient: one for one in copies if one.state in Dispatch.STUCK}
        served = {one.recipient for one in copies} - stuck.keys()
        added = list(self.cleaned_data["also"][:MOST_RECIPIENTS]) if self.is_valid() else []
        recipients = dict.fromkeys([*unserved_recipients(letter), *stuck, *added])
        self.copies = [CopyForm(letter, one, stuck.get(one), data) for one in recipients if one not in served]

    def is_complete(self) -> bool:
        return self.is_valid() and all(one.is_valid() for one in self.copies)

    def sendings(self) -> Iterator[Sending]:
        return (Sending(one.recipient, **one.cleaned_data) for one in self.copies if one.cleaned_data["method"])


class MethodForm(forms.Form):
    method = forms.ChoiceField(
        label=_("How it goes"), choices=[("", _("The usual way, as shown")), *Method.choices], required=False
    )


class BulkDispatchForm(MethodForm):
    on = _day_field()


class RegisterForm(forms.Form):
    first = forms.DateField(label=_("From"), widget=DayInput)
    last = forms.DateField(label=_("Through"), widget=DayInput)
    method = forms.ChoiceField(label=_("How it went"), choices=[("", _("Any post")), *Method.choices], required=False)


class EnvelopesForm(forms.Form):
    ids = IdsField()
    size = forms.ChoiceField(choices=[(one, one) for one in ENVELOPE_SIZES], required=False)
