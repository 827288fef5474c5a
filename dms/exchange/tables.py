"""The list of imports, and the tables of an import's preview."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from dms.documents.models import Document
from dms.exchange.forms import PreviewForm
from dms.exchange.models import Upload
from dms.web.tables.columns import Column
from dms.web.tables.table import Table


class UploadTable(Table):
    columns = [
        Column("name", _("File"), link="get_absolute_url", css="main"),
        Column("created_at", _("Uploaded"), css="nowrap"),
        Column("state", _("State"), template="exchange/state.html"),
    ]


def _header_row(sheet: dict[str, Any]) -> str:
    row = sheet["header_row"]
    return gettext("Header in row %(row)s") % {"row": row} if row else gettext("No header of its own")


class SheetTable(Table):
    css = "matching"
    columns = [
        Column("name", _("Sheet"), lambda sheet: sheet["name"] or gettext("File"), note=_header_row, css="main"),
        Column("journal", _("Journal"), template="exchange/choice.html"),
        Column("skip", template="exchange/skip.html"),
    ]


class ColumnTable(Table):
    css = "matching"
    columns = [
        Column("heading", _("Column in the file"), note="sheets", css="main"),
        Column("samples", _("First values"), lambda column: " · ".join(column["samples"])),
        Column("column", _("Read as"), template="exchange/choice.html"),
    ]


class JournalTable(Table):
    css = "matching"
    columns = [
        Column("name", _("Journal"), css="main"),
        Column("added", _("New cards")),
        Column("next_number", _("Next number")),
    ]


def state_counts(report: dict[str, Any]) -> list[tuple[str, int]]:
    """The new cards by state, and the restricted among them."""
    states, counts = Document.State, report["states"]
    shown = [states.OPEN, states.COMPLETED, states.ARCHIVED, *([states.ANNULLED] if states.ANNULLED in counts else [])]
    by_state = [(str(state.label), counts.get(state, 0)) for state in shown]
    return [*by_state, (gettext("With restricted access"), report["restricted"])]


def preview_tables(upload: Upload, form: PreviewForm) -> dict[str, Any]:
    report, columns = upload.report or {}, form.column_rows()
    # Sheets are named only beside a column that some of them lack or read otherwise.
    columns = [one | {"sheets": []} if len(one["sheets"]) >= len(form.sheets) else one for one in columns]
    return {
        "sheets": SheetTable(form.sheet_rows()),
        "columns": ColumnTable(columns),
        "journals": JournalTable(report.get("journals", [])),
        "states": state_counts(report) if report.get("states") else [],
    }
