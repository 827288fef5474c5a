"""The lists behind the review's figures, and those of the federal report and the classifier."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from dms.appeals.review import RESULTS, AppealOutcome
from dms.control.tables import DOCUMENT_COLUMNS, REGISTERED, SUMMARY, ControlTable, outcome_column
from dms.web.tables import Column, Table

APPEAL_COLUMNS = [
    Column("number", _("Number"), "appeal.number", link="appeal.get_absolute_url", css="nowrap"),
    Column("summary", _("Summary"), "appeal.summary", css="main"),
]


class CountedAppealTable(ControlTable):
    columns = [*DOCUMENT_COLUMNS, outcome_column(dict(AppealOutcome.choices))]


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


class GapTable(Table):
    columns = [*APPEAL_COLUMNS, Column("lack", _("What to mend"), str, link="mending_url")]


class ReadyTable(Table):
    columns = [
        *APPEAL_COLUMNS,
        Column("codes", _("Codes"), lambda row: [one["code"] for one in row.fields["questions"]]),
        Column("statuses", _("Status on the portal"), lambda row: [one["status"] for one in row.fields["questions"]]),
        Column("reported", _("Reported before"), lambda row: bool(row.reported)),
    ]
    empty = _("There is nothing new to report for this month.")


class MappingTable(Table):
    columns = [
        Column("rubric", _("Rubric"), "rubric.name", note="rubric.parent.name"),
        Column("offers", _("Entry of the national classifier"), template="appeals/offers.html"),
    ]
    empty = _("Every rubric of appeals has its national code.")
    paged = False
