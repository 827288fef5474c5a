"""The federal report and the national classifier over REST."""

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.appeals.actions.classifier import map_rubrics
from dms.appeals.actions.sstu import set_department_id
from dms.appeals.api import serializers
from dms.appeals.classifier import offer_mappings, unmapped_rubrics
from dms.appeals.forms.reports import MonthForm
from dms.appeals.permissions import require_reporter
from dms.appeals.sstu import prepare_report
from dms.appeals.views.sstu import zip_response
from dms.people.permissions import current_user
from dms.web.api import validated


class SstuReport(APIView):
    @extend_schema(parameters=[serializers.SstuRequestSerializer], responses=serializers.SstuReportSerializer)
    def get(self, request: Request) -> Response:
        """What the month's report would hold, and what keeps appeals out of it."""
        user = require_reporter(current_user(request))
        report = prepare_report(user, **MonthForm(request.query_params).checked().cleaned_data)
        return Response(serializers.SstuReportSerializer(report).data)

    @extend_schema(request=serializers.SstuRequestSerializer, responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def post(self, request: Request) -> FileResponse:
        """The zip. What it holds is remembered as reported."""
        user = require_reporter(current_user(request))
        asked = MonthForm(validated(serializers.SstuRequestSerializer, request)).checked().cleaned_data
        return zip_response(user, prepare_report(user, **asked))


class SstuAccount(APIView):
    @extend_schema(request=serializers.SstuAccountSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        """Set the office's GUID on the portal."""
        user = require_reporter(current_user(request))
        set_department_id(user, validated(serializers.SstuAccountSerializer, request)["department_id"])
        return Response(status=204)


class Classifier(APIView):
    @extend_schema(responses=serializers.RubricOffersSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The rubrics of appeals that have no national code, each with the likeliest entries of the classifier."""
        require_reporter(current_user(request))
        return Response(serializers.RubricOffersSerializer(offer_mappings(unmapped_rubrics()), many=True).data)

    @extend_schema(request=serializers.RubricMappingSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Map a rubric to an entry of the classifier."""
        user = require_reporter(current_user(request))
        asked = validated(serializers.RubricMappingSerializer, request)
        map_rubrics(user, {asked["rubric"]: asked["entry"]})
        return Response(status=204)
