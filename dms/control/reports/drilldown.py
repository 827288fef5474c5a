"""From a figure of a report to the rows that it counted."""

from django.db.models import QuerySet

from dms.control.forms import AppealsListForm, DisciplineListForm
from dms.control.reports import appeals, discipline
from dms.documents.models import Document
from dms.people.models import User
from dms.resolutions.models import Task


def counted_tasks(user: User, form: DisciplineListForm) -> QuerySet[Task]:
    tasks, outcome = discipline.tasks_as_of(user, form.scope), form.cleaned_data["outcome"]
    return tasks.filter(outcome=outcome) if outcome else tasks  # type: ignore[misc]


def counted_appeals(user: User, form: AppealsListForm) -> QuerySet[Document]:
    found, asked = appeals.appeals_in(user, form.scope), form.cleaned_data
    if asked["outcome"]:
        found = found.filter(outcome=asked["outcome"])  # type: ignore[misc]
    if asked["rubric"] is None and not asked["result"]:
        return found
    return appeals.raising(found, form.period, asked["rubric"], asked["result"], national=asked["by"] == "national")
