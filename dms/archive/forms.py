from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.archive.actions.cases import EDITED, RULES
from dms.archive.models import FIRST_YEAR, LAST_YEAR, LONGEST_NOTE, ArchiveRules, CaseFile
from dms.archive.selectors import open_cases
from dms.archive.suggestions import Suggestion, likely_case
from dms.documents.models import Document
from dms.files.models import Attachment
from dms.web.forms import DayInput

# Plain forms with the models' fields, as it is the actions that check and save.
CaseForm = type("CaseForm", (forms.Form,), forms.fields_for_model(CaseFile, EDITED))
RulesForm = type("RulesForm", (forms.Form,), forms.fields_for_model(ArchiveRules, RULES))


def year_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=_("Year"), min_value=FIRST_YEAR, max_value=LAST_YEAR, **options)


def year_in(query: Any) -> int:
    """The `?year=` of a page or a call, or else the present one."""
    try:
        return year_field(required=False).clean(query.get("year")) or timezone.localdate().year
    except ValidationError as refusal:
        raise ValidationError({"year": refusal.messages}) from None


class ImportForm(forms.Form):
    year = year_field()
    file = forms.FileField(
        label=_("File"),
        help_text=_("XLSX, XLS, ODS or CSV, with the index, title and retention of each case file."),
    )


class CloseForm(forms.Form):
    closed_on = forms.DateField(
        label=_("Closed on"),
        required=False,
        widget=DayInput,
        help_text=_("If left empty: the end of the case file's year, or today if that is earlier."),
    )


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=LONGEST_NOTE)


class ActForm(forms.Form):
    minutes = forms.CharField(
        label=_("The commission's minutes"),
        max_length=LONGEST_NOTE,
        required=False,
        help_text=_("Their number and date. Needed when a case file is marked ЭПК."),
    )


class FilingForm(forms.Form):
    """A case file for each document, with the likely one filled in. One for them all overrules those."""

    use_required_attribute = False

    def __init__(self, data: Any, documents: Sequence[Document], suggested: Sequence[list[Suggestion]]) -> None:
        super().__init__(data)
        self.documents, self.cases = documents, {case.pk: case for case in open_cases()}
        every = [(pk, str(case)) for pk, case in self.cases.items()]
        if len(documents) == 1:
            self.fields["case"] = self._choice(gettext("Case file"), suggested[0], every)
            return
        self.fields["case"] = self._choice(gettext("One case file for them all"), [], every)
        for document, suggestions in zip(documents, suggested, strict=True):
            if suggestions:
                self.fields[f"case_{document.pk}"] = self._choice(
                    f"{document}: {document.summary[:120]}", suggestions, []
                )

    def _choice(self, label: str, suggestions: list[Suggestion], others: list[tuple[int, str]]) -> forms.Field:
        offered = [(one.case.pk, f"{one.case}, {one.probability:.0%}") for one in suggestions]
        groups = [(gettext("Suggested"), offered), (gettext("All open case files"), others)]
        likely = likely_case(suggestions)
        field = forms.TypedChoiceField(
            label=label,
            choices=[("", "—"), *(group for group in groups if group[1])],
            coerce=lambda pk: self.cases[int(pk)],
            initial=likely and likely.pk,
            required=False,
        )
        # The suggestions may have changed since the page was drawn.
        field.valid_value = lambda value: value in map(str, self.cases)  # type: ignore[method-assign]
        return field

    def clean(self) -> None:
        if not (self.errors or any(self.cleaned_data.values())):
            self.add_error("case", gettext("Choose a case file."))

    def case_for(self, document: Document) -> CaseFile:
        case: CaseFile | None = self.cleaned_data["case"] or self.cleaned_data.get(f"case_{document.pk}")
        if not case:
            raise ValidationError(gettext("No case file was chosen for it."))
        return case


class FileChoice(forms.ModelChoiceField[Attachment]):
    def label_from_instance(self, file: Attachment) -> str:
        label = (
            gettext("%(name)s, version %(version)d, removed")
            if file.removed
            else gettext("%(name)s, version %(version)d")
        )
        return label % {"name": file.name, "version": file.version}


class ErasureForm(forms.Form):
    file = FileChoice(Attachment.objects.none(), label=_("File"), widget=forms.RadioSelect)
    reason = forms.CharField(
        label=_("Reason"), max_length=LONGEST_NOTE, help_text=_("It stays on record, so do not quote the file in it.")
    )

    def __init__(self, data: Any, document: Document) -> None:
        super().__init__(data)
        self.fields["file"].queryset = document.attachments.all()  # type: ignore[attr-defined]
