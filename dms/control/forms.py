"""What a report may be asked. Pages and REST read their query strings with the same forms."""

from collections.abc import Iterator
from datetime import date
from typing import Any, Self

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.control.reports import discipline
from dms.control.reports.periods import DateRange, usual_period
from dms.control.reports.units import unit_names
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


def id_filter(help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        required=False, min_value=0, max_value=2**63 - 1, widget=forms.HiddenInput, help_text=help_text
    )


def choice_filter(choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=choices, required=False, widget=forms.HiddenInput)


def name_of(directory: Any, pk: int) -> str | None:
    name: str | None = directory.objects.filter(pk=pk).values_list("name", flat=True).first()
    return name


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
    unit = id_filter("A unit's id; 0 for no unit.")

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

    @property
    def asked(self) -> dict[str, Any]:
        """The query with its defaults filled in, so that a link means tomorrow what it means today."""
        return {name: value for name, value in self.cleaned_data.items() if value is not None and value is not False}

    def describe(self) -> str:
        """The period and filters in words, for a heading and for paper."""
        words = [str(self.period), *self.filters_in_words()]
        if (unit := self.cleaned_data["unit"]) is not None:
            words.append(unit_names({unit}).get(unit) or gettext("No unit"))
        for name, field in self.fields.items():
            if name != "by" and isinstance(field, forms.ChoiceField) and self.cleaned_data[name]:
                words.append(str(dict(field.choices)[self.cleaned_data[name]]))  # type: ignore[arg-type]
        return " · ".join(words)

    def filters_in_words(self) -> Iterator[str]:
        yield from ()


class DisciplineForm(PeriodForm):
    first = _day(_("Due from"))
    as_of = _day(_("As of"))
    items_only = forms.BooleanField(label=_("Only the leads of resolution items"), required=False)
    executor = id_filter("An employee's or a unit's id.")
    by = choice_filter([("executor", _("By executor")), ("unit", _("By unit"))])

    def defaults(self) -> dict[str, Any]:
        return super().defaults() | {"as_of": timezone.localdate(), "by": "executor"}

    def clean_as_of(self) -> date:
        day: date = self.cleaned_data["as_of"]
        if day > timezone.localdate():
            raise forms.ValidationError(_("This day has not come yet."))
        return day

    def filters_in_words(self) -> Iterator[str]:
        asked = self.cleaned_data
        yield gettext("as of %(day)s") % {"day": f"{asked['as_of']:%d.%m.%Y}"}
        if asked["items_only"]:
            yield str(self.fields["items_only"].label)
        if asked["executor"] is not None:
            yield name_of(Party, asked["executor"]) or "—"

    @property
    def scope(self) -> discipline.TaskScope:
        asked = self.cleaned_data
        return discipline.TaskScope(self.period, asked["as_of"], asked["executor"], asked["unit"], asked["items_only"])


class DisciplineListForm(DisciplineForm):
    outcome = choice_filter(discipline.TaskOutcome.choices)
