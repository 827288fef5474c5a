"""The forms that act on one appeal."""

from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.appeals.permissions import reception_journals, usable_grounds
from dms.appeals.selectors import bodies_named, nameable_bodies, open_questions
from dms.documents.directories import DIRECTORIES
from dms.documents.models import Access, Document, Result, Rubric
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.files.selectors import files_of
from dms.people.models import Correspondent, User
from dms.people.named import LONGEST_NAME
from dms.text.names import fold
from dms.web.forms import DayInput, MultiPicker, OrderedChoicesField, Picker

# The results of a reply on the merits.
REPLIED = [(one.value, one.label) for one in (Result.EXPLAINED, Result.SUPPORTED, Result.ACTED_ON, Result.DECLINED)]


def _text(label: Any, rows: int = 3, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_SUMMARY, widget=forms.Textarea({"rows": rows}), **options)


def _correspondent(entries: Any, label: Any, **options: Any) -> "forms.ModelChoiceField[Any]":
    return forms.ModelChoiceField(entries, label=label, required=False, widget=Picker("correspondents"), **options)


def _new_name(label: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=LONGEST_NAME, required=False)


def _typed_body(user: User, name: str) -> Correspondent | None:
    found = bodies_named(user, name) if fold(name) else []
    if len(found) > 1:
        raise forms.ValidationError(gettext("Several entries have this name. Choose one from the list."))
    return next(iter(found), None)


class QuestionsForm(forms.Form):
    """Asks which questions are meant only when there is a choice."""

    def __init__(self, appeal: Document, data: Any) -> None:
        super().__init__(data)
        questions = [filing.rubric_id for filing in open_questions(appeal)]
        if len(questions) > 1 or (data and "rubrics" in data):
            self.fields["rubrics"] = OrderedChoicesField(
                Rubric.objects.filter(pk__in=questions).order_by("key"),
                label=_("Questions"),
                widget=forms.CheckboxSelectMultiple,
                initial=questions,
                help_text=_("The others keep their deadline and tasks."),
            )
            self.order_fields(["rubrics"])


class ForwardingForm(QuestionsForm):
    def __init__(self, user: User, appeal: Document, data: Any) -> None:
        super().__init__(appeal, data)
        self.user, picker = user, MultiPicker("correspondents")
        self.fields["to"] = OrderedChoicesField(
            nameable_bodies(user), label=_("Competent bodies"), required=False, widget=picker
        )
        self.fields["other"] = _new_name(_("A body that is not in the list"))

    def clean_other(self) -> Correspondent | None:
        return _typed_body(self.user, self.cleaned_data["other"])

    def clean(self) -> None:
        if other := self.cleaned_data.pop("other", None):
            self.cleaned_data["to"] = [*self.cleaned_data.get("to", []), other]


class NoReplyForm(QuestionsForm):
    def __init__(self, user: User, appeal: Document, data: Any) -> None:
        super().__init__(appeal, data)
        self.fields["ground"] = forms.ModelChoiceField(
            usable_grounds(user), label=_("Legal ground"), widget=forms.RadioSelect
        )
        self.fields["note"] = _text(_("Note for the office"), required=False)


class SourceForm(forms.Form):
    def __init__(self, user: User, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.user, bodies = user, nameable_bodies(user)
        self.fields.update(
            forwarder=_correspondent(bodies, _("Forwarded to us by")),
            other=_new_name(_("A body that is not in the list")),
            forwarder_number=forms.CharField(label=_("Number of the cover letter"), max_length=100, required=False),
            forwarder_date=forms.DateField(label=_("Date of the cover letter"), required=False, widget=DayInput),
            report_expected=forms.BooleanField(label=_("The forwarder expects a report"), required=False),
            complained_of=_correspondent(
                bodies, _("Body complained of"), help_text=_("The appeal will never be forwarded there.")
            ),
        )

    def clean_other(self) -> Correspondent | None:
        return _typed_body(self.user, self.cleaned_data["other"])

    def clean(self) -> None:
        if other := self.cleaned_data.pop("other", None):
            if self.cleaned_data.get("forwarder") not in (None, other):
                raise forms.ValidationError({"other": gettext("Either choose from the list or type a new name.")})
            self.cleaned_data["forwarder"] = other


class ResultsForm(forms.Form):
    """A result for each question that is the office's to answer. As a reply is sent, each must have one."""

    def __init__(self, appeal: Document, data: Any, *, sending: bool = False) -> None:
        super().__init__(data, prefix=f"appeal{appeal.pk}" if sending else None, use_required_attribute=False)
        self.appeal, self.rubrics = appeal, {}
        for filing in open_questions(appeal):
            name = f"rubric_{filing.rubric_id}"
            self.rubrics[name] = filing.rubric
            self.fields[name] = forms.ChoiceField(
                label=str(filing), choices=[("", "—"), *Result.choices], required=sending, initial=filing.result
            )

    def results(self) -> dict[Rubric, str]:
        return {self.rubrics[name]: result for name, result in self.cleaned_data.items()}


class ReplyFileForm(forms.Form):
    def __init__(self, appeal: Document, data: Any, files: Any) -> None:
        super().__init__(data, files)
        self.fields["upload"] = forms.FileField(label=_("Scan or file of the reply"), required=False)
        if (on_card := files_of(appeal).filter(current=True)).exists():
            self.fields["file"] = forms.ModelChoiceField(
                on_card, label=_("Or a file that is on the card"), required=False, empty_label="—"
            )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data.get("upload")) == bool(self.cleaned_data.get("file")):
            raise forms.ValidationError(gettext("Choose one file."))


class MomentInput(forms.DateTimeInput):
    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%dT%H:%M")


class ReceptionForm(forms.Form):
    name = _new_name(_("Or a new citizen's full name"))
    address = forms.CharField(label=_("Address"), max_length=500, required=False)
    phone = forms.CharField(label=_("Phone"), max_length=60, required=False)
    held_at = forms.DateTimeField(label=_("Date and time"), widget=MomentInput, initial=timezone.now)
    summary = _text(_("What the citizen said"), 4)
    oral_answer = _text(_("Oral answer"), required=False, help_text=_("Leave it empty if a written reply is due."))
    consent = forms.BooleanField(label=_("The citizen agrees to an oral answer"), required=False)
    result = forms.ChoiceField(label=_("Result of the oral answer"), choices=REPLIED, required=False)
    access = forms.ChoiceField(label=_("Access"), choices=Access.choices)

    def __init__(self, user: User, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields.update(
            applicant=_correspondent(DIRECTORIES["correspondents"](user), _("Citizen")),
            official=forms.ModelChoiceField(
                DIRECTORIES["employees"](user), label=_("Received by"), widget=Picker("employees")
            ),
            rubrics=OrderedChoicesField(
                DIRECTORIES["rubrics"](user), label=_("Rubrics"), required=False, widget=MultiPicker("rubrics")
            ),
        )
        if len(journals := reception_journals(user)) > 1:
            self.fields["journal"] = forms.ModelChoiceField(
                journals, label=_("Journal"), empty_label=None, required=False
            )

    def clean(self) -> None:
        typed = self.cleaned_data
        new = {name: typed.pop(name, "") for name in ("name", "address", "phone")}
        if typed.get("applicant") and any(new.values()):
            self.add_error("name", gettext("Either choose from the list or type a new name."))
        elif fold(new["name"]):
            same = self.fields["applicant"].queryset.filter(key=fold(new["name"]), address=new["address"])  # type: ignore[attr-defined]
            typed["applicant"] = (new["address"] and same.first()) or Correspondent(**new)
        elif not typed.get("applicant"):
            self.add_error("name", gettext("Name the citizen."))
