"""The forms only read input. Each field is named as the change function's argument, so refusals land beside it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from dms.documents.models import Document, Urgency
from dms.people.models import Party
from dms.resolutions.actions.assignments import MOST_ITEMS
from dms.resolutions.actions.extensions import MOST_DAYS
from dms.resolutions.models import LONGEST_NOTE
from dms.resolutions.terms import is_appeal
from dms.web.forms import DayInput, MultiPicker, OrderedChoicesField, Picker


def _words(label: StrOrPromise, *, required: bool = True, rows: int = 4) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "autofocus": required})
    return forms.CharField(label=label, required=required, max_length=LONGEST_NOTE, widget=widget)


def _day(label: StrOrPromise, help_text: StrOrPromise = "") -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=DayInput(), help_text=help_text)


class ItemForm(forms.Form):
    executors = OrderedChoicesField(
        Party.objects.all(),
        label=_("Executors"),
        widget=MultiPicker("executors"),
        help_text=_("The first leads; the others are co-executors."),
    )
    text = _words(_("What to do"), required=False, rows=2)
    due_on = _day(_("Due"), _("Empty: by the rules."))
    urgency = forms.ModelChoiceField(
        Urgency.objects.order_by("rank"), label=_("Urgency"), required=False, empty_label="—"
    )
    co_due_on = _day(_("Co-executors due"), _("Empty: by the rules."))
    for_information = forms.BooleanField(label=_("For information: no term and no report"), required=False)
    forwarding = forms.BooleanField(label=_("Forward to the competent body"), required=False)
    route = OrderedChoicesField(
        Party.objects.all(),
        label=_("Then passed down to"),
        required=False,
        widget=MultiPicker("executors"),
        help_text=_("Each gets the task from the one before, beginning with the lead."),
    )

    def __init__(self, *args: Any, document: Document, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A picker hides its own control, where the browser could not point to a missing value.
        self.use_required_attribute = False
        if not is_appeal(document):
            del self.fields["forwarding"]


ItemFormSet = forms.formset_factory(ItemForm, extra=0, min_num=1, max_num=MOST_ITEMS, absolute_max=MOST_ITEMS)


class ReportForm(forms.Form):
    text = _words(_("What was done"), rows=6)
    executor = forms.ModelChoiceField(
        Party.objects.all(), label=_("Who did the work, if not you"), required=False, widget=Picker("employees")
    )


class ReasonForm(forms.Form):
    reason = _words(_("Reason"))


class CommentForm(forms.Form):
    comment = _words(_("Comment"))


class RemarkForm(forms.Form):
    comment = _words(_("Comment"), required=False)


class ExecutorForm(forms.Form):
    use_required_attribute = False

    executor = forms.ModelChoiceField(
        Party.objects.all(),
        label=_("New executor"),
        widget=Picker("executors"),
        help_text=_("The term stays as it is."),
    )


class MoreTimeForm(forms.Form):
    reason = _words(_("Reason"), rows=3)
    days = forms.IntegerField(label=_("By how many calendar days"), required=False, min_value=1, max_value=MOST_DAYS)
    new_due_on = _day(_("Or until"))
