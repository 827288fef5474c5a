from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.visibility import visible_document
from dms.exchange.readers.rows import read_row
from dms.jobs.models import Job
from dms.people.permissions import current_user
from dms.resolutions.selectors import visible_tasks
from dms.web.api import validated
from recommender import actions
from recommender.api import serializers as shapes
from recommender.apps import TRAIN
from recommender.data.documents import case_of, executor_question
from recommender.data.rows import RowReader
from recommender.models import ModelVersion, Risk
from recommender.permissions import require_model_admin
from recommender.selectors import chosen_methods, risks_for
from recommender.serving.forecasts import document_forecasts, task_forecasts
from recommender.serving.suggestions import serving_engine, suggest_in_full


class Suggestions(APIView):
    @extend_schema(request={"application/json": {"type": "object"}}, responses=shapes.SuggestionSerializer)
    def post(self, request: Request) -> Response:
        """Suggestions for one row of a journal. `subject` names an official complained of. Nothing is stored."""
        cell = serializers.CharField(allow_blank=True, allow_null=True)
        cells = serializers.DictField(child=cell).run_validation(request.data)
        row, reader = read_row({column: value or "" for column, value in cells.items()}), RowReader()
        return Response(suggest_in_full(current_user(request), reader.case(row), reader.subject(row)))


class DocumentSuggestions(APIView):
    @extend_schema(
        parameters=[OpenApiParameter("parent", int, description="The task being passed on.")],
        responses=shapes.SuggestionSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        """Suggestions for a stored document."""
        user, parent = current_user(request), None
        document = visible_document(user, pk)
        if "parent" in request.query_params:
            task = serializers.IntegerField().run_validation(request.query_params["parent"])
            parent = get_object_or_404(visible_tasks(user), pk=task, document=document)
        return Response(suggest_in_full(user, *executor_question(document, parent)))


class DocumentForecast(APIView):
    @extend_schema(responses=shapes.DocumentForecastSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """When an open document and its open tasks will be finished, and the risk of missing each deadline."""
        cases, engine = [case_of(visible_document(request.user, pk))], serving_engine()
        found = {
            "document": document_forecasts(engine, cases).get(pk) if engine else None,
            "tasks": {task: one for task, (_, one) in task_forecasts(engine, cases).items()} if engine else {},
        }
        return Response(shapes.DocumentForecastSerializer(found).data)


class AtRisk(generics.ListAPIView[Risk]):
    """Open work that is likely to miss its deadline, the likeliest first."""

    queryset = Risk.objects.none()
    serializer_class = shapes.RiskSerializer
    page_by = "chance"

    def get_queryset(self) -> QuerySet[Risk]:
        return risks_for(current_user(self.request))


class ForAdmins(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        require_model_admin(current_user(request))


class Versions(ForAdmins, generics.ListAPIView[ModelVersion]):
    """The versions of the models that are kept."""

    queryset = ModelVersion.objects.all()
    serializer_class = shapes.ModelVersionSerializer


class Activation(ForAdmins):
    @extend_schema(request=None, responses=shapes.ModelVersionSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put this version into service."""
        version = actions.activate_version(current_user(request), get_object_or_404(ModelVersion, pk=pk))
        return Response(shapes.ModelVersionSerializer(version).data)


class Runs(ForAdmins, generics.ListAPIView[Job]):
    """Training runs, with their progress or the cause of their failure."""

    queryset = Job.objects.filter(kind=TRAIN)
    serializer_class = shapes.TrainingRunSerializer

    @extend_schema(request=None, responses={202: shapes.TrainingRunSerializer})
    def post(self, request: Request) -> Response:
        """Train now. While a run is waiting, asking again gives the same one."""
        return Response(shapes.TrainingRunSerializer(actions.request_training(current_user(request))).data, status=202)


class Methods(ForAdmins):
    @extend_schema(responses=shapes.ServingMethodsSerializer)
    def get(self, request: Request) -> Response:
        """The method chosen for each task."""
        return Response(chosen_methods())

    @extend_schema(request=shapes.ServingMethodsSerializer, responses=shapes.ServingMethodsSerializer)
    def patch(self, request: Request) -> Response:
        """Choose methods, and start the training that puts them into service."""
        actions.choose_methods(current_user(request), validated(shapes.ServingMethodsSerializer, request))
        return self.get(request)
