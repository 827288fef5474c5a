"""The rows of lists, for pages and REST alike."""

from typing import Any

from django.db.models import QuerySet

from dms.control.forms import DisciplineListForm
from dms.control.reports.discipline import tasks_as_of
from dms.people.models import User
from dms.resolutions.models import Task


def prefetch_for_list(rows: QuerySet[Any]) -> QuerySet[Any]:
    # Fetched afterwards: a join would be made for every row that is sorted, not only for those shown.
    if rows.model is Task:
        return rows.prefetch_related("document", "appointed", "author")
    return rows.prefetch_related("correspondent")


def with_outcome(rows: QuerySet[Any], outcome: str) -> QuerySet[Any]:
    return rows.filter(outcome=outcome) if outcome else rows


def counted_tasks(user: User, form: DisciplineListForm) -> QuerySet[Task]:
    """What a figure of the discipline report counted."""
    return with_outcome(tasks_as_of(user, form.scope), form.cleaned_data["outcome"])
