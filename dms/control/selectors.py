"""The rows of lists, for pages and REST alike."""

from typing import Any

from django.db.models import QuerySet

from dms.control.forms import AppealsListForm, DisciplineListForm
from dms.control.reports.appeals import Question, appeals_in, questions_of
from dms.control.reports.discipline import tasks_as_of
from dms.db.bulk import among
from dms.documents.models import Document
from dms.people.models import User
from dms.resolutions.models import Task


def prefetch_for_list(rows: QuerySet[Any]) -> QuerySet[Any]:
    # Fetched afterwards: a join would be made for every row that is sorted, not only for those shown.
    if rows.model is Task:
        return rows.prefetch_related("document", "appointed", "author")
    return rows.prefetch_related("correspondent")


def _with_outcome(rows: QuerySet[Any], outcome: str) -> QuerySet[Any]:
    return rows.filter(outcome=outcome) if outcome else rows


def counted_tasks(user: User, form: DisciplineListForm) -> QuerySet[Task]:
    """What a figure of the discipline report counted."""
    return _with_outcome(tasks_as_of(user, form.scope), form.cleaned_data["outcome"])


def counted_questions(user: User, form: AppealsListForm) -> list[Question]:
    """What a figure of the review by rubric counted."""
    asked = form.cleaned_data
    appeals = _with_outcome(appeals_in(user, form.scope), asked["outcome"])
    return questions_of(appeals, form.period, asked["rubric"], asked["result"], national=asked["by"] == "national")


def counted_appeals(user: User, form: AppealsListForm) -> QuerySet[Document]:
    """What any other figure of the review counted. A rubric or a result leaves the appeals with such a question."""
    asked = form.cleaned_data
    appeals = _with_outcome(appeals_in(user, form.scope), asked["outcome"])
    if asked["rubric"] is None and not asked["result"]:
        return appeals
    return appeals.filter(among(question.document for question in counted_questions(user, form)))
