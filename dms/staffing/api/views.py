from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.control.api.serializers import ControlledTaskSerializer
from dms.control.selectors import prefetch_for_list
from dms.people.models import Party, Role, Substitution
from dms.people.permissions import current_user, require_role, substitutions_on
from dms.resolutions.models import Task
from dms.staffing.actions.departures import record_leaving, undo_leaving
from dms.staffing.actions.merges import merge_parties
from dms.staffing.actions.substitutions import end_substitution, name_substitute
from dms.staffing.models import Departure
from dms.staffing.selectors import held_tasks, visible_substitutions
from dms.web.api import Reference, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


class SubstitutionSerializer(serializers.ModelSerializer[Substitution]):
    absent = Reference(queryset=Party.objects.all(), required=False, help_text="Yourself, if left out.")
    substitute = Reference(queryset=Party.objects.all())

    class Meta:
        model = Substitution
        fields = ["id", "absent", "substitute", "starts_on", "ends_on"]


class SubstitutionFilter(filters.FilterSet):  # type: ignore[misc]
    absent = filters.ModelChoiceFilter(queryset=Party.objects.all())
    substitute = filters.ModelChoiceFilter(queryset=Party.objects.all())
    on = filters.DateFilter(method="in_force", help_text="In force on this day.")

    def in_force(self, substitutions: QuerySet[Substitution], name: str, day: Any) -> QuerySet[Substitution]:
        return substitutions & substitutions_on(day)


class Substitutions(generics.ListAPIView[Substitution]):
    """Your substitutions and your subordinates'; for a clerk or an administrator, everyone's."""

    queryset = Substitution.objects.none()
    serializer_class = SubstitutionSerializer
    filterset_class = SubstitutionFilter

    def get_queryset(self) -> QuerySet[Substitution]:
        return visible_substitutions(current_user(self.request))

    @extend_schema(responses={201: SubstitutionSerializer}, parameters=[IDEMPOTENCY_PARAMETER])
    def post(self, request: Request) -> Response:
        """Name a substitute."""
        user = current_user(request)

        def create() -> Substitution:
            asked = validated(SubstitutionSerializer, request)
            return name_substitute(user, asked.pop("absent", user.party), **asked)

        pk = create_once(request, create)
        return Response(SubstitutionSerializer(get_object_or_404(self.get_queryset(), pk=pk)).data, 201)


class EndSubstitution(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """End a substitution now, or call off one that has not begun."""
        user = current_user(request)
        end_substitution(user, get_object_or_404(visible_substitutions(user), pk=pk))
        return Response(status=204)


class TaskReceiverSerializer(serializers.Serializer[Any]):
    task = serializers.IntegerField()
    to = Reference(queryset=Party.objects.all())


class DepartureSerializer(serializers.ModelSerializer[Departure]):
    employee = Reference(queryset=Party.objects.all())
    successor = Reference(queryset=Party.objects.all(), required=False, allow_null=True)
    left_on = serializers.DateField(source="employee.left_on", read_only=True)

    class Meta:
        model = Departure
        fields = ["id", "employee", "successor", "left_on", "recorded_at"]
        read_only_fields = ["recorded_at"]


class NewDepartureSerializer(serializers.Serializer[Any]):
    employee = Reference(queryset=Party.objects.all())
    successor = Reference(queryset=Party.objects.all(), required=False, allow_null=True)
    left_on = serializers.DateField(required=False, help_text="Today, if left out.")
    tasks = TaskReceiverSerializer(many=True, required=False, help_text="Tasks that go to others than the successor.")


class Departures(generics.ListAPIView[Departure]):
    """Employees who have left. For administrators."""

    queryset = Departure.objects.select_related("employee", "successor")
    serializer_class = DepartureSerializer

    def get_queryset(self) -> QuerySet[Departure]:
        require_role(current_user(self.request), Role.ADMIN)
        return super().get_queryset()

    @extend_schema(
        request=NewDepartureSerializer, responses={201: DepartureSerializer}, parameters=[IDEMPOTENCY_PARAMETER]
    )
    def post(self, request: Request) -> Response:
        """Record a leaving: hand over the work and stop the login."""
        departures = self.get_queryset()

        def create() -> Departure:
            asked = validated(NewDepartureSerializer, request)
            tasks = {one["task"]: one["to"] for one in asked.pop("tasks", ())}
            return record_leaving(current_user(request), tasks=tasks, **asked)

        return Response(DepartureSerializer(get_object_or_404(departures, pk=create_once(request, create))).data, 201)


class UndoLeaving(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Undo a leaving that was recorded by mistake."""
        user = require_role(current_user(request), Role.ADMIN)
        undo_leaving(user, get_object_or_404(Departure, pk=pk))
        return Response(status=204)


class Handover(generics.ListAPIView[Task]):
    """The tasks that an employee's leaving would hand over, as far as you can see them. For administrators."""

    queryset = Task.objects.none()
    serializer_class = ControlledTaskSerializer

    def get_queryset(self) -> QuerySet[Task]:
        user = require_role(current_user(self.request), Role.ADMIN)
        return prefetch_for_list(held_tasks(user, get_object_or_404(Party, pk=self.kwargs["pk"], is_unit=False)))


class PartyMergeSerializer(serializers.Serializer[Any]):
    into = Reference(queryset=Party.objects.all())


class Merge(APIView):
    @extend_schema(request=PartyMergeSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Merge an employee or a unit that was entered twice into the entry that stays. For administrators."""
        user = require_role(current_user(request), Role.ADMIN)
        merge_parties(user, get_object_or_404(Party, pk=pk), validated(PartyMergeSerializer, request)["into"])
        return Response(status=204)
