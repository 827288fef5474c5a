"""The table of the queue."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.people.models import User
from dms.resolutions.queue import Place, QueueSource
from dms.web.tables import Column, Table

DEADLINE = Column(
    "due_on", _("Deadline"), style=lambda row: "late" if row.overdue else "", order_by="due_on", css="nowrap"
)


def _lateness(row: Any) -> str:
    return "late" if row.wanted_by and row.wanted_by < timezone.localdate() else ""


class QueueTable(Table):
    ordering = "wanted_by"

    def __init__(self, source: QueueSource, user: User, request: HttpRequest) -> None:
        def screen(document: Any) -> str:
            return Place.of(source, document.wanted_by, document.pk).get_absolute_url()

        columns = [
            Column("number", _("Number"), str, link=screen, css="nowrap"),
            Column("summary", _("Summary"), link=screen, css="main"),
            Column("correspondent", _("Correspondent"), "correspondent.name"),
            Column("urgency", _("Urgency"), style=lambda _row: "badge warn"),
            Column("due_on", _("Deadline"), "wanted_by", style=_lateness, order_by="wanted_by", css="nowrap"),
        ]
        super().__init__(source.dated(source.waiting(user)), request, columns=columns)

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.prefetch_related("correspondent", "urgency")
