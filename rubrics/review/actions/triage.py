"""What an admin does with a suggestion short of applying it."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import TypedDict

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.people.models import Party, User
from dms.text.names import one_line
from rubrics.apps import REVIEW
from rubrics.models import Group, Suggestion
from rubrics.review.selectors import evidence_for, suggestions_for

EDITED = Action("rubrics.suggestion_edited", gettext_lazy("Rubric suggestion edited"))
POSTPONED = Action("rubrics.suggestion_postponed", gettext_lazy("Rubric suggestion postponed"))
DISMISSED = Action("rubrics.suggestion_dismissed", gettext_lazy("Rubric suggestion dismissed"))
REOPENED = Action("rubrics.suggestion_reopened", gettext_lazy("Rubric suggestion reopened"))

USUAL_POSTPONEMENT = timedelta(days=30)


class GroupEdit(TypedDict, total=False):
    name: str
    responsible: Party | None


def pending_suggestion(actor: User, suggestion: Suggestion, version: int | None = None) -> Suggestion:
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
    suggestion = pending_suggestion(actor, suggestion, version)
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
    suggestion = pending_suggestion(actor, suggestion)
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
    suggestion, today = pending_suggestion(actor, suggestion), timezone.localdate()
    if until and until <= today:
        raise ValidationError({"until": _("Choose a day in the future.")})
    suggestion.state, suggestion.postponed_until = Suggestion.State.POSTPONED, until or today + USUAL_POSTPONEMENT
    suggestion.save()
    POSTPONED.record(actor, suggestion=suggestion.pk, until=suggestion.postponed_until)
    return suggestion


@change()
def dismiss_suggestion(actor: User, suggestion: Suggestion) -> Suggestion:
    suggestion = pending_suggestion(actor, suggestion)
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
