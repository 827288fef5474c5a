"""What an admin does with a suggestion short of applying it."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import TypedDict

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.visibility import learnable, visible_to
from dms.history.actions import Action
from dms.jobs import queue
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import Party, Role, User
from dms.people.permissions import require_role
from dms.text.names import one_line
from dms.web.paging import Page, page_of
from rubrics.apps import REVIEW
from rubrics.models import Evidence, Group, Suggestion
from rubrics.words import learned_words_usable

EDITED = Action("rubrics.suggestion_edited", gettext_lazy("Rubric suggestion edited"))
POSTPONED = Action("rubrics.suggestion_postponed", gettext_lazy("Rubric suggestion postponed"))
DISMISSED = Action("rubrics.suggestion_dismissed", gettext_lazy("Rubric suggestion dismissed"))
REOPENED = Action("rubrics.suggestion_reopened", gettext_lazy("Rubric suggestion reopened"))
REVIEW_ASKED = Action("rubrics.review_asked", gettext_lazy("Rubric review asked for"))

USUAL_POSTPONEMENT = timedelta(days=30)


class GroupEdit(TypedDict, total=False):
    name: str
    responsible: Party | None


def suggestions_for(user: User) -> QuerySet[Suggestion]:
    require_role(user, Role.ADMIN)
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


def held(actor: User, suggestion: Suggestion, version: int | None = None) -> Suggestion:
    """The undecided suggestion as it is now, under the write lock."""
    current = suggestions_for(actor).filter(pk=suggestion.pk).first()
    if current is None or not current.pending:
        raise Conflict(_("This suggestion has already been decided or withdrawn."))
    if version not in (None, current.version):
        raise Conflict(_("This suggestion has changed since you opened it. Look at it again."))
    return current


def close(suggestion: Suggestion, state: Suggestion.State) -> None:
    suggestion.state, suggestion.decided_at, suggestion.postponed_until = state, timezone.now(), None
    suggestion.save()
    # No review will refresh them again, and their documents may yet be restricted.
    Group.objects.filter(suggestion=suggestion).update(keywords=[])


def _edited(actor: User, suggestion: Suggestion) -> Suggestion:
    suggestion.edited, suggestion.version = True, suggestion.version + 1
    suggestion.save()
    EDITED.record(actor, suggestion=suggestion.pk)
    return suggestion


@change()
def edit_groups(
    actor: User, suggestion: Suggestion, edits: Sequence[GroupEdit], version: int | None = None
) -> Suggestion:
    """Rename the groups, in their order, and pick their responsible units."""
    suggestion = held(actor, suggestion, version)
    groups = list(suggestion.groups.all())
    if suggestion.change == Suggestion.Change.RETIRE:
        raise ValidationError(_("A retirement has nothing to edit."))
    if len(edits) != len(groups):
        raise ValidationError({"groups": _("Give one entry for each group.")})
    for group, edit in zip(groups, edits, strict=True):
        group.name = one_line(edit.get("name", group.name))
        group.responsible = edit.get("responsible", group.responsible)
        group.clean_fields(exclude=["keywords", "responsible"])
        group.save()
    return _edited(actor, suggestion)


@change()
def move_documents(actor: User, suggestion: Suggestion, documents: Collection[int], group: int | None) -> Suggestion:
    """Put documents of the evidence into the group with this id; with None they stay where they are filed."""
    suggestion = held(actor, suggestion)
    if not suggestion.regroupable:
        raise ValidationError(_("The documents of this suggestion cannot be regrouped."))
    if group is not None and group not in [one.pk for one in suggestion.groups.all()]:
        raise ValidationError({"group": _("This suggestion has no such group.")})
    chosen = evidence_for(actor).filter(suggestion=suggestion, document__in=documents)
    if not documents or chosen.update(group=group) != len(set(documents)):
        raise ValidationError({"documents": _("Choose documents from this suggestion's evidence.")})
    return _edited(actor, suggestion)


@change()
def postpone_suggestion(actor: User, suggestion: Suggestion, until: date | None = None) -> Suggestion:
    suggestion, today = held(actor, suggestion), timezone.localdate()
    if until and until <= today:
        raise ValidationError({"until": _("Choose a day in the future.")})
    suggestion.state, suggestion.postponed_until = Suggestion.State.POSTPONED, until or today + USUAL_POSTPONEMENT
    suggestion.save()
    POSTPONED.record(actor, suggestion=suggestion.pk, until=suggestion.postponed_until)
    return suggestion


@change()
def dismiss_suggestion(actor: User, suggestion: Suggestion) -> Suggestion:
    suggestion = held(actor, suggestion)
    close(suggestion, Suggestion.State.DISMISSED)
    DISMISSED.record(actor, suggestion=suggestion.pk)
    return suggestion


@change()
def reopen_suggestion(actor: User, suggestion: Suggestion) -> Suggestion:
    """Take back a postponement or a dismissal."""
    shelved = suggestions_for(actor).filter(state__in=[Suggestion.State.POSTPONED, Suggestion.State.DISMISSED])
    if not shelved.filter(pk=suggestion.pk).update(state=Suggestion.State.OPEN, decided_at=None, postponed_until=None):
        raise Conflict(_("This suggestion is neither postponed nor dismissed."))
    REOPENED.record(actor, suggestion=suggestion.pk)
    enqueue(REVIEW)
    return suggestions_for(actor).get(pk=suggestion.pk)


@change()
def ask_for_review(actor: User) -> Job:
    require_role(actor, Role.ADMIN)
    REVIEW_ASKED.record(actor)
    return enqueue(REVIEW)
