"""What an executor answers, and what the author makes of it."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, User
from dms.resolutions import permissions
from dms.resolutions.actions.closing import close, complete_if_done, finish
from dms.resolutions.models import Report, Task
from dms.resolutions.notes import note
from dms.resolutions.selectors import unfinished_below

REPORTED = Action("task.reported", gettext_lazy("Report submitted"))
ACCEPTED = Action("task.accepted", gettext_lazy("Report accepted"))
SENT_BACK = Action("task.rework", gettext_lazy("Report returned for rework"))
RETURNED = Action("task.returned", gettext_lazy("Task returned as misrouted"))
ACKNOWLEDGED = Action("task.acknowledged", gettext_lazy("Taken note of"))


@change()
def submit_report(actor: User, task: Task, text: str, executor: Party | None = None) -> Report:
    """Say what was done. `executor` is who did it, if that is not the one who reports."""
    standing = permissions.REPORT.begin(actor, task)
    text = note(text, "text")
    if executor and executor.pk == task.document.subject_id:
        raise ValidationError({"executor": _("The complaint is about %(name)s.") % {"name": executor.name}})
    # A clerk who types in the report of a unit without logins has not done its work.
    did_it = task.appointed_id in standing.own | standing.substituted
    task.state, task.executor = Task.State.REPORTED, executor or (standing.party if did_it else None)
    task.save(update_fields=["state", "executor"])
    report = task.reports.create(text=text, author=standing.party, on_behalf_of=standing.acting_for(task.appointed))
    event = standing.record(REPORTED, task.document_id, task.appointed, task=task.pk, note=text)
    notify(permissions.to_tell_above(task), event)
    return report


def _judge(standing: permissions.TaskPermissions, task: Task, verdict: str, comment: str) -> None:
    task.reports.filter(state=Report.State.SUBMITTED).update(
        state=verdict,
        comment=comment,
        decided_by=standing.party,
        decided_for=standing.acting_for(task.author),
        decided_at=timezone.now(),
    )


@change()
def accept_report(actor: User, task: Task, comment: str = "") -> None:
    """The task, and the work still open below it, count as done when the report was made."""
    standing = permissions.ACCEPT.begin(actor, task)
    comment = note(comment, "comment", required=False)
    report = task.reports.last()
    task.completed_at = report.made_at if report else timezone.now()
    _judge(standing, task, Report.State.ACCEPTED, comment)
    close([task], Task.State.DONE)
    below = [one for one in unfinished_below(task) if one.is_work]
    finish(below, task.completed_at)
    event = standing.record(ACCEPTED, task.document_id, task.author, task=task.pk, note=comment)
    notify([one.appointed_id for one in (task, *below)], event)
    if task.parent_id is None:
        complete_if_done(actor, task.document)


@change()
def send_for_rework(actor: User, task: Task, comment: str) -> None:
    standing = permissions.REWORK.begin(actor, task)
    comment = note(comment, "comment")
    _judge(standing, task, Report.State.RETURNED, comment)
    task.state, task.executor = Task.State.OPEN, None
    task.save(update_fields=["state", "executor"])
    notify([task.appointed_id], standing.record(SENT_BACK, task.document_id, task.author, task=task.pk, note=comment))


@change()
def return_task(actor: User, task: Task, reason: str) -> None:
    """Hand a task back to its author as misrouted. Its term runs on; what was passed on from it is cancelled."""
    standing = permissions.RETURN.begin(actor, task)
    task.state, task.reason = Task.State.RETURNED, note(reason, "reason")
    task.returned_at = timezone.now()
    task.save(update_fields=["state", "reason", "returned_at"])
    task.extensions.lapse()
    below = unfinished_below(task)
    close(below, Task.State.CANCELLED, task.reason)
    event = standing.record(RETURNED, task.document_id, task.appointed, task=task.pk, note=task.reason)
    notify([*permissions.to_tell_above(task), *(one.appointed_id for one in below)], event)


@change()
def acknowledge_task(actor: User, task: Task) -> None:
    """Take note of what was sent for information. A document that asked for nothing more completes with it."""
    standing = permissions.ACKNOWLEDGE.begin(actor, task)
    task.completed_at, task.executor = timezone.now(), standing.party
    close([task], Task.State.DONE)
    standing.record(ACKNOWLEDGED, task.document_id, task.appointed, task=task.pk)
    if not task.document.tasks.exclude(role=Task.Role.INFORMATION).exists():
        complete_if_done(actor, task.document)
