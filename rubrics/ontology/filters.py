"""What the ontology adds to the journal's filters."""

import django_filters as filters
from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field

from dms.documents.search.filters import add_filter
from rubrics.ontology.forms import OntologyPicker
from rubrics.ontology.models import Axis, Concept, DocumentClass
from rubrics.ontology.selectors import about, in_class, unclassified


def add_filters() -> None:
    classes = DocumentClass.objects.select_related("axis")
    for name, label, entries, directory, narrow in (
        ("concept", _("Concept"), Concept.objects.all(), "concepts", about),
        ("class", _("Class"), classes, "classes", in_class),
        ("unclassified", _("Unclassified on the axis"), Axis.objects.all(), "axes", unclassified),
    ):
        extra = filters.ModelChoiceFilter(
            label=label,
            queryset=entries,
            widget=OntologyPicker(directory),
            method=lambda documents, _name, entry, narrow=narrow: narrow(documents, entry),
        )
        add_filter(name, extend_schema_field(int)(extra))
