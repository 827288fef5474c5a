"""The lists of dispatch: what waits, what a bulk action will do, and the postal register."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.control.tables import ControlTable
from dms.documents.models import Document
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import can_dispatch, dispatch_outcomes, usual_sendings
from dms.people.models import User
from dms.web.tables import Column, Table

NUMBER = Column("number", _("Number"), str, link="get_absolute_url", css="nowrap")


def _worst(letter: Document) -> Dispatch | None:
    unsent = [one for one in letter.dispatches.all() if one.state != Dispatch.State.SENT]
    return max(unsent, key=lambda one: one.state in Dispatch.STUCK, default=None)


def _state(letter: Document) -> str:
    if copy := _worst(letter):
        return copy.get_state_display()
    return gettext("Partly sent") if letter.dispatch_started_at else ""


def badge_of(copy: Dispatch | None) -> str:
    state = copy.state if copy else ""
    return "badge bad" if state in Dispatch.STUCK else "badge good" if state == Dispatch.State.SENT else "badge warn"


class ToDispatchTable(ControlTable):
    selectable = True
    empty = _("Nothing waits to be dispatched. Registered outgoing letters appear here.")
    columns = [
        NUMBER,
        Column("registered_at", _("Registered on"), order_by="registered_at", css="nowrap"),
        Column("summary", _("Summary"), css="main"),
        Column(
            "recipient",
            _("Recipient"),
            "correspondent.name",
            note=lambda row: row.correspondent and (row.correspondent.address or row.correspondent.email),
            note_label=_("Address"),
            order_by="correspondent__key",
        ),
        Column(
            "state",
            _("State"),
            _state,
            style=lambda row: badge_of(_worst(row)),
            note=lambda row: (copy := _worst(row)) and copy.explanation,
        ),
        Column("dispatch", template="outgoing/dispatch_cell.html", css="buttons"),
    ]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.select_related("correspondent").prefetch_related("dispatches")


class PostalRegisterTable(ControlTable):
    document_id = "document_id"
    empty = _("Nothing went this way on these days.")
    columns = [
        Column("sent_on", _("Date of dispatch"), order_by="sent_on", css="nowrap"),
        Column("number", _("Number"), "document.number", link="document.get_absolute_url", css="nowrap"),
        Column("name", _("Recipient"), order_by="name", css="main"),
        Column("address", _("Address")),
        Column("method", _("How it went"), "get_method_display"),
        Column("tracking_number", _("Tracking number"), css="nowrap"),
        Column("track", template="outgoing/tracking_cell.html", css="buttons"),
    ]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.select_related("document")


def bulk_preview(user: User, letters: Iterable[Document]) -> Table:
    def way(letter: Document) -> list[str] | str:
        if not can_dispatch(user, letter):
            return gettext("It does not await your dispatch")
        lacking = gettext("no address")
        return [str(one) if one.address else f"{one}: {lacking}" for one in usual_sendings(letter)]

    def closes(letter: Document) -> list[str]:
        outcomes = dispatch_outcomes(user, letter) if can_dispatch(user, letter) else []
        unfinished = gettext("%(document)s, with its unfinished tasks: %(count)d")
        return [
            unfinished % {"document": one.document, "count": len(one.unfinished)}
            if one.unfinished
            else str(one.document)
            for one in outcomes
            if one.completes
        ]

    columns = [NUMBER, Column("way", _("Usual way"), way, css="main"), Column("closes", _("Will close"), closes)]
    return Table(letters, columns=columns)
