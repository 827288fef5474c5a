"""Everything that can be done to a task. The card's buttons, the pages and REST are all made from `STEPS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from rest_framework.serializers import Serializer

from dms.people.models import User
from dms.resolutions import forms, permissions
from dms.resolutions.actions import assignments, closing, extensions, reassignment, reports
from dms.resolutions.api import serializers
from dms.resolutions.models import Task


@dataclass(frozen=True)
class Step:
    name: str
    label: StrOrPromise
    # Who is offered the step. The action checks the same rule.
    rule: permissions.TaskRule
    # Called with the actor, the task and the form's or the serializer's fields. Its docstring describes the REST call.
    action: Callable[..., Any]
    form: type[forms.DocumentForm] = forms.DocumentForm
    serializer: type[Serializer[Any]] | None = None
    # The class that holds the fields, for an action that takes them as one argument.
    argument: type | None = None
    # The model serializer with which REST shows what the action made. Without it, REST answers with the task.
    creates: Any = None
    # The button's class.
    style: str = ""
    # The button takes the step at once, without showing the form.
    immediate: bool = False

    def run(self, actor: User, task: Task, **fields: Any) -> Any:
        return (
            self.action(actor, task, self.argument(**fields)) if self.argument else self.action(actor, task, **fields)
        )


STEPS = {
    step.name: step
    for step in [
        Step(
            "report",
            _("Report back"),
            permissions.WORK,
            reports.submit_report,
            forms.ReportForm,
            serializers.NewTaskReportSerializer,
            creates=serializers.TaskReportSerializer,
            style="primary",
        ),
        Step(
            "acknowledge",
            _("I have read it"),
            permissions.READ,
            reports.acknowledge_task,
            style="primary",
            immediate=True,
        ),
        Step(
            "delegate",
            _("Pass on"),
            permissions.WORK,
            assignments.delegate_task,
            forms.ItemForm,
            serializers.ItemSerializer,
            argument=assignments.Item,
            creates=serializers.TaskSerializer,
        ),
        Step(
            "ask-extension",
            _("Ask for time"),
            permissions.ASK_FOR_TIME,
            extensions.ask_extension,
            forms.MoreTimeForm,
            serializers.MoreTimeSerializer,
            argument=extensions.MoreTime,
            creates=serializers.ExtensionSerializer,
        ),
        Step(
            "return",
            _("Not ours"),
            permissions.WORK,
            reports.return_task,
            forms.ReasonForm,
            serializers.TaskReasonSerializer,
        ),
        Step(
            "accept",
            _("Accept the report"),
            permissions.REVIEW,
            reports.accept_report,
            forms.OptionalCommentForm,
            serializers.ApprovalSerializer,
            style="primary",
            immediate=True,
        ),
        Step(
            "rework",
            _("Send for rework"),
            permissions.REVIEW,
            reports.send_for_rework,
            forms.CommentForm,
            serializers.ObjectionSerializer,
        ),
        Step(
            "reassign",
            _("Reassign"),
            permissions.REASSIGN,
            reassignment.reassign_task,
            forms.ExecutorForm,
            serializers.NewExecutorSerializer,
            creates=serializers.TaskSerializer,
            style="quiet",
        ),
        Step(
            "extend",
            _("Extend"),
            permissions.GIVE_TIME,
            extensions.extend_deadline,
            forms.ExtendTaskForm,
            serializers.ExtendSerializer,
            argument=extensions.MoreTime,
            creates=serializers.ExtensionSerializer,
            style="quiet",
        ),
        Step(
            "cancel",
            _("Cancel the task"),
            permissions.CANCEL,
            closing.cancel_task,
            forms.ReasonForm,
            serializers.TaskReasonSerializer,
            style="quiet",
        ),
    ]
}


def offered_steps(user_permissions: permissions.TaskPermissions, tasks: Sequence[Task]) -> dict[int, list[Step]]:
    """By task."""
    fitting = {task.pk: [step for step in STEPS.values() if step.rule.fits(task)] for task in tasks}
    candidates = Task.objects.filter(pk__in=[pk for pk in fitting if fitting[pk]]).values_list("pk", flat=True)
    sides = {step.rule.who for steps in fitting.values() for step in steps}
    allowed = {who: set(candidates.filter(who(user_permissions))) for who in sides}
    return {pk: [step for step in steps if pk in allowed[step.rule.who]] for pk, steps in fitting.items()}
