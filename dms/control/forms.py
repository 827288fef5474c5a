"""What a report may be asked. Pages and REST read their query strings with the same forms."""

from datetime import date
from typing import Any, Self

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.control.reports import appeals, discipline
from dms.control.reports.periods import DateRange, usual_period
from dms.documents.models import Journal
from dms.documents.validation import EARLIEST_YEAR
from dms.people.models import Party
from dms.resolutions.models import Task
from dms.web.forms import DayInput, Picker

LATEST_YEAR = 2999
LONGEST_YEARS = 30


def _day(label: Any) -> forms.DateField:
    limits = [MinValueValidator(date(EARLIEST_YEAR, 1, 1)), MaxValueValidator(date(LATEST_YEAR, 12, 31))]
    formats = ["%Y-%m-%d", "%d.%m.%Y"]
    return forms.DateField(label=label, required=False, widget=DayInput, input_formats=formats, validators=limits)


def _id(help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        required=False, min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput, help_text=help_text
    )


def _choice(choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=choices, required=False, widget=forms.HiddenInput)


class QueryForm(forms.Form):
    def checked(self) -> Self:
        if not self.is_valid():
            raise forms.ValidationError(self.errors.as_data())
        return self


class WorklistFilterForm(QueryForm):
    executor = forms.ModelChoiceField(
        Party.objects.all(), label=_("Executor or unit"), required=False, widget=Picker("parties")
    )
    journal = forms.ModelChoiceField(
        Journal.objects.order_by("id"), label=_("Journal"), required=False, empty_label=_("All journals")
    )

    def filter(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        party, journal = self.cleaned_data["executor"], self.cleaned_data["journal"]
        if journal:
            rows = rows.filter(document__journal=journal) if rows.model is Task else rows.filter(journal=journal)
        if not party:
            return rows
        theirs = Q(appointed=party) | Q(appointed__unit=party, appointed__is_unit=False)
        if rows.model is Task:
            return rows.filter(theirs)
        return rows.filter(Exists(Task.objects.filter(theirs, document=OuterRef("pk"), state__in=Task.UNFINISHED)))


class PeriodForm(QueryForm):
    first = _day(_("Registered from"))
    last = _day(_("to"))
    unit = _id("A unit's id; 0 for no unit.")

    def __init__(self, query: Any) -> None:
        given = {name: value for name, value in query.items() if value.strip()}
        super().__init__(self.defaults() | given)

    def defaults(self) -> dict[str, Any]:
        period = usual_period()
        return {"first": period.first, "last": period.last}

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The period ends before it starts."))
        elif first and last and last.year - first.year > LONGEST_YEARS:
            self.add_error("last", _("A period is at most %(years)d years long.") % {"years": LONGEST_YEARS})

    @property
    def period(self) -> DateRange:
        return DateRange(self.cleaned_data["first"], self.cleaned_data["last"])


class DisciplineForm(PeriodForm):
    first = _day(_("Due from"))
    as_of = _day(_("As of"))
    items_only = forms.BooleanField(label=_("Only the leads of resolution items"), required=False)
    executor = _id("An employee's or a unit's id.")
    by = _choice([("executor", _("By executor")), ("unit", _("By unit"))])

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"as_of": timezone.localdate(), "by": "executor"}

    def clean_as_of(self) -> date:
        day: date = self.cleaned_data["as_of"]
        if day > timezone.localdate():
            raise forms.ValidationError(_("This day has not come yet."))
        return day

    @property
    def scope(self) -> discipline.TaskScope:
        asked = self.cleaned_data
        return discipline.TaskScope(self.period, asked["as_of"], asked["executor"], asked["unit"], asked["items_only"])


class DisciplineListForm(DisciplineForm):
    outcome = _choice(discipline.TaskOutcome.choices)


class AppealsForm(PeriodForm):
    by = _choice(
        [
            ("rubric", _("By rubric")),
            ("national", _("By the national classifier")),
            ("unit", _("By unit")),
            ("period", _("By period")),
        ]
    )

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"by": "rubric"}

    @property
    def scope(self) -> appeals.AppealScope:
        return appeals.AppealScope(self.period, self.cleaned_data["unit"])


class AppealsListForm(AppealsForm):
    outcome = _choice(appeals.AppealOutcome.choices)
    rubric = _id("A rubric's id; 0 for no rubric.")
    result = _choice(appeals.RESULTS)
