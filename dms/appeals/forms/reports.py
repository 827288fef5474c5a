"""What the review and the federal report may be asked. Pages, REST and the command use the same forms."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.appeals.review import RESULTS, AppealOutcome, AppealScope, Trait
from dms.control.forms import PeriodForm, QueryForm, choice_filter, id_filter, name_of
from dms.control.reports.periods import month_start
from dms.documents.models import Rubric
from dms.documents.validation import EARLIEST_YEAR
from dms.documents.visibility import open_correspondents
from dms.web.forms import Picker


class AppealsForm(PeriodForm):
    source = id_filter("The id of the body that forwarded them; 0 for those that came directly.")
    trait = choice_filter(Trait.choices)
    by = choice_filter(
        [
            ("rubric", _("By rubric")),
            ("national", _("By the national classifier")),
            ("unit", _("By unit")),
            ("source", _("By source")),
            ("trait", _("Oral, repeat, collective")),
            ("period", _("By period")),
        ]
    )

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"by": "rubric"}

    @property
    def scope(self) -> AppealScope:
        asked = self.cleaned_data
        return AppealScope(self.period, asked["unit"], asked["source"], asked["trait"])

    def filters_in_words(self) -> Iterator[str]:
        if (source := self.cleaned_data["source"]) is not None:
            body = open_correspondents().filter(pk=source, is_citizen=False).first()
            yield body.name if body else "—" if source else gettext("Directly from the citizen")
        if (rubric := self.cleaned_data.get("rubric")) is not None:
            yield name_of(Rubric, rubric) or gettext("No rubric")


class AppealsListForm(AppealsForm):
    outcome = choice_filter(AppealOutcome.choices)
    rubric = id_filter("A rubric's id; 0 for no rubric.")
    result = choice_filter(RESULTS)


class MonthInput(forms.DateInput):
    input_type = "month"


class MonthForm(QueryForm):
    month = forms.DateField(
        label=_("Month"),
        input_formats=["%Y-%m", "%m.%Y"],
        widget=MonthInput,
        error_messages={"invalid": _("Give the month as 2027-01.")},
    )
    again = forms.BooleanField(label=_("Include what was reported and has not changed"), required=False)

    def __init__(self, query: Any) -> None:
        last_month = month_start(timezone.localdate(), -1)
        super().__init__({"month": query.get("month") or f"{last_month:%Y-%m}", "again": query.get("again")})

    def clean_month(self) -> date:
        month: date = self.cleaned_data["month"]
        if not EARLIEST_YEAR <= month.year <= timezone.localdate().year + 1:
            raise forms.ValidationError(gettext("This year cannot be right."))
        return month


class AccountForm(forms.Form):
    identifier = forms.UUIDField(label=_("The office's GUID on the portal"))


class EntryForm(forms.Form):
    entry = forms.ModelChoiceField(
        Rubric.objects.all(), label=_("Entry of the national classifier"), widget=Picker("classifier")
    )


class MappingsForm(forms.Form):
    """One choice for each rubric that the page listed."""

    def __init__(self, rubrics: list[Rubric], data: Any) -> None:
        super().__init__(data)
        self.rubrics = {f"rubric_{rubric.pk}": rubric for rubric in rubrics}
        for name in self.rubrics:
            self.fields[name] = forms.ModelChoiceField(Rubric.objects.all(), required=False)

    def chosen(self) -> dict[Rubric, Rubric]:
        return {self.rubrics[name]: entry for name, entry in self.cleaned_data.items() if entry}
