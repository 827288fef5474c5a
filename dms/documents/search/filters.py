"""The journal's filters, shared by the page and REST."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from dms.documents.card import value_key
from dms.documents.directory_api import known_correspondents
from dms.documents.models import CustomField, Document, FieldValue, Filing, Journal, Kind, Rubric
from dms.documents.refiling import with_descendants
from dms.documents.search.index import matching
from dms.people.roles import acting
from dms.web.forms import DayInput, Picker

Documents = QuerySet[Document]


class DocumentFilter(filters.FilterSet):  # type: ignore[misc]
    q = filters.CharFilter(label=_("Search"), method="search")
    journal = filters.ModelChoiceFilter(label=_("Journal"), queryset=Journal.objects.order_by("id"))
    state = filters.ChoiceFilter(label=_("State"), choices=Document.State.choices)
    kind = filters.ModelChoiceFilter(label=_("Kind"), queryset=Kind.objects.all(), widget=Picker("kinds"))
    rubric = filters.ModelChoiceFilter(
        label=_("Rubric"), queryset=Rubric.objects.all(), widget=Picker("rubrics"), method="under_rubric"
    )
    correspondent = filters.ModelChoiceFilter(
        label=_("Correspondent"),
        queryset=lambda request: known_correspondents(acting(request)),
        widget=Picker("correspondents"),
    )
    registered_from = filters.DateFilter("registered_at", "date__gte", label=_("Registered from"), widget=DayInput)
    registered_to = filters.DateFilter("registered_at", "date__lte", label=_("Registered until"), widget=DayInput)
    external_id = filters.CharFilter(widget=forms.HiddenInput)
    field = filters.ModelChoiceFilter(label=_("Custom field"), queryset=CustomField.objects.all(), method="with_field")
    value = filters.CharFilter(label=_("Its value"), method="with_field_value")

    def search(self, documents: Documents, name: str, query: str) -> Documents:
        return matching(documents, query)

    def under_rubric(self, documents: Documents, name: str, rubric: Rubric) -> Documents:
        filings = Filing.objects.filter(document=OuterRef("pk"), rubric__in=with_descendants(rubric.pk))
        return documents.filter(Exists(filings))

    def with_field(self, documents: Documents, name: str, field: CustomField) -> Documents:
        return documents.filter(Exists(FieldValue.objects.filter(document=OuterRef("pk"), field=field)))

    def with_field_value(self, documents: Documents, name: str, value: str) -> Documents:
        values = FieldValue.objects.filter(document=OuterRef("pk"), key=value_key(value))
        field = self.form.cleaned_data["field"]
        return documents.filter(Exists(values.filter(field=field) if field else values))


def add_filter(name: str, extra: Any) -> None:
    """Give the journal and REST one more filter. A higher part calls this from its `api_urls` module."""
    extra.field_name = extra.field_name or name
    DocumentFilter.base_filters[name] = extra
