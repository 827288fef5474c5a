"""Ending tasks, and the one place that decides when a document is complete."""

from collections.abc import Callable, Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.actions.access import shut_out_of_replies
from dms.documents.actions.completion import mark_completed
from dms.documents.models import Access, Document, Journal, Participant
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import User
from dms.people.permissions import present_parties
from dms.resolutions.models import Extension, Report, Task
from dms.resolutions.permissions import CANCEL
from dms.resolutions.selectors import is_answered, item_tasks, unfinished_below
from dms.resolutions.validators import clean_note

CANCELLED = Action("task.cancelled", gettext_lazy("Task cancelled"))
FINISHED = Action("task.finished", gettext_lazy("Remaining tasks closed"))

# Added by higher parts: whether a reply would still leave some question of this appeal without an outcome.
APPEAL_HOLDS: list[Callable[[Document], bool]] = []


def end_tasks(tasks: Sequence[Task], state: str, reason: str = "") -> None:
    """Give the tasks their last state. Whatever waited for a decision on them lapses."""
    now = timezone.now()
    for task in tasks:
        task.state, task.closed_at, task.reason = state, now, reason or task.reason
    Task.objects.bulk_update(tasks, ["state", "closed_at", "completed_at", "executor", "reason"])
    waiting = Report.objects.filter(task__in=tasks, state=Report.State.SUBMITTED)
    waiting.update(state=Report.State.LAPSED, decided_at=now)
    Extension.objects.filter(task__in=tasks).lapse()


def close_from_above(tasks: Sequence[Task]) -> None:
    """End work that nobody accepted. A returned task was never taken up, so it is only cancelled."""
    end_tasks([task for task in tasks if task.state == Task.State.RETURNED], Task.State.CANCELLED)
    end_tasks([task for task in tasks if task.unfinished], Task.State.CLOSED)


@change()
def complete_document(actor: User, document: Document, at: datetime | None = None, note: str = "") -> None:
    """Complete the document and close the work left on it. What is only to be read stays to be read."""
    document.extensions.lapse()
    if tasks := list(document.tasks.filter(Task.LIVE_WORK)):
        close_from_above(tasks)
        notify([task.appointed_id for task in tasks], FINISHED.record(actor, document.pk))
    mark_completed(actor, document, at and max(at, document.registered_at), note)


def is_completed_by_letter(document: Document) -> bool:
    """Whether sending this letter, or the reply to this document, would complete it.

    An appeal ends with its reply. Another document may have items that a letter does not settle.
    """
    if document.state != Document.State.OPEN:
        return False
    if document.journal.type == Journal.Type.APPEALS:
        return not _is_held(document)
    return not document.tasks.filter(Task.LIVE_WORK).exists()


def _is_held(appeal: Document) -> bool:
    return any(holds(appeal) for holds in APPEAL_HOLDS)


def complete_by_letter(actor: User, document: Document, at: datetime) -> None:
    """After this letter, or the reply to this document, was dispatched."""
    if is_completed_by_letter(document):
        complete_document(actor, document, at)


def complete_if_done(actor: User, task: Task) -> None:
    """After `task` was accepted or read: complete its document if that was the last thing asked for."""
    document = task.document
    items = list(document.tasks.filter(parent=None))
    if any(one.is_work for one in items):
        items = [one for one in items if one.is_work]
    if document.state != Document.State.OPEN or task not in items or any(one.unfinished for one in items):
        return
    done = [one for one in items if one.state == Task.State.DONE]
    if all(one.role == Task.Role.CO for one in done) or _needs_letter(document):
        return
    complete_document(actor, document, max(one.completed_at for one in done if one.completed_at))


def _needs_letter(document: Document) -> bool:
    if document.journal.type == Journal.Type.APPEALS:
        return not is_answered(document) or _is_held(document)
    return document.journal.type == Journal.Type.OUTGOING and document.dispatched_at is None


def revoke_former_executors(document: Document) -> None:
    """Close a confidential or restricted card to those whose only tasks on it were reassigned or cancelled."""
    if document.access == Access.ORDINARY:
        return
    withdrawn = document.tasks.filter(state__in=Task.WITHDRAWN).values("appointed")
    in_force = document.tasks.exclude(state__in=Task.WITHDRAWN)
    staying = {
        *in_force.values_list("appointed", flat=True),
        *document.resolutions.values_list("author", flat=True),
    }
    # A leaver cannot sign in, and must still be inside if the leaving is undone.
    former = present_parties().filter(pk__in=withdrawn).exclude(pk__in=staying - {None})
    document.participants.filter(reason=Participant.Reason.WORK, party__in=former).delete()
    shut_out_of_replies(document, former)


@change()
def cancel_task(actor: User, task: Task, reason: str) -> None:
    """Cancel the task, what is unfinished below it, and a lead's co-executors. This never completes the document."""
    permissions = CANCEL.check(actor, task)
    reason = clean_note(reason, "reason")
    cancelled = [task]
    siblings = item_tasks(task).filter(parent=task.parent_id, state__in=Task.UNFINISHED).exclude(pk=task.pk)
    if task.role == Task.Role.LEAD and not siblings.filter(role=Task.Role.LEAD).exists():
        cancelled += siblings.filter(role=Task.Role.CO)
    cancelled += [below for one in cancelled for below in unfinished_below(one)]
    end_tasks(cancelled, Task.State.CANCELLED, reason)
    note = f"{task.appointed}: {reason}"
    event = permissions.record(CANCELLED, task.document_id, task.author, task=task.pk, note=note)
    notify([one.appointed_id for one in cancelled], event)
    revoke_former_executors(task.document)


@change()
def cancel_open_tasks(actor: User, document: Document, reason: str) -> None:
    """A step of annulment. The caller checks permission."""
    document.extensions.lapse()
    if tasks := list(document.tasks.filter(state__in=Task.UNFINISHED)):
        end_tasks(tasks, Task.State.CANCELLED, reason)
        notify([task.appointed_id for task in tasks], CANCELLED.record(actor, document.pk, note=reason))
