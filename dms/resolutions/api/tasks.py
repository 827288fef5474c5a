"""Resolutions and tasks over REST."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, generics, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.resolutions.actions import assignments, closing, reports
from dms.resolutions.actions.assignments import Item, ItemRefused
from dms.resolutions.actions.extensions import ask_extension, extend_term
from dms.resolutions.api import serializers as shapes
from dms.resolutions.api.filters import TaskFilter
from dms.resolutions.api.terms import MORE_TIME, more_time
from dms.resolutions.models import Report, Resolution, Task
from dms.resolutions.selectors import visible_tasks
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

View = TypeVar("View", bound=Callable[..., Any])


def in_full(tasks: QuerySet[Task]) -> QuerySet[Task]:
    reports = Report.objects.select_related("author", "on_behalf_of", "decided_by", "decided_for")
    tasks = tasks.select_related("author", "given_by", "appointed", "executor", "urgency")
    return tasks.prefetch_related(Prefetch("reports", reports))


def creating(request: Any, response: Any) -> Callable[[View], View]:
    return extend_schema(request=request, responses={201: response}, parameters=[IDEMPOTENCY_PARAMETER], filters=False)


class Resolutions(generics.ListAPIView[Resolution]):
    """A document's resolutions, each with its whole tree of tasks."""

    serializer_class = shapes.ResolutionSerializer
    filter_backends = []

    def get_queryset(self) -> QuerySet[Resolution]:
        document = visible_document(self.request.user, self.kwargs["pk"])
        resolutions = document.resolutions.select_related("author", "written_by")
        return resolutions.prefetch_related(Prefetch("tasks", in_full(Task.objects.all())))

    @creating(shapes.NewResolutionSerializer, shapes.ResolutionSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Write a resolution. A refusal of an item is under `items`, by the item's index."""
        document = visible_document(request.user, pk)

        def create() -> Resolution:
            sent = validated(shapes.NewResolutionSerializer, request)
            items = [Item(**item) for item in sent.pop("items")]
            try:
                return assignments.write_resolution(current_user(request), document, items, **sent)
            except ItemRefused as refusal:
                raise exceptions.ValidationError({"items": {str(refusal.index): refusal.message_dict}}) from None

        resolution = get_object_or_404(self.get_queryset(), pk=create_once(request, create))
        return Response(shapes.ResolutionSerializer(resolution).data, 201)


class Tasks(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Task]):
    """The tasks of every document that the user sees, newest first."""

    queryset = Task.objects.none()
    serializer_class = shapes.TaskSerializer
    filterset_class = TaskFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Task]:
        return in_full(visible_tasks(current_user(self.request)))

    def _shown(self, pk: int, status: int = 200) -> Response:
        return Response(shapes.TaskSerializer(get_object_or_404(self.get_queryset(), pk=pk)).data, status)

    def _task(self) -> Task:
        return get_object_or_404(visible_tasks(current_user(self.request)), pk=self.kwargs["pk"])

    def _step(self, change: Any, shape: Any) -> Response:
        task = self._task()
        change(current_user(self.request), task, **(validated(shape, self.request) if shape else {}))
        return self._shown(task.pk)

    def _create(self, change: Any, shape: Any) -> int:
        task, request = self._task(), self.request
        return create_once(request, lambda: change(current_user(request), task, **validated(shape, request)))

    @creating(shapes.ItemSerializer, shapes.TaskSerializer)
    @action(["post"], detail=True)
    def delegate(self, request: Request, pk: int) -> Response:
        """Pass work down. Answers with the new lead's task; `?parent=` lists its fellows."""

        def lead(actor: Any, task: Task, **item: Any) -> Task:
            return assignments.delegate_task(actor, task, Item(**item))[0]

        return self._shown(self._create(lead, shapes.ItemSerializer), 201)

    @creating(shapes.NewExecutorSerializer, shapes.TaskSerializer)
    @action(["post"], detail=True)
    def reassign(self, request: Request, pk: int) -> Response:
        """Give an open or returned task to someone else, with the same term. Answers with the new task."""
        return self._shown(self._create(assignments.reassign_task, shapes.NewExecutorSerializer), 201)

    @creating(shapes.NewTaskReportSerializer, shapes.TaskReportSerializer)
    @action(["post"], detail=True)
    def report(self, request: Request, pk: int) -> Response:
        """Say what was done."""
        report = Report.objects.get(pk=self._create(reports.submit_report, shapes.NewTaskReportSerializer))
        return Response(shapes.TaskReportSerializer(report).data, 201)

    @extend_schema(request=shapes.ApprovalSerializer)
    @action(["post"], detail=True)
    def accept(self, request: Request, pk: int) -> Response:
        """Accept the report. The task counts as done when the report was made."""
        return self._step(reports.accept_report, shapes.ApprovalSerializer)

    @extend_schema(request=shapes.ObjectionSerializer)
    @action(["post"], detail=True)
    def rework(self, request: Request, pk: int) -> Response:
        """Send the report back."""
        return self._step(reports.send_for_rework, shapes.ObjectionSerializer)

    @extend_schema(request=shapes.TaskReasonSerializer, operation_id="tasks_return_create")
    @action(["post"], detail=True, url_path="return", url_name="return")
    def hand_back(self, request: Request, pk: int) -> Response:
        """Return a misrouted task to its author."""
        return self._step(reports.return_task, shapes.TaskReasonSerializer)

    @extend_schema(request=shapes.TaskReasonSerializer)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Cancel the task, what is unfinished below it, and a lead's co-executors."""
        return self._step(closing.cancel_task, shapes.TaskReasonSerializer)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def acknowledge(self, request: Request, pk: int) -> Response:
        """Take note of what was sent for information."""
        return self._step(reports.acknowledge_task, None)

    @MORE_TIME
    @action(["post"], detail=True, url_path="ask-extension", url_name="ask-extension")
    def ask(self, request: Request, pk: int) -> Response:
        """Ask the task's author for more time."""
        return more_time(request, ask_extension, self._task())

    @MORE_TIME
    @action(["post"], detail=True)
    def extend(self, request: Request, pk: int) -> Response:
        """Give more time without being asked."""
        return more_time(request, extend_term, self._task())
