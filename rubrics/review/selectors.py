from collections.abc import Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from dms.documents.visibility import learnable, visible_to
from dms.jobs import queue
from dms.jobs.models import Job
from dms.people.models import User
from dms.web.paging import Page, page_of
from rubrics.apps import REVIEW
from rubrics.models import Evidence, Suggestion
from rubrics.permissions import require_rubric_admin
from rubrics.thesaurus.selectors import learned_words_usable


def suggestions_for(user: User) -> QuerySet[Suggestion]:
    require_rubric_admin(user)
    return Suggestion.objects.prefetch_related("rubrics", "groups__responsible")


def withhold_words(suggestions: Sequence[Suggestion]) -> None:
    """Blank the prefetched groups' key words while they may come from a document that has been restricted."""
    if suggestions and not learned_words_usable():
        for suggestion in suggestions:
            for group in suggestion.groups.all():
                group.keywords = []


def suggestion_for(user: User, pk: int) -> Suggestion:
    found = get_object_or_404(suggestions_for(user), pk=pk)
    withhold_words([found])
    return found


def page_of_suggestions(user: User, state: str, cursor: str | None) -> Page[Suggestion]:
    listed = suggestions_for(user).filter(state=state).defer("picture")
    page = page_of(listed, cursor, "strength" if state == Suggestion.State.OPEN else "id")
    withhold_words(page.rows)
    return page


def latest_job() -> Job | None:
    return queue.latest_job(REVIEW)


def evidence_for(user: User) -> QuerySet[Evidence]:
    return Evidence.objects.filter(Exists((visible_to(user) & learnable()).filter(pk=OuterRef("document"))))


def evidence_rows(user: User, suggestion: Suggestion) -> QuerySet[Evidence]:
    rows = evidence_for(user).filter(suggestion=suggestion).select_related("document__body")
    return rows.prefetch_related("document__filings__rubric")
