"""Terms, extensions, term rules and the calendar over REST."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.models import Document
from dms.documents.visibility import visible_document
from dms.people.actions.directories import delete_entry, save_entry
from dms.people.permissions import current_user
from dms.resolutions import workdays
from dms.resolutions.actions import extensions
from dms.resolutions.api import serializers as shapes
from dms.resolutions.api.filters import ExtensionFilter
from dms.resolutions.models import CalendarDay, CalendarYear, Extension, Task, TermRule
from dms.resolutions.panels import calculation_of
from dms.resolutions.selectors import visible_extensions
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

MORE_TIME = extend_schema(
    request=shapes.MoreTimeSerializer, responses={201: shapes.ExtensionSerializer}, parameters=[IDEMPOTENCY_PARAMETER]
)


def more_time(request: Request, change: Callable[..., Extension], subject: Task | Document) -> Response:
    def create() -> Extension:
        return change(
            current_user(request), subject, extensions.MoreTime(**validated(shapes.MoreTimeSerializer, request))
        )

    return Response(shapes.ExtensionSerializer(Extension.objects.get(pk=create_once(request, create))).data, 201)


class DocumentTerm(APIView):
    @extend_schema(responses=shapes.CalculationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The document's term, and how it was counted."""
        return Response(shapes.CalculationSerializer(calculation_of(visible_document(request.user, pk))).data)


class AskForDocument(APIView):
    @MORE_TIME
    def post(self, request: Request, pk: int) -> Response:
        """Ask a manager to extend the document's term."""
        return more_time(request, extensions.ask_extension, visible_document(request.user, pk))


class ExtendDocument(APIView):
    @MORE_TIME
    def post(self, request: Request, pk: int) -> Response:
        """Extend the document's term. For an appeal, `notice` is the draft letter that tells the citizen."""
        return more_time(request, extensions.extend_term, visible_document(request.user, pk))


class Extensions(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Extension]):
    """Extensions and requests for them, newest first."""

    queryset = Extension.objects.none()
    serializer_class = shapes.ExtensionSerializer
    filterset_class = ExtensionFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Extension]:
        return visible_extensions(current_user(self.request)).select_related("asked_by", "decided_by")

    def _decide(self, change: Any, shape: Any) -> Response:
        extension = get_object_or_404(self.get_queryset(), pk=self.kwargs["pk"])
        change(current_user(self.request), extension, **validated(shape, self.request))
        return Response(shapes.ExtensionSerializer(extension).data)

    @extend_schema(request=shapes.ApprovalSerializer)
    @action(["post"], detail=True)
    def grant(self, request: Request, pk: int) -> Response:
        """Grant a request."""
        return self._decide(extensions.grant_extension, shapes.ApprovalSerializer)

    @extend_schema(request=shapes.ObjectionSerializer)
    @action(["post"], detail=True)
    def refuse(self, request: Request, pk: int) -> Response:
        """Refuse a request."""
        return self._decide(extensions.refuse_extension, shapes.ObjectionSerializer)


class TermRules(viewsets.ModelViewSet[TermRule]):
    """The rules that set terms. Anyone reads them; an administrator changes them."""

    queryset = TermRule.objects.select_related("urgency", "kind", "journal")
    serializer_class = shapes.TermRuleSerializer
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]
    lookup_value_converter = "int"

    @extend_schema(parameters=[IDEMPOTENCY_PARAMETER])
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        def create() -> TermRule:
            return save_entry(current_user(request), TermRule(**validated(shapes.TermRuleSerializer, request)))

        rule = get_object_or_404(self.get_queryset(), pk=create_once(request, create))
        return Response(shapes.TermRuleSerializer(rule).data, 201)

    def perform_update(self, serializer: Any) -> None:
        for name, value in serializer.validated_data.items():
            setattr(serializer.instance, name, value)
        save_entry(current_user(self.request), serializer.instance)

    def perform_destroy(self, instance: TermRule) -> None:
        delete_entry(current_user(self.request), instance)


class Calendar(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not workdays.is_known(kwargs["year"]):
            raise Http404
        workdays.seed_year(kwargs["year"])

    @extend_schema(responses=shapes.CalendarYearSerializer)
    def get(self, request: Request, year: int) -> Response:
        """A year of the production calendar."""
        days, confirmed = CalendarDay.objects.filter(day__year=year), CalendarYear.objects.get(year=year).confirmed
        return Response(shapes.CalendarYearSerializer({"confirmed": confirmed, "days": days}).data)

    @extend_schema(request=shapes.CalendarYearSerializer, responses=shapes.CalendarYearSerializer)
    def put(self, request: Request, year: int) -> Response:
        """Replace the year's special days. Terms already set stay as they are."""
        sent = validated(shapes.CalendarYearSerializer, request)
        workdays.set_year(current_user(request), year, [CalendarDay(**day) for day in sent["days"]], sent["confirmed"])
        return self.get(request, year)
