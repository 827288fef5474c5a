"""The tables of drafts and of visas."""

from typing import Any

from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.actions.access import log_access
from dms.outgoing.models import Round, Visa
from dms.people.permissions import current_user
from dms.web.tables import Column, Table

BADGES = {
    **dict.fromkeys(["approval", "signing"], "badge info"),
    **dict.fromkeys(["signed", "approve", "sign"], "badge good"),
    **dict.fromkeys(["returned", "reject"], "badge bad"),
    "remark": "badge warn",
}


def _stage(draft: Any) -> str:
    return Round.State.SIGNED if draft.signed_at else draft.last_round or ""


def _waiting(draft: Any) -> list[Visa]:
    return [visa for round in draft.under_way for visa in round.visas.all()]


class DraftTable(Table):
    empty = _("No drafts. Start a letter, a memo, an order or minutes with the buttons above.")
    columns = [
        Column(
            "summary",
            _("Heading"),
            lambda row: row.summary or gettext("No heading"),
            link="get_absolute_url",
            note="correspondent.name",
            note_label=_("To"),
            css="main",
        ),
        Column("kind", _("Kind"), lambda row: row.kind or row.journal),
        Column("author", _("Author"), "registrar.name"),
        Column(
            "stage",
            _("Stage"),
            lambda row: str(Round.State(_stage(row)).label) if _stage(row) else gettext("Being written"),
            style=lambda row: BADGES.get(_stage(row), "badge"),
        ),
        Column("with", _("With whom"), lambda row: [visa.party.name for visa in _waiting(row)]),
        Column(
            "due_on",
            _("Deadline"),
            lambda row: next((visa.due_on for visa in _waiting(row)), None),
            style=lambda row: "late" if any(visa.overdue for visa in _waiting(row)) else "",
            css="nowrap",
        ),
    ]

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        last = Round.objects.filter(document=OuterRef("pk")).order_by("-number").values("state")[:1]
        visas = Prefetch("visas", Visa.objects.filter(waiting=True).select_related("party"))
        rounds = Round.objects.filter(state__in=Round.UNDER_WAY).prefetch_related(visas)
        rows = rows.select_related("journal", "kind", "correspondent", "registrar").annotate(last_round=Subquery(last))
        return rows.prefetch_related(Prefetch("rounds", rounds, to_attr="under_way"))

    def log_export(self, rows: Any) -> None:
        assert self.request is not None
        for draft in rows:
            log_access(current_user(self.request), draft, "export")


def _stood_in(visa: Visa) -> str:
    return visa.on_behalf_of and gettext("for %(absent)s") % {"absent": visa.on_behalf_of}


class VisaTable(Table):
    """A round on the approval sheet."""

    columns = [
        Column("stage", _("Stage"), lambda visa: gettext("Signature") if visa.signs else visa.stage),
        Column("position", _("Position"), lambda visa: visa.position if visa.decision else visa.party.position),
        Column("name", _("Full name"), lambda visa: visa.name or visa.party.name, note=_stood_in, css="main"),
        Column("decision", _("Decision"), template="outgoing/visa_cell.html"),
        Column("decided_at", _("Date and time"), css="nowrap"),
    ]
