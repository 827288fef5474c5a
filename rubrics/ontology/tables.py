from collections.abc import Callable
from typing import Any

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from dms.web.tables.columns import Column
from dms.web.tables.table import Table
from rubrics.ontology.models import Concept, DocumentClass
from rubrics.thesaurus.tables import NUMBER


def _journal(name: str) -> Callable[[Any], str]:
    return lambda row: f"{reverse('desk:journal')}?{name}={row.pk}"


def _synonyms(concept: Concept) -> str:
    return Truncator(" · ".join(concept.other_wordings)).chars(90)


def _definition(document_class: DocumentClass) -> list[str]:
    return list(map(str, document_class.conditions.all()))


class ConceptTable(Table):
    ordering = "key"
    empty = _("Nothing found")
    columns = [
        Column("name", _("Concept"), str, link="get_absolute_url", note=_synonyms, order_by="key", css="main"),
        Column("layer", _("Layer"), "get_layer_display", order_by="layer"),
        Column("scheme", _("Scheme"), order_by="scheme"),
        Column("narrower", _("Narrower"), link=lambda row: f"?under={row.pk}", css="numeric"),
        Column("documents", "", lambda row: _("Documents"), link=_journal("concept"), css="buttons"),
    ]


class ProposalTable(Table):
    ordering = "-documents"
    columns = [
        Column("name", _("Concept"), template="ontology/proposal_cell.html", order_by="key", css="main"),
        Column("context", _("Context"), lambda row: ", ".join(row.heaviest)),
        Column("documents", _("Documents"), order_by="documents", css="numeric"),
    ]


class AxisTable(Table):
    empty = _(
        "An axis is one way to sort the archive, such as by kind of documentation, section or subject. "
        "A document gets one class on each."
    )
    columns = [
        Column("name", _("Axis"), link="get_absolute_url", css="main"),
        Column("borders", _("Borders"), lambda row: _("Soft") if row.soft else _("Crisp")),
        Column("size", _("Classes"), css="numeric"),
    ]


class ClassTable(Table):
    ordering = "key"
    empty = _("This axis has no classes yet.")
    columns = [
        Column("name", _("Class"), link="get_absolute_url", order_by="key", css="main"),
        Column("definition", _("Definition"), _definition),
        Column("size", _("Documents"), link=_journal("class"), css="numeric"),
    ]


class UnclassifiedTable(Table):
    ordering = "-registered_at"
    empty = _("Every document has a class on this axis.")
    columns = [
        NUMBER,
        Column("summary", _("Summary"), lambda row: row.summary or row.opening, css="main"),
        Column("why", _("Why"), lambda row: _("A tie between classes") if row.tie else _("No class fits"), note="tie"),
    ]
