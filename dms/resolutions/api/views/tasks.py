"""Resolutions and tasks over REST."""

from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, generics, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.resolutions.actions import assignments
from dms.resolutions.actions.assignments import Item, ItemRefused
from dms.resolutions.api import serializers
from dms.resolutions.api.filters import TaskFilter
from dms.resolutions.models import Report, Resolution, Task
from dms.resolutions.selectors import visible_tasks
from dms.resolutions.steps import STEPS, Step
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


def with_related(tasks: QuerySet[Task]) -> QuerySet[Task]:
    reports = Report.objects.select_related("author", "on_behalf_of", "decided_by", "decided_for")
    tasks = tasks.select_related("author", "given_by", "appointed", "executor", "urgency")
    return tasks.prefetch_related(Prefetch("reports", reports))


class Resolutions(generics.ListAPIView[Resolution]):
    """A document's resolutions, each with its whole tree of tasks."""

    serializer_class = serializers.ResolutionSerializer
    filter_backends = []

    def get_queryset(self) -> QuerySet[Resolution]:
        document = visible_document(self.request.user, self.kwargs["pk"])
        resolutions = document.resolutions.select_related("author", "written_by")
        return resolutions.prefetch_related(Prefetch("tasks", with_related(Task.objects.all())))

    @extend_schema(
        request=serializers.NewResolutionSerializer,
        responses={201: serializers.ResolutionSerializer},
        parameters=[IDEMPOTENCY_PARAMETER],
    )
    def post(self, request: Request, pk: int) -> Response:
        """Write a resolution. A refusal of an item is under `items`, by the item's index."""
        document = visible_document(request.user, pk)

        def create() -> Resolution:
            sent = validated(serializers.NewResolutionSerializer, request)
            items = [Item(**item) for item in sent.pop("items")]
            try:
                return assignments.write_resolution(current_user(request), document, items, **sent)
            except ItemRefused as refusal:
                raise exceptions.ValidationError({"items": {str(refusal.index): refusal.message_dict}}) from None

        resolution = get_object_or_404(self.get_queryset(), pk=create_once(request, create))
        return Response(serializers.ResolutionSerializer(resolution).data, 201)


class Tasks(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Task]):
    """The tasks of every document that the user sees, newest first."""

    queryset = Task.objects.none()
    serializer_class = serializers.TaskSerializer
    filterset_class = TaskFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Task]:
        return with_related(visible_tasks(current_user(self.request)))


def _step_action(step: Step) -> Any:
    """The viewset's method for `POST tasks/{id}/{step}/`."""

    def view(self: Tasks, request: Request, pk: int) -> Response:
        user = current_user(request)
        task = get_object_or_404(visible_tasks(user), pk=pk)

        def run() -> Any:
            return step.run(user, task, **(validated(step.serializer, request) if step.serializer else {}))

        if step.creates is None:
            run()
            return Response(serializers.TaskSerializer(with_related(Task.objects.all()).get(pk=pk)).data)
        made = step.creates.Meta.model.objects.get(pk=create_once(request, run))
        return Response(step.creates(made).data, 201)

    view.__name__, view.__doc__ = step.name.replace("-", "_"), step.action.__doc__
    schema: dict[str, Any] = (
        {"responses": {201: step.creates}, "parameters": [IDEMPOTENCY_PARAMETER]} if step.creates else {}
    )
    routed = action(["post"], detail=True, url_path=step.name, url_name=step.name)(view)
    return extend_schema(request=step.serializer, filters=False, **schema)(routed)


for _view in map(_step_action, STEPS.values()):
    setattr(Tasks, _view.__name__, _view)
