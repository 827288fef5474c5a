"""The reply to an appeal is its executor's report. Otherwise dispatch would close their task from above."""

from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, before_commit
from dms.documents.models import Document, Journal
from dms.history.actions import Action
from dms.outgoing.models import Round
from dms.outgoing.selectors.approval import reports_made_by, tasks_accepted_with
from dms.people.models import User, operator
from dms.resolutions.actions.reports import accept_report, submit_report
from dms.resolutions.models import Report, Task
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import replies_to_sender

TAKEN_BACK = Action("task.report_lapsed", gettext_lazy("The reply left its route, so the task is in progress again"))


def _open_tasks(actor: User, draft: Document) -> QuerySet[Task]:
    """Another document may ask for more than a letter, so its executor reports by hand."""
    appeals = replies_to_sender().filter(source=draft, target__journal__type=Journal.Type.APPEALS).values("target")
    permissions = TaskPermissions(actor)
    held = Task.objects.filter(permissions.appointed(), permissions.sees(), Task.WORK, state=Task.State.OPEN)
    return held.filter(document__in=appeals)


def _report(actor: User, round: Round, tasks: QuerySet[Task]) -> None:
    with translation.override(settings.LANGUAGE_CODE):
        text = _("The reply is drafted and on its route.")
    for task in tasks:
        # A clerk's report is refused if nobody else could accept it, and their reply must still go.
        with suppress(Conflict):
            round.reports.add(submit_report(actor, task, text))


def report_reply(actor: User, round: Round) -> None:
    _report(actor, round, _open_tasks(actor, round.document))


def accept_reply(actor: User, draft: Document) -> None:
    """On approving, signing or registering. For one who passed the work down, that is their own report in turn."""
    for task in tasks_accepted_with(actor, draft):
        # Accepting one task closes those below it.
        if Task.objects.filter(pk=task.pk, state=Task.State.REPORTED).exists():
            accept_report(actor, task)
    if round := draft.rounds.filter(state__in=Round.UNDER_WAY).first():
        _report(actor, round, _open_tasks(actor, draft).filter(children__state=Task.State.DONE).distinct())


def recheck_reports(draft: Document) -> None:
    """As the change ends, when it is known whether the draft is still on a route."""
    before_commit(_take_back_stranded, list(reports_made_by(draft).values_list("id", flat=True)))


def _take_back_stranded(ids: Sequence[int]) -> None:
    for report in Report.objects.filter(pk__in=ids, state=Report.State.SUBMITTED).select_related("task"):
        replies = replies_to_sender().filter(target=report.task.document_id).values("source")
        drafts = Round.objects.filter(reports=report, document__in=replies).values("document")
        if Round.objects.filter(document__in=drafts, state__in=[*Round.UNDER_WAY, Round.State.SIGNED]).exists():
            continue
        Report.objects.filter(pk=report.pk).update(state=Report.State.LAPSED, decided_at=timezone.now())
        Task.objects.filter(pk=report.task_id).update(state=Task.State.OPEN, executor=None)
        TAKEN_BACK.record(operator(), report.task.document_id, task=report.task_id)
