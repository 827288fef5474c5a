"""The journal's filters, shared by the page and REST."""

from collections.abc import Container
from datetime import date, datetime, time
from typing import Any

import django_filters as filters
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_filters.widgets import BooleanWidget
from drf_spectacular.utils import extend_schema_field

from dms.documents.actions.refiling import with_descendants
from dms.documents.card import value_key
from dms.documents.models import CustomField, Document, FieldValue, Filing, Journal, Kind, Participant, Rubric, Urgency
from dms.documents.models.deadlines import overdue_now
from dms.documents.search.matching import matching
from dms.documents.visibility import known_correspondents
from dms.people.models import Correspondent, Party
from dms.people.permissions import current_user
from dms.text.names import one_line
from dms.text.query import parse
from dms.web.forms import DayInput, IdsField, Picker

Documents = QuerySet[Document]

POSSIBLE_DAYS = [MinValueValidator(date(1000, 1, 1)), MaxValueValidator(date(3000, 1, 1))]


@extend_schema_field(int)
class EntryFilter(filters.ModelChoiceFilter):  # type: ignore[misc]
    """Takes the id of a directory entry."""


@extend_schema_field({"type": "array", "items": {"type": "integer"}})
class IdsFilter(filters.Filter):  # type: ignore[misc]
    field_class = IdsField


class AnyText(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(value or "")


class QueryFilter(filters.CharFilter):  # type: ignore[misc]
    field_class = AnyText


class YesOrNo(BooleanWidget):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.choices = [("", "---------"), ("true", _("Yes")), ("false", _("No"))]


class DocumentFilter(filters.FilterSet):  # type: ignore[misc]
    base_filters: dict[str, Any]

    q = QueryFilter(label=_("Search"), method="search")
    journal = EntryFilter(label=_("Journal"), queryset=Journal.objects.order_by("id"))
    registered_from = filters.DateFilter(
        label=_("Registered from"), method="since", widget=DayInput, validators=POSSIBLE_DAYS
    )
    registered_to = filters.DateFilter(
        label=_("Registered until"), method="until", widget=DayInput, validators=POSSIBLE_DAYS
    )
    correspondent = EntryFilter(
        label=_("Correspondent"),
        queryset=lambda request: known_correspondents(current_user(request)),
        widget=Picker("correspondents"),
        method="from_correspondent",
    )
    executor = EntryFilter(
        label=_("Executor"), queryset=Party.objects.all(), widget=Picker("parties"), method="worked_on_by"
    )
    state = filters.ChoiceFilter(label=_("State"), choices=Document.State.choices)
    overdue = filters.BooleanFilter(label=pgettext_lazy("filter", "Overdue"), method="past_due", widget=YesOrNo)
    urgency = EntryFilter(label=_("Urgency"), queryset=Urgency.objects.order_by("rank", "key"))
    kind = EntryFilter(label=_("Kind"), queryset=Kind.objects.all(), widget=Picker("kinds"))
    rubric = EntryFilter(
        label=_("Rubric with its subrubrics"),
        queryset=Rubric.objects.all(),
        widget=Picker("rubrics"),
        method="under_rubric",
    )
    filed_under = EntryFilter(
        "filings__rubric", label=_("Rubric"), queryset=Rubric.objects.all(), widget=forms.HiddenInput
    )
    ids = IdsFilter("pk", "in", label=_("Ticked"))
    external_id = filters.CharFilter(label=_("External id"), widget=forms.HiddenInput)
    field = EntryFilter(label=_("Custom field"), queryset=CustomField.objects.all(), method="with_field")
    value = filters.CharFilter(label=_("Value of the field"), method="with_field_value")
    sort = filters.ChoiceFilter(
        label=_("Order of search results"),
        choices=[("relevance", _("Best first")), ("newest", _("Newest first"))],
        method=lambda documents, name, value: documents,
        widget=forms.HiddenInput,
    )

    def __init__(self, *arguments: Any, only: Container[str] | None = None, **options: Any) -> None:
        """Making a filter's form field takes longer than most queries, so `only` names those that are needed."""
        self.base_filters = {name: one for name, one in self.base_filters.items() if only is None or name in only}
        super().__init__(*arguments, **options)

    def unsearched(self) -> Documents:
        """What the filters find without the search."""
        documents: Documents = self.queryset
        for name, value in self.form.cleaned_data.items():
            documents = documents if name == "q" else self.filters[name].filter(documents, value)
        return documents

    def search(self, documents: Documents, name: str, typed: str) -> Documents:
        return matching(documents, parse(typed))

    def since(self, documents: Documents, name: str, day: date) -> Documents:
        return documents.filter(registered_at__gte=datetime.combine(day, time.min, timezone.get_current_timezone()))

    def until(self, documents: Documents, name: str, day: date) -> Documents:
        return documents.filter(registered_at__lte=datetime.combine(day, time.max, timezone.get_current_timezone()))

    def from_correspondent(self, documents: Documents, name: str, correspondent: Correspondent) -> Documents:
        cosigned = Document.co_applicants.through.objects.filter(correspondent=correspondent).values("document")
        sent = Document.objects.filter(correspondent=correspondent).values("id")
        return documents.filter(pk__in=sent.union(cosigned, all=True))

    def worked_on_by(self, documents: Documents, name: str, party: Party) -> Documents:
        return documents.filter(participants__party=party, participants__reason=Participant.Reason.WORK)

    def past_due(self, documents: Documents, name: str, overdue: bool) -> Documents:
        return documents.filter(overdue_now() if overdue else ~overdue_now())

    def under_rubric(self, documents: Documents, name: str, rubric: Rubric) -> Documents:
        return documents.filter(pk__in=Filing.objects.filter(rubric__in=with_descendants(rubric.pk)).values("document"))

    def with_field(self, documents: Documents, name: str, field: CustomField) -> Documents:
        return documents if self.form.cleaned_data.get("value") else documents.filter(values__field=field)

    def with_field_value(self, documents: Documents, name: str, value: str) -> Documents:
        field = self.form.cleaned_data.get("field")
        fields = [field] if field else CustomField.objects.all()
        values = FieldValue.objects.filter(field__in=fields, key=value_key(value))
        return documents.filter(pk__in=values.values("document"))


ADDED: list[str] = []


def add_filter(name: str, extra: Any) -> None:
    """Give the journal and REST one more choice among entries. A higher part calls this from its `api.urls` module.

    The page shows it once there is an entry to choose.
    """
    ADDED.append(name)
    extra.field_name = extra.field_name or name
    DocumentFilter.base_filters[name] = extra
