from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.control.api.serializers import (
    ControlledTaskSerializer,
    ControlReportSerializer,
    CountedTaskSerializer,
    WorklistSerializer,
)
from dms.control.dashboard import panels_for
from dms.control.forms import DisciplineForm, DisciplineListForm, WorklistFilterForm
from dms.control.reports.discipline import discipline_report
from dms.control.selectors import counted_tasks, prefetch_for_list
from dms.control.worklists import LISTS, Viewer
from dms.documents.api.serializers import DocumentRowSerializer
from dms.documents.search.selectors import as_rows
from dms.people.permissions import current_user
from dms.web.api import next_link
from dms.web.paging import Page, page_of

TYPES: dict[type, Any] = {forms.DateField: OpenApiTypes.DATE, forms.BooleanField: bool, forms.ChoiceField: str}


def parameters_of(form: type[forms.Form]) -> list[OpenApiParameter]:
    return [
        OpenApiParameter(
            name,
            TYPES.get(type(field), int),
            description=field.help_text or field.label or "",
            enum=[value for value, _label in field.choices] if type(field) is forms.ChoiceField else None,  # type: ignore[misc, union-attr]
        )
        for name, field in form.base_fields.items()
    ]


def worklist_parameters(kind: str) -> list[OpenApiParameter]:
    return [
        OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(LISTS[kind])),
        *parameters_of(WorklistFilterForm),
    ]


class Start(APIView):
    @extend_schema(operation_id="control_start", responses=WorklistSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The lists on your start page, with their sizes."""
        return Response(WorklistSerializer(panels_for(current_user(request)), many=True).data)


class ListView(generics.GenericAPIView[Any]):
    filter_backends = []

    def page(self, rows: QuerySet[Any], order: str = "id") -> Response:
        detailed = as_rows(rows) if self.serializer_class is DocumentRowSerializer else prefetch_for_list(rows)
        return self.respond(page_of(detailed, self.request.query_params.get("cursor"), order, rising=True))

    def respond(self, page: Page[Any]) -> Response:
        results = self.get_serializer(page.rows, many=True).data
        return Response({"results": results, "next": next_link(self.request, page)})

    def worklist(self, kind: str, name: str) -> Response:
        if name not in LISTS[kind]:
            raise Http404
        chosen, form = LISTS[kind][name], WorklistFilterForm(self.request.query_params).checked()
        order = "id" if chosen.has_undated else chosen.order
        return self.page(form.filter(chosen.rows(Viewer(current_user(self.request)))), order)


class TaskWorklist(ListView):
    serializer_class = ControlledTaskSerializer

    @extend_schema(parameters=worklist_parameters("tasks"), responses=ControlledTaskSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Tasks that need attention, the most pressing first."""
        return self.worklist("tasks", name)


class DocumentWorklist(ListView):
    serializer_class = DocumentRowSerializer

    @extend_schema(parameters=worklist_parameters("documents"), responses=DocumentRowSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        """Documents that need attention, the most pressing first."""
        return self.worklist("documents", name)


class Discipline(APIView):
    @extend_schema(parameters=parameters_of(DisciplineForm), responses=ControlReportSerializer)
    def get(self, request: Request) -> Response:
        """How the tasks due from `first` to `last` stood at the end of the day `as_of`."""
        form = DisciplineForm(request.query_params).checked()
        report = discipline_report(current_user(request), form.scope, form.cleaned_data["by"])
        return Response(ControlReportSerializer(report).data)


class DisciplineTasks(ListView):
    serializer_class = CountedTaskSerializer

    @extend_schema(parameters=parameters_of(DisciplineListForm), responses=CountedTaskSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The tasks behind a figure of the discipline report."""
        return self.page(counted_tasks(current_user(request), DisciplineListForm(request.query_params).checked()))
