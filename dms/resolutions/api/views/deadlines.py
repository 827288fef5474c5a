"""Deadlines, extensions, their rules and the calendar over REST."""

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

from dms.documents.visibility import visible_document
from dms.people.actions.directories import delete_entry, save_entry
from dms.people.permissions import current_user
from dms.resolutions import workdays
from dms.resolutions.actions import extensions
from dms.resolutions.api import serializers
from dms.resolutions.api.filters import ExtensionFilter
from dms.resolutions.models import CalendarDay, CalendarYear, Extension, TermRule
from dms.resolutions.selectors import visible_extensions
from dms.resolutions.views.card import calculation_of
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

CREATES_EXTENSION: dict[str, Any] = {
    "request": serializers.MoreTimeSerializer,
    "responses": {201: serializers.ExtensionSerializer},
    "parameters": [IDEMPOTENCY_PARAMETER],
}


def _create_extension(request: Request, pk: int, act: Callable[..., Extension]) -> Response:
    document = visible_document(request.user, pk)

    def create() -> Extension:
        wanted = extensions.MoreTime(**validated(serializers.MoreTimeSerializer, request))
        return act(current_user(request), document, wanted)

    return Response(serializers.ExtensionSerializer(Extension.objects.get(pk=create_once(request, create))).data, 201)


class DocumentDeadline(APIView):
    @extend_schema(responses=serializers.CalculationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The document's term, and how it was counted."""
        return Response(serializers.CalculationSerializer(calculation_of(visible_document(request.user, pk))).data)


class AskForDocument(APIView):
    @extend_schema(**CREATES_EXTENSION)
    def post(self, request: Request, pk: int) -> Response:
        """Ask a manager to extend the document's term."""
        return _create_extension(request, pk, extensions.ask_extension)


class ExtendDocument(APIView):
    @extend_schema(**CREATES_EXTENSION)
    def post(self, request: Request, pk: int) -> Response:
        """Extend the document's term. For an appeal, `notice` is the draft letter that tells the citizen."""
        return _create_extension(request, pk, extensions.extend_deadline)


class Extensions(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Extension]):
    """Extensions and requests for them, newest first."""

    queryset = Extension.objects.none()
    serializer_class = serializers.ExtensionSerializer
    filterset_class = ExtensionFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Extension]:
        return visible_extensions(current_user(self.request)).select_related("asked_by", "decided_by")

    def _decide(self, act: Any, serializer: Any) -> Response:
        extension = get_object_or_404(self.get_queryset(), pk=self.kwargs["pk"])
        act(current_user(self.request), extension, **validated(serializer, self.request))
        return Response(serializers.ExtensionSerializer(extension).data)

    @extend_schema(request=serializers.GrantExtensionSerializer)
    @action(["post"], detail=True)
    def grant(self, request: Request, pk: int) -> Response:
        """Grant a request."""
        return self._decide(extensions.grant_extension, serializers.GrantExtensionSerializer)

    @extend_schema(request=serializers.ObjectionSerializer)
    @action(["post"], detail=True)
    def refuse(self, request: Request, pk: int) -> Response:
        """Refuse a request."""
        return self._decide(extensions.refuse_extension, serializers.ObjectionSerializer)


class TermRules(viewsets.ModelViewSet[TermRule]):
    """The rules that set terms. Anyone reads them; an administrator changes them."""

    queryset = TermRule.objects.select_related("urgency", "kind", "journal")
    serializer_class = serializers.TermRuleSerializer
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]
    lookup_value_converter = "int"

    @extend_schema(parameters=[IDEMPOTENCY_PARAMETER])
    def create(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        def create() -> TermRule:
            return save_entry(current_user(request), TermRule(**validated(serializers.TermRuleSerializer, request)))

        rule = get_object_or_404(self.get_queryset(), pk=create_once(request, create))
        return Response(serializers.TermRuleSerializer(rule).data, 201)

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

    @extend_schema(responses=serializers.CalendarYearSerializer)
    def get(self, request: Request, year: int) -> Response:
        """A year of the production calendar."""
        days, confirmed = CalendarDay.objects.filter(day__year=year), CalendarYear.objects.get(year=year).confirmed
        return Response(serializers.CalendarYearSerializer({"confirmed": confirmed, "days": days}).data)

    @extend_schema(request=serializers.CalendarYearSerializer, responses=serializers.CalendarYearSerializer)
    def put(self, request: Request, year: int) -> Response:
        """Replace the year's special days. Terms already set stay as they are."""
        sent = validated(serializers.CalendarYearSerializer, request)
        workdays.set_year(current_user(request), year, [CalendarDay(**day) for day in sent["days"]], sent["confirmed"])
        return self.get(request, year)
