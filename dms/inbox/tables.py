from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.db.bulk import among
from dms.documents.actions.access import log_accesses
from dms.documents.models import Document
from dms.inbox.filling import is_sure
from dms.inbox.models import Item
from dms.people.permissions import current_user
from dms.web.tables import Column, Table

ARRIVED = Column("received_at", _("Arrived"), note="get_source_display", order_by="received_at", css="nowrap")


def _requisites(item: Item) -> str:
    number, day = item.offered("sender_number"), item.offered("sender_date")
    return " ".join(filter(None, [number and f"№ {number}", day and ".".join(reversed(day.split("-")))]))


def _readiness(item: Item) -> tuple[str, str]:
    """Its words, and its badge's class."""
    if item.holder:
        return gettext("With %(name)s") % {"name": item.holder}, "info"
    if item.state == Item.State.WAITING:
        return item.get_state_display(), "reading"
    if item.stamps:
        return gettext("Has our stamp"), "info"
    return (gettext("Dyak is sure"), "good") if is_sure(item) else (gettext("Needs a look"), "warn")


class QueueTable(Table):
    empty = _("The inbox is empty. Mail and scans appear here by themselves, and you can drop files on this page.")
    ordering = "received_at"
    selectable = True
    columns = [
        Column(
            "letter",
            _("Letter"),
            str,
            link="get_absolute_url",
            note=lambda item: item.title if item.title != str(item) else "",
            css="main",
        ),
        Column("sender", _("Correspondent"), lambda item: item.offered("correspondent"), note=_requisites),
        ARRIVED,
        Column(
            "state", _("State"), lambda item: _readiness(item)[0], style=lambda item: f"badge {_readiness(item)[1]}"
        ),
    ]

    def with_related(self, rows: QuerySet[Item]) -> QuerySet[Item]:
        return rows.select_related("held_by__party")

    def row_class(self, row: Item) -> str:
        return "is-sure" if is_sure(row) else ""


class DoneTable(Table):
    empty = _("Nothing has been dealt with yet.")
    ordering = "-decided_at"
    columns = [
        Column(
            "letter",
            _("Letter"),
            lambda item: item.document.summary if item.document else str(item),
            link="get_absolute_url",
            css="main",
        ),
        Column("state", _("State"), "get_state_display", note="reason"),
        Column("document", _("Card"), "document.number", link="document.get_absolute_url", css="nowrap"),
        ARRIVED,
        Column("decided_at", _("Dealt with"), note="decided_by.party.name", order_by="decided_at", css="nowrap"),
    ]

    def with_related(self, rows: QuerySet[Item]) -> QuerySet[Item]:
        return rows.select_related("document", "decided_by__party")

    def log_export(self, rows: Iterable[Item]) -> None:
        assert self.request
        cards = Document.objects.filter(among(row.document_id for row in rows if row.document_id))
        log_accesses(current_user(self.request), cards, "export")


def _field(name: str) -> Any:
    return lambda sure: sure.card.get(name)


def _contacts(sure: Any) -> list[str]:
    return [sure.card[name] for name in ("sender_email", "sender_phone") if name in sure.card]


class SureTable(Table):
    """All that will be written on the cards, for the clerk to confirm."""

    columns = [
        Column(
            "summary",
            _("Summary"),
            _field("summary"),
            link="item.get_absolute_url",
            note=lambda sure: (
                sure.answers and gettext("In answer to our letter %(number)s") % {"number": sure.answers.number}
            ),
            css="main",
        ),
        Column("correspondent", _("Correspondent"), _field("correspondent"), note=lambda sure: _requisites(sure.item)),
        Column("signer", _("Signed by"), _field("sender_signer"), note=_contacts),
        Column("kind", _("Kind"), _field("kind"), note=_field("rubrics")),
        Column("executors", _("Executors"), lambda sure: [party.name for party in sure.executors]),
        Column("due_on", _("Due"), _field("due_on"), css="nowrap"),
    ]


class LeftTable(Table):
    columns = [
        Column("item", _("Letter"), link="item.get_absolute_url", css="main"),
        Column("reason", _("Why not")),
    ]
