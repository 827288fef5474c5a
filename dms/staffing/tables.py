from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from dms.people.models import Substitution
from dms.web.tables import Column, Table


def _state(row: Substitution) -> object:
    return _("in force") if row.starts_on <= timezone.localdate() <= row.ends_on else ""


class SubstitutionTable(Table):
    empty = _("No substitute has been named.")
    ordering = "-ends_on"
    columns = [
        Column("absent", _("Who is away"), "absent.name", order_by="absent__key", css="main"),
        Column("substitute", _("Substitute"), "substitute.name", order_by="substitute__key"),
        Column("starts_on", _("First day"), order_by="starts_on"),
        Column("ends_on", _("Last day"), order_by="ends_on"),
        Column("state", _("State"), _state, style=lambda row: "badge good"),
        Column("end", template="staffing/end_button.html", css="buttons"),
    ]


class DepartureTable(Table):
    empty = _("Nobody has left.")
    columns = [
        Column("employee", _("Who left"), order_by="employee__key", css="main"),
        Column("left_on", _("Day of leaving"), "employee.left_on", order_by="employee__left_on"),
        Column("successor", _("Successor"), "successor.name"),
        Column("undo", template="staffing/undo_button.html", css="buttons"),
    ]


class HandoverTable(Table):
    """Its rows hold a `task` and the form's `field` for it."""

    empty = _("There are no tasks to show.")
    columns = [
        Column("number", _("Document"), "task.document", link="task.get_absolute_url", css="nowrap"),
        Column("task", _("Task"), lambda row: row["task"].text or row["task"].document.summary, css="main"),
        Column("deadline", _("Deadline"), "task.due_on", style=lambda row: "late" if row["task"].overdue else ""),
        Column("receiver", _("Goes to"), template="web/field_cell.html", css="control"),
    ]
