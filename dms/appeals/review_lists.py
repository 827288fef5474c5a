"""What a figure of the review counted, for pages and REST alike."""

from django.db.models import QuerySet

from dms.appeals.forms.reports import AppealsListForm
from dms.appeals.review import Question, appeals_in, questions_of
from dms.control.selectors import with_outcome
from dms.db.bulk import among
from dms.documents.models import Document
from dms.people.models import User


def counted_questions(user: User, form: AppealsListForm) -> list[Question]:
    """For a figure of the review by rubric."""
    asked = form.cleaned_data
    appeals = with_outcome(appeals_in(user, form.scope), asked["outcome"])
    return questions_of(appeals, form.period, asked["rubric"], asked["result"], national=asked["by"] == "national")


def counted_appeals(user: User, form: AppealsListForm) -> QuerySet[Document]:
    """For any other figure. A rubric or a result leaves the appeals with such a question."""
    asked = form.cleaned_data
    appeals = with_outcome(appeals_in(user, form.scope), asked["outcome"])
    if asked["rubric"] is None and not asked["result"]:
        return appeals
    return appeals.filter(among(question.document for question in counted_questions(user, form)))
