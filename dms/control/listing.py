"""Lists of tasks and documents, for a page or a workbook."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext as _

from dms.documents.actions.access import log_accesses
from dms.documents.models import Document
from dms.people.models import User
from dms.resolutions.models import Task
from dms.web.spreadsheets import xlsx_response


def with_details(rows: QuerySet[Any]) -> QuerySet[Any]:
    # Fetched afterwards: a join would be made for every row that is sorted, not only for those shown.
    if rows.model is Task:
        return rows.prefetch_related("document", "appointed", "author")
    return rows.prefetch_related("correspondent")


def list_workbook(user: User, name: str, rows: QuerySet[Any], outcomes: dict[str, Any]) -> HttpResponse:
    """`outcomes` words the `outcome` of a report's rows. Other lists show the state."""
    if rows.model is Task:
        due = "due_then" if outcomes else "due_on"
        columns = {"document__number": _("Number"), "document__summary": _("Summary"), "text": _("Instruction")}
        columns |= {"appointed__name": _("Executor"), "author__name": _("Given by"), due: _("Term")}
    else:
        columns = {"number": _("Number"), "registered_at": _("Registered on"), "summary": _("Summary")}
        columns |= {"correspondent__name": _("Correspondent"), "due_on": _("Term")}
    labels = outcomes or dict((Task if rows.model is Task else Document).State.choices)

    log_accesses(
        user,
        Document.objects.filter(pk__in=rows.order_by().values("document" if rows.model is Task else "pk")),
        "export",
    )

    def lines() -> Iterator[list[Any]]:
        for *cells, state in rows.values_list(*columns, "outcome" if outcomes else "state").iterator():
            yield [*cells, labels[state]]

    return xlsx_response(name, [*columns.values(), _("State")], lines())
