from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from dms.archive.reports import VolumeLine
from dms.archive.selectors import CaseRow
from dms.documents.actions.access import log_accesses
from dms.documents.models import Document
from dms.people.permissions import current_user
from dms.web.tables import Column, Table


def case_state(row: CaseRow) -> str:
    case = row.case
    if case.act:
        return gettext("Destroyed") if case.act.done_at else gettext("On a destruction act")
    if hasattr(case, "hold"):
        return gettext("On hold")
    return pgettext("case file", "Closed") if case.closed_on else ""


SERIAL = Column("serial", _("No."), css="numeric")
INDEX = Column("index", _("Index"), "case.index", link="case.get_absolute_url", css="nowrap")
TITLE = Column("title", _("Title of the case file"), "case.title", css="main")
YEAR = Column("year", _("Year"), "case.year")
VOLUMES = Column("volumes", _("Volumes"), "case.volumes", css="numeric")
RETENTION = Column("retention", _("Retention"), "case.retention", note="case.article", note_label=_("Article"))
DATES = Column("dates", _("First and last dates"), "extent.dates")
SHEETS = Column("sheets", _("Sheets"), "extent.sheets", css="numeric")
NOTE = Column("note", _("Note"), "case.note")
DOCUMENTS = Column(
    "documents", _("Documents"), "extent.documents", link="case.get_absolute_url", css="numeric no-print"
)


class CaseTable(Table):
    columns = [
        INDEX,
        Column("title", TITLE.label, "case.title", note="case.section", note_label=_("Unit or section"), css="main"),
        VOLUMES,
        RETENTION,
        NOTE,
        DOCUMENTS,
        Column("state", _("State"), case_state, style=lambda row: "badge", css="no-print"),
    ]
    empty = _(
        "This year has no list yet. Import it from a spreadsheet, copy last year's, or add case files one by one."
    )
    paged = False


class SummaryTable(Table):
    columns = [
        Column("retention", _("By retention"), css="main"),
        Column("total", _("Volumes"), css="numeric"),
        Column("carried_over", _("Carried over"), css="numeric"),
        Column("for_review", _("Marked ЭПК"), css="numeric"),
    ]


class DueTable(Table):
    columns = [
        *(INDEX, TITLE, YEAR, RETENTION, DOCUMENTS),
        Column("due_on", _("May be destroyed from")),
        Column("obstacle", _("What prevents it"), style=lambda row: "late"),
    ]
    empty = _("Nothing has come due. Retention is counted only for closed case files.")
    paged = False


class ActCasesTable(Table):
    columns = [
        *(SERIAL, INDEX, TITLE, YEAR, DATES, VOLUMES, RETENTION),
        # Not a link, as the case file's page has only the cards that the reader sees.
        Column("documents", DOCUMENTS.label, "extent.documents", css="numeric"),
    ]
    paged = False


class InventoryTable(Table):
    columns = [SERIAL, INDEX, TITLE, DATES, RETENTION, VOLUMES, SHEETS, NOTE]
    empty = _("This year has no closed case files of this kind.")
    paged = False


class ActTable(Table):
    columns = [
        Column("act", _("Act"), str, link="get_absolute_url", css="main"),
        Column("state", _("State"), "get_state_display", style=lambda act: "badge"),
        Column("prepared_by", _("Drawn up by"), note="prepared_at"),
        Column("approved_by", _("Approved by"), note="approved_at"),
    ]
    empty = _("There are no acts yet. One is drawn up from the case files that have come due.")


class ErasureTable(Table):
    columns = [
        Column("document", _("Document"), link="document.get_absolute_url", css="nowrap"),
        Column("reason", _("Reason"), link="get_absolute_url", css="main"),
        Column("asked_by", _("Asked by"), note="asked_at"),
        Column("confirmed_by", _("Confirmed by"), note="confirmed_at"),
    ]
    empty = _("Nobody has asked to erase a file. That is done from the document's card.")


class HoldTable(Table):
    columns = [
        Column(
            "what",
            _("Document or case file"),
            lambda hold: hold.document or hold.case,
            link=lambda hold: (hold.document or hold.case).get_absolute_url(),
        ),
        Column("reason", _("Reason"), css="main"),
        Column("placed_by", _("Put on hold by"), note="placed_at"),
        Column("lift", template="archive/lift_button.html", css="buttons"),
    ]
    empty = _("Nothing is on hold. A hold keeps a document or a case file from being destroyed.")


class DocumentTable(Table):
    columns = [
        Column("number", _("Number"), link="get_absolute_url", css="nowrap"),
        Column("date", _("Date"), lambda card: timezone.localdate(card.registered_at)),
        Column(
            "summary",
            _("Summary"),
            lambda card: gettext("Destroyed") if card.destroyed_at else card.summary,
            note="correspondent",
            note_label=_("Correspondent"),
            css="main",
        ),
        Column("sheets", _("Sheets"), css="numeric"),
    ]
    ordering = "registered_at"
    empty = _("Every finished document of this year is in a case file.")

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.select_related("correspondent", "placement")

    def log_export(self, rows: Iterable[Any]) -> None:
        assert self.request is not None
        log_accesses(current_user(self.request), Document.objects.filter(pk__in=[row.pk for row in rows]), "export")


class ContentsTable(DocumentTable):
    columns = [*DocumentTable.columns, Column("volume", _("Volume"), "placement.volume", css="numeric")]
    empty = _("Documents come here from their cards, or from the journal's ticked rows.")


def volume_table(lines: list[VolumeLine], year: int, request: Any) -> Table:
    def quarter(place: int, name: str) -> Column:
        return Column(
            name, _("Quarter %(number)s") % {"number": name}, lambda line: line.quarters[place], css="numeric"
        )

    columns = [
        Column("name", _("Journal"), css="main"),
        *(quarter(place, name) for place, name in enumerate(["I", "II", "III", "IV"])),
        Column("total", str(year), css="numeric"),
        Column("year_before", str(year - 1), css="numeric"),
    ]
    empty = _("Nothing was registered in this year or the one before.")
    return Table(lines[:-1], request, footer=lines[-1:], columns=columns, paged=False, empty=empty)
