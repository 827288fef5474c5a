"""What an executor answers, and what the author makes of it."""

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.permissions import can_manage
from dms.history.actions import Action
from dms.notices.actions import notify
from dms.people.models import Party, User
from dms.resolutions.actions.closing import close_from_above, complete_if_done, end_tasks, revoke_former_executors
from dms.resolutions.models import Report, Task
from dms.resolutions.permissions import READ, REVIEW, WORK, TaskPermissions, complained_of
from dms.resolutions.selectors import has_reviewer, reviewers_to_notify, unfinished_below
from dms.resolutions.signals import report_accepted
from dms.resolutions.validators import clean_note

REPORTED = Action("task.reported", gettext_lazy("Report submitted"))
ACCEPTED = Action("task.accepted", gettext_lazy("Report accepted"))
SENT_BACK = Action("task.rework", gettext_lazy("Report returned for rework"))
RETURNED = Action("task.returned", gettext_lazy("Task returned as misrouted"))
ACKNOWLEDGED = Action("task.acknowledged", gettext_lazy("Taken note of"))


@change()
def submit_report(actor: User, task: Task, text: str, executor: Party | None = None) -> Report:
    """Say what was done. `executor` is who did it, if that is not the one who reports."""
    permissions = WORK.check(actor, task)
    text = clean_note(text, "text")
    if executor and executor.pk in complained_of(task.document):
        raise ValidationError({"executor": _("The complaint is about %(name)s.") % {"name": executor.name}})
    # A clerk who types in the report of a unit without logins has not done its work.
    did_it = task.appointed_id in permissions.own | permissions.substituted
    task.state, task.executor = Task.State.REPORTED, executor or (permissions.party if did_it else None)
    task.save(update_fields=["state", "executor"])
    report = task.reports.create(
        text=text, author=permissions.party, on_behalf_of=permissions.acting_for(task.appointed)
    )
    # Only a clerk is refused: they have a way out, and anyone else would be made late by it.
    if can_manage(actor, task.document) and not has_reviewer(task):
        raise Conflict(_("Nobody else can accept this report. Address the document to a manager, or close the case."))
    event = permissions.record(REPORTED, task.document_id, task.appointed, task=task.pk, note=text)
    notify(reviewers_to_notify(task), event)
    return report


def _decide_report(permissions: TaskPermissions, task: Task, verdict: str, comment: str) -> None:
    task.reports.filter(state=Report.State.SUBMITTED).update(
        state=verdict,
        comment=comment,
        decided_by=permissions.party,
        decided_for=permissions.acting_for(task.author),
        decided_at=timezone.now(),
    )


@change()
def accept_report(actor: User, task: Task, comment: str = "") -> None:
    """Accept the report. The task counts as done when the report was made; work still open below it is closed."""
    permissions = REVIEW.check(actor, task)
    comment = clean_note(comment, "comment", required=False)
    report = task.reports.last()
    task.completed_at = report.made_at if report else timezone.now()
    _decide_report(permissions, task, Report.State.ACCEPTED, comment)
    end_tasks([task], Task.State.DONE)
    below = [one for one in unfinished_below(task) if one.is_work]
    close_from_above(below)
    event = permissions.record(ACCEPTED, task.document_id, task.author, task=task.pk, note=comment)
    notify([one.appointed_id for one in (task, *below)], event)
    report_accepted.send(Task, task=task)
    complete_if_done(actor, task)


@change()
def send_for_rework(actor: User, task: Task, comment: str) -> None:
    """Send the report back."""
    permissions = REVIEW.check(actor, task)
    comment = clean_note(comment, "comment")
    _decide_report(permissions, task, Report.State.RETURNED, comment)
    task.state, task.executor = Task.State.OPEN, None
    task.save(update_fields=["state", "executor"])
    notify(
        [task.appointed_id], permissions.record(SENT_BACK, task.document_id, task.author, task=task.pk, note=comment)
    )


@change()
def return_task(actor: User, task: Task, reason: str) -> None:
    """Hand a task back to its author as misrouted. Its deadline runs on; what was passed on from it is cancelled."""
    permissions = WORK.check(actor, task)
    task.state, task.reason = Task.State.RETURNED, clean_note(reason, "reason")
    task.returned_at = timezone.now()
    task.save(update_fields=["state", "reason", "returned_at"])
    task.extensions.lapse()
    below = unfinished_below(task)
    end_tasks(below, Task.State.CANCELLED, task.reason)
    event = permissions.record(RETURNED, task.document_id, task.appointed, task=task.pk, note=task.reason)
    notify([*reviewers_to_notify(task), *(one.appointed_id for one in below)], event)
    revoke_former_executors(task.document)


@change()
def acknowledge_task(actor: User, task: Task) -> None:
    """Take note of what was sent for information. A document that asked for nothing more completes with it."""
    permissions = READ.check(actor, task)
    task.completed_at, task.executor = timezone.now(), permissions.party
    end_tasks([task], Task.State.DONE)
    permissions.record(ACKNOWLEDGED, task.document_id, task.appointed, task=task.pk)
    complete_if_done(actor, task)
