"""Ending tasks, and with the last of them the document."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.actions.completion import mark_completed
from dms.documents.models import Document, Link
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import User
from dms.resolutions import permissions
from dms.resolutions.models import Extension, Report, Task
from dms.resolutions.notes import note
from dms.resolutions.selectors import unfinished_below
from dms.resolutions.terms import is_appeal

CANCELLED = Action("task.cancelled", gettext_lazy("Task cancelled"))
FINISHED = Action("task.finished", gettext_lazy("Remaining tasks closed"))


def close(tasks: Sequence[Task], state: str, reason: str = "") -> None:
    """Give the tasks their last state. Whatever waited for a decision on them lapses."""
    now = timezone.now()
    for task in tasks:
        task.state, task.closed_at, task.reason = state, now, reason or task.reason
    Task.objects.bulk_update(tasks, ["state", "closed_at", "completed_at", "executor", "reason"])
    Report.objects.filter(task__in=tasks, state=Report.State.SUBMITTED).update(
        state=Report.State.LAPSED, decided_at=now
    )
    Extension.objects.filter(task__in=tasks).lapse()


def finish(tasks: Sequence[Task], at: datetime) -> None:
    """Count unfinished work as done at `at`, or when it was reported. What is only to be read stays to be read."""
    close([task for task in tasks if task.state == Task.State.RETURNED], Task.State.CANCELLED)
    done = [task for task in tasks if task.unfinished and task.is_work]
    reports = Report.objects.filter(task__in=done, state=Report.State.SUBMITTED)
    reported = dict(reports.values_list("task", "made_at"))
    reports.update(state=Report.State.ACCEPTED, decided_at=timezone.now())
    for task in done:
        task.completed_at = reported.get(task.pk) or max(at, task.created_at)
    close(done, Task.State.DONE)


def complete_if_done(actor: User, document: Document) -> None:
    """Complete the document if no item is left. An appeal also needs its reply to have gone out."""
    ended = (Task.State.CANCELLED, Task.State.REPLACED, Task.State.ARCHIVED)
    items = list(document.tasks.filter(parent=None).exclude(state__in=ended))
    items = [task for task in items if task.is_work] or items
    if document.state != Document.State.OPEN or not items or any(task.unfinished for task in items):
        return
    replies = document.backlinks.filter(type=Link.Type.REPLY, source__dispatched_at__isnull=False)
    if is_appeal(document) and not replies.exclude(source__state=Document.State.ANNULLED).exists():
        return
    document.extensions.lapse()
    mark_completed(actor, document, max((task.completed_at for task in items if task.completed_at), default=None))


@change()
def cancel_task(actor: User, task: Task, reason: str) -> None:
    """Call off a task and all that is unfinished below it. The last lead takes the co-executors along."""
    standing = permissions.CANCEL.begin(actor, task)
    reason = note(reason, "reason")
    called_off = [task]
    same_item = {"resolution": task.resolution_id, "item": task.item, "parent": task.parent_id}
    fellows = Task.objects.filter(state__in=Task.UNFINISHED, **same_item).exclude(pk=task.pk)
    if task.role == Task.Role.LEAD and not fellows.filter(role=Task.Role.LEAD).exists():
        called_off += fellows.filter(role=Task.Role.CO)
    called_off += [below for one in called_off for below in unfinished_below(one)]
    close(called_off, Task.State.CANCELLED, reason)
    event = standing.record(CANCELLED, task.document_id, task.author, task=task.pk, note=f"{task.appointed}: {reason}")
    notify([one.appointed_id for one in called_off], event)
    if task.parent_id is None and task.is_work:
        complete_if_done(actor, task.document)


@change()
def cancel_open_tasks(actor: User, document: Document, reason: str) -> None:
    """A step of annulment. The caller checks permission."""
    document.extensions.lapse()
    if tasks := list(document.tasks.filter(state__in=Task.UNFINISHED)):
        close(tasks, Task.State.CANCELLED, reason)
        notify([task.appointed_id for task in tasks], CANCELLED.record(actor, document.pk, note=reason))


@change()
def finish_open_tasks(actor: User, document: Document) -> None:
    """A step of closing a card. The caller checks permission."""
    document.extensions.lapse()
    if tasks := [task for task in document.tasks.filter(state__in=Task.UNFINISHED) if task.is_work]:
        finish(tasks, document.completed_at or timezone.now())
        notify([task.appointed_id for task in tasks], FINISHED.record(actor, document.pk))
