from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.web.tables.columns import Column
from dms.web.tables.table import Table

NUMBER = Column(
    "number",
    _("Number"),
    str,
    link="get_absolute_url",
    note=lambda row: timezone.localdate(row.registered_at),
    css="nowrap",
)
DOCUMENT_COLUMNS = [
    NUMBER,
    Column("summary", _("Summary"), note=lambda row: row.body.text[:200] if hasattr(row, "body") else "", css="main"),
    Column("filed_under", _("Filed under")),
]


class RubricTable(Table):
    ordering = "key"
    empty = _("Nothing found")
    columns = [
        Column("name", _("Rubric"), template="rubrics/cells/rubric.html", order_by="key", css="main"),
        Column("responsible", _("Responsible unit"), order_by="responsible__key"),
        Column("size", _("Documents"), css="numeric"),
    ]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.select_related("parent", "responsible")


class WordTable(Table):
    css = "thesaurus"
    empty = _("The next review will learn its words from the documents filed under it.")
    columns = [
        Column("term", _("Word"), template="rubrics/cells/word.html", css="main"),
        Column("weight", _("Weight"), template="rubrics/cells/weight.html", css="nowrap"),
    ]


class MisfitTable(Table):
    empty = _("There are no such documents.")
    columns = [
        *DOCUMENT_COLUMNS,
        Column("nearest", _("Nearest rubrics"), template="rubrics/cells/nearest.html"),
        Column("confirm", template="rubrics/cells/confirm.html", css="buttons"),
    ]
