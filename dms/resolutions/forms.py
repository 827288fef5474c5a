"""The forms only read input. Each field is named as the action's argument, so refusals land beside it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from dms.documents.models import Document, Urgency
from dms.people.models import Party
from dms.people.permissions import present_parties
from dms.resolutions.actions.assignments import MOST_ITEMS
from dms.resolutions.actions.extensions import MOST_DAYS
from dms.resolutions.deadlines import is_appeal
from dms.resolutions.models import LONGEST_NOTE
from dms.resolutions.permissions import complained_of, manager_logins
from dms.web.forms import DayInput, MultiPicker, OrderedChoicesField, Picker


def _note_field(label: StrOrPromise, *, required: bool = True, rows: int = 4) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "autofocus": required})
    return forms.CharField(label=label, required=required, max_length=LONGEST_NOTE, widget=widget)


def _date_field(label: StrOrPromise, help_text: StrOrPromise = "") -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=DayInput(), help_text=help_text)


class DocumentForm(forms.Form):
    """A form whose fields depend on the document. Those named in `appeal_fields` are only for appeals."""

    appeal_fields: tuple[str, ...] = ()

    def __init__(self, *args: Any, document: Document, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in () if is_appeal(document) else self.appeal_fields:
            del self.fields[name]


class ItemForm(DocumentForm):
    appeal_fields: tuple[str, ...] = ("forwarding",)

    executors = OrderedChoicesField(
        Party.objects.all(),
        label=_("Executors"),
        widget=MultiPicker("executors"),
        help_text=_("The first leads; the others are co-executors."),
    )
    text = _note_field(_("What to do"), required=False, rows=2)
    due_on = _date_field(_("Due"), _("Empty: by the rules."))
    urgency = forms.ModelChoiceField(
        Urgency.objects.order_by("rank"), label=_("Urgency"), required=False, empty_label="—"
    )
    co_due_on = _date_field(_("Co-executors due"), _("Empty: by the rules."))
    for_information = forms.BooleanField(label=_("For information: no deadline and no report"), required=False)
    forwarding = forms.BooleanField(label=_("Forward to the competent body"), required=False)
    route = OrderedChoicesField(
        Party.objects.all(),
        label=_("Then passed down to"),
        required=False,
        widget=MultiPicker("executors"),
        help_text=_("Each gets the task from the one before, beginning with the lead."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A picker hides its own control, where the browser could not point to a missing value.
        self.use_required_attribute = False


ItemFormSet = forms.formset_factory(ItemForm, extra=0, min_num=1, max_num=MOST_ITEMS, absolute_max=MOST_ITEMS)


class DraftForm(ItemForm):
    appeal_fields = ()
    urgency = co_due_on = forwarding = None  # type: ignore[assignment]

    def clean(self) -> dict[str, Any] | None:
        # The page hides these two once the box is ticked.
        if self.cleaned_data.get("for_information"):
            self.cleaned_data |= {"due_on": None, "route": []}
        return self.cleaned_data


class PrepareDraftForm(DraftForm):
    addressee = forms.ModelChoiceField(Party.objects.none(), label=_("Who is to approve it"), empty_label="—")

    def __init__(self, *args: Any, document: Document, **kwargs: Any) -> None:
        super().__init__(*args, document=document, **kwargs)
        managers = present_parties().filter(pk__in=manager_logins().values("party")).order_by("key")
        self.fields["addressee"].queryset = managers.exclude(pk__in=complained_of(document))  # type: ignore[attr-defined]


class ApproveDraftForm(DraftForm):
    seen = forms.IntegerField()


class ReportForm(DocumentForm):
    text = _note_field(_("What was done"), rows=6)
    executor = forms.ModelChoiceField(
        Party.objects.all(), label=_("Who did the work, if not you"), required=False, widget=Picker("employees")
    )


class ReasonForm(DocumentForm):
    reason = _note_field(_("Reason"))


class CommentForm(DocumentForm):
    comment = _note_field(_("Comment"))


class OptionalCommentForm(DocumentForm):
    comment = _note_field(_("Comment"), required=False)


class ExecutorForm(DocumentForm):
    use_required_attribute = False

    executor = forms.ModelChoiceField(
        Party.objects.all(),
        label=_("New executor"),
        widget=Picker("executors"),
        help_text=_("The deadline stays as it is."),
    )


class MoreTimeForm(DocumentForm):
    reason = _note_field(_("Reason"), rows=3)
    days = forms.IntegerField(label=_("By how many calendar days"), required=False, min_value=1, max_value=MOST_DAYS)
    new_due_on = _date_field(_("Or until"))


class ExtendDocumentForm(MoreTimeForm):
    def __init__(self, *args: Any, document: Document, **kwargs: Any) -> None:
        super().__init__(*args, document=document, **kwargs)
        if is_appeal(document):
            self.fields["reason"].help_text = _("Past the appeal's legal deadline, the citizen is told this reason.")


class GrantForm(DocumentForm):
    appeal_fields = ("notice_reason",)

    notice_reason = _note_field(_("Reason to tell the citizen"), required=False, rows=3)
    notice_reason.help_text = _("Needed if this passes the appeal's legal deadline, which can be extended only once.")


class ExtendTaskForm(GrantForm, MoreTimeForm):
    pass
