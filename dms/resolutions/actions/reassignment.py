"""Moving a task to someone else: correcting the executor, and handing over a leaver's work."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.people.models import Party, Role, User
from dms.people.permissions import own_parties, require_role, subordinates
from dms.resolutions.actions.assignments import announce_tasks
from dms.resolutions.actions.closing import end_tasks, revoke_former_executors
from dms.resolutions.deadlines import move_tasks, record_corrections
from dms.resolutions.models import Extension, Report, Task
from dms.resolutions.permissions import REASSIGN, TaskPermissions, require
from dms.resolutions.selectors import depth_first, item_tasks, unfinished_below
from dms.resolutions.validators import validate_downwards, validate_executors, validate_new_to_item

REASSIGNED = Action("task.reassigned", gettext_lazy("Task reassigned"))
HANDED_OVER = Action("task.handed_over", gettext_lazy("Task handed over"))


@change()
def reassign_task(actor: User, task: Task, executor: Party) -> Task:
    """Give an open or returned task to someone else, with the same deadline. What was passed on is cancelled."""
    permissions = REASSIGN.check(actor, task)
    validate_executors(task.document, [executor], "executor")
    if executor == task.appointed and task.state == Task.State.OPEN:
        raise ValidationError({"executor": _("%(name)s already has this task.") % {"name": executor.name}})
    validate_downwards(task.parent, [executor], "executor")
    displaced = [task] if task.state == Task.State.OPEN else []
    displaced += (below := unfinished_below(task))
    end_tasks(below, Task.State.CANCELLED)
    end_tasks([task], Task.State.REPLACED)
    validate_new_to_item(task, [executor], "executor")
    given_by = permissions.party if permissions.acting_for(task.author) else None
    new = _copy(task, executor, given_by=given_by)
    announce_tasks(permissions, REASSIGNED, task.document, task.author, [new], displaced, task=new.pk)
    revoke_former_executors(task.document)
    return new


@change()
def hand_over_task(actor: User, task: Task, successor: Party) -> Task:
    """Give a leaver's task to a successor as it stands: its deadline, its subtree, and what awaits a decision.

    Nobody opens to another a document that is closed to themselves: such work moves only among its participants.
    A successor who already works on the item keeps one task, the higher of the two. Returns the task that carries
    the work on. A returned task is with its author already, and stays as it is.
    """
    require_role(actor, Role.ADMIN, Role.MANAGER)
    task.refresh_from_db()
    require(actor.role == Role.ADMIN or task.appointed_id in subordinates(own_parties(actor)))
    if not (can_see(actor, task.document) or task.document.participants.filter(party=successor).exists()):
        message = _("Work on a document that is closed to you can go only to someone who already takes part in it.")
        raise ValidationError({"successor": message})
    if not task.unfinished:
        raise Conflict(_("This task is no longer open."))
    if task.state == Task.State.RETURNED:
        return task
    validate_executors(task.document, [successor], "successor")
    if successor == task.appointed:
        raise ValidationError({"successor": _("%(name)s already has this task.") % {"name": successor.name}})

    held = item_tasks(task).filter(appointed=successor, state__in=Task.UNFINISHED)
    other = min(held, key=_rank, default=None)
    if other and other.state != Task.State.RETURNED and _rank(other) <= _rank(task):
        carrier = other
    else:
        validate_downwards(task.parent if task.is_work else None, [successor], "successor")
        carrier = _copy(task, successor, state=task.state, executor=task.executor, given_by=task.given_by)
        task.reports.filter(state=Report.State.SUBMITTED).update(task=carrier)
        task.extensions.filter(state=Extension.State.ASKED).update(task=carrier)
        if other:
            _merge(other, carrier)
    _merge(task, carrier)
    announce_tasks(TaskPermissions(actor), HANDED_OVER, task.document, None, [carrier], task=carrier.pk)
    return carrier


@change()
def restore_task(actor: User, task: Task) -> None:
    """A step of undoing a handover: give back a task that was merged into another, if its item is still in hand."""
    task.refresh_from_db()
    item = item_tasks(task).filter(state__in=Task.UNFINISHED)
    above = item.filter(pk=task.parent_id, state=Task.State.OPEN) if task.parent_id else item.filter(Task.WORK)
    if above.exists() and not item.filter(appointed=task.appointed).exists():
        validate_executors(task.document, [task.appointed], "employee")
        new = _copy(task, task.appointed, given_by=task.given_by)
        limit = task.parent.due_on if task.parent else task.document.due_on
        if limit:
            record_corrections(task.document, move_tasks(task.document, task.parent, limit, limit))
        announce_tasks(TaskPermissions(actor), HANDED_OVER, task.document, None, [new], task=new.pk)


def _rank(task: Task) -> tuple[bool, int, bool]:
    """Lowest for the task that answers for most."""
    return not task.is_work, task.level, task.role != Task.Role.LEAD


def _copy(task: Task, appointed: Party, **differences: Any) -> Task:
    kept = ("document", "resolution_id", "parent_id", "level", "item", "role", "text", "author", "due_on", "urgency_id")
    same = {name: getattr(task, name) for name in kept}
    return Task.objects.create(appointed=appointed, replaces=task, **same, **differences)


def _merge(task: Task, carrier: Task) -> None:
    """End `task`, and hang what was passed on from it under `carrier`."""
    if carrier.level != task.level:
        below = [one.pk for one in depth_first(item_tasks(task), task)]
        Task.objects.filter(pk__in=below).update(level=F("level") + carrier.level - task.level)
    task.children.update(parent=carrier, author=carrier.appointed)
    end_tasks([task], Task.State.REPLACED)
    if carrier.due_on and carrier.due_on != task.due_on:
        record_corrections(task.document, move_tasks(task.document, carrier, carrier.due_on, carrier.due_on))
