"""The tables of tasks, documents and questions."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dms.control.reports.appeals import RESULTS, AppealOutcome
from dms.control.reports.discipline import TaskOutcome
from dms.control.selectors import prefetch_for_list
from dms.db.bulk import among
from dms.documents.actions.access import log_accesses
from dms.documents.models import Document
from dms.people.permissions import current_user
from dms.web.tables import Column, Table

BADGES = {"on_time": "good", "late": "warn", "review": "warn", "overdue": "bad"}


def _outcome(labels: dict[str, Any]) -> Column:
    return Column(
        "outcome", _("State"), lambda row: labels[row.outcome], style=lambda row: f"badge {BADGES.get(row.outcome, '')}"
    )


DEADLINE = Column("due_on", _("Term"), style=lambda row: "late" if row.overdue else "", order_by="due_on", css="nowrap")
STATE = Column("state", _("State"), "get_state_display", css="nowrap")
SUMMARY = Column("summary", _("Summary"), css="main")
REGISTERED = Column("registered_at", _("Registered on"), order_by="registered_at", css="nowrap")
TASK_COLUMNS = [
    Column("number", _("Number"), "document.number", link="get_absolute_url", css="nowrap"),
    Column("summary", _("Summary"), "document.summary", note="text", note_label=_("Instruction"), css="main"),
    Column("appointed", _("Executor"), "appointed.name", order_by="appointed__key"),
    Column("author", _("Given by"), "author.name"),
]
DOCUMENT_COLUMNS = [
    Column("number", _("Number"), str, link="get_absolute_url", css="nowrap"),
    REGISTERED,
    SUMMARY,
    Column("correspondent", _("Correspondent"), "correspondent.name", order_by="correspondent__key"),
    DEADLINE,
]


class ControlTable(Table):
    ordering = "id"
    # The attribute of a row that holds its document's id.
    document_id = "pk"

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return prefetch_for_list(rows)

    def log_export(self, rows: Iterable[Any]) -> None:
        assert self.request
        documents = Document.objects.filter(among(getattr(row, self.document_id) for row in rows))
        log_accesses(current_user(self.request), documents, "export")


class TaskTable(ControlTable):
    columns = [*TASK_COLUMNS, DEADLINE, STATE]
    document_id = "document_id"


class CountedTaskTable(TaskTable):
    columns = [*TASK_COLUMNS, Column("due_then", _("Term"), css="nowrap"), _outcome(dict(TaskOutcome.choices))]


class DocumentTable(ControlTable):
    columns = [*DOCUMENT_COLUMNS, STATE]


class CountedAppealTable(ControlTable):
    columns = [*DOCUMENT_COLUMNS, _outcome(dict(AppealOutcome.choices))]


class QuestionTable(ControlTable):
    columns = [
        Column("number", _("Number"), link=lambda row: reverse("desk:card", args=[row.document]), css="nowrap"),
        REGISTERED,
        SUMMARY,
        Column("correspondent", _("Correspondent")),
        Column("rubric_name", _("Rubric")),
        Column("result", _("Result"), lambda row: dict(RESULTS)[row.result]),
    ]
    document_id = "document"


TABLES = {"tasks": TaskTable, "documents": DocumentTable}
