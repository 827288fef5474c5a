"""The tables of tasks and documents."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext_lazy as _

from dms.control.reports.discipline import TaskOutcome
from dms.control.selectors import prefetch_for_list
from dms.db.bulk import among
from dms.documents.actions.access import log_accesses
from dms.documents.models import Document
from dms.people.permissions import current_user
from dms.resolutions.deadlines import dotted
from dms.resolutions.models import Extension, Report, Task
from dms.resolutions.tables import DEADLINE
from dms.web.tables import Column, Table

BADGES = {"on_time": "good", "late": "warn", "review": "warn", "overdue": "bad"}


def outcome_column(labels: dict[str, Any]) -> Column:
    return Column(
        "outcome", _("State"), lambda row: labels[row.outcome], style=lambda row: f"badge {BADGES.get(row.outcome, '')}"
    )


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


class ReturnedTaskTable(TaskTable):
    columns = [*TASK_COLUMNS, Column("reason", _("Reason")), DEADLINE]


class ReportedTaskTable(TaskTable):
    columns = [*TASK_COLUMNS, Column("report", _("Last report"), lambda task: _last_report(task).text), DEADLINE]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return super().with_related(rows).prefetch_related("reports")


class ReworkTable(ReportedTaskTable):
    columns = [*TASK_COLUMNS, Column("comment", _("What to mend"), lambda task: _last_report(task).comment), DEADLINE]


def _last_report(task: Task) -> Report:
    return [Report(), *task.reports.all()][-1]


class CountedTaskTable(TaskTable):
    columns = [
        *TASK_COLUMNS,
        Column("due_then", _("Deadline"), css="nowrap"),
        outcome_column(dict(TaskOutcome.choices)),
    ]


class DocumentTable(ControlTable):
    columns = [*DOCUMENT_COLUMNS, STATE]


class RequestsTable(ControlTable):
    columns = [*DOCUMENT_COLUMNS, Column("requests", _("Extension"), lambda row: list(map(_request, row.requests)))]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        asked = Extension.objects.filter(state=Extension.State.ASKED).select_related("asked_by")
        return super().with_related(rows).prefetch_related(Prefetch("extensions", asked, "requests"))


def _request(extension: Extension) -> str:
    who = extension.asked_by.name if extension.asked_by else ""
    return f"{who} → {dotted(extension.new_due_on)}: {extension.reason}"


class UntoldTable(ControlTable):
    columns = [
        *DOCUMENT_COLUMNS,
        Column(
            "notice", value=lambda _row: _("Open the notice"), link=lambda row: row.untold[0].notice.get_absolute_url()
        ),
    ]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        untold = Extension.objects.filter(statutory=True, notice__isnull=False).select_related("notice")
        return super().with_related(rows).prefetch_related(Prefetch("extensions", untold, "untold"))


# For the worklists that show more than the usual columns.
TABLES: dict[str, type[ControlTable]] = {
    "tasks/returned": ReturnedTaskTable,
    "tasks/returned-to-me": ReturnedTaskTable,
    "tasks/to-review": ReportedTaskTable,
    "tasks/my-reported": ReportedTaskTable,
    "tasks/my-rework": ReworkTable,
    "documents/asking-for-time": RequestsTable,
    "documents/extension-untold": UntoldTable,
}


def worklist_table(kind: str, name: str) -> type[ControlTable]:
    return TABLES.get(f"{kind}/{name}", TaskTable if kind == "tasks" else DocumentTable)
