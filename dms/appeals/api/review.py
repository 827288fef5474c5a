"""The review of appeals over REST."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.appeals.forms.reports import AppealsForm, AppealsListForm
from dms.appeals.review import appeals_review
from dms.appeals.review_lists import counted_appeals, counted_questions
from dms.control.api.serializers import ControlReportSerializer, ReportRowSerializer
from dms.control.api.views import ListView, parameters_of
from dms.documents.api.serializers import DocumentRowSerializer
from dms.people.permissions import current_user
from dms.web.paging import offset_page


class QuestionSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField()
    number = serializers.CharField()
    summary = serializers.CharField()
    rubric = serializers.IntegerField(help_text="0 for no rubric.")
    rubric_name = serializers.CharField()
    result = serializers.CharField(help_text="`undecided` until one is recorded.")


class ComparedRowSerializer(ReportRowSerializer):
    last_year = ReportRowSerializer(help_text="The same row for the same period a year earlier.")


class AppealsReviewSerializer(ControlReportSerializer):
    total = ComparedRowSerializer()
    rows = ComparedRowSerializer(many=True)
    questions = ComparedRowSerializer(allow_null=True, help_text="The sum of the rows, when they are rubrics.")
    unmapped = serializers.ListField(child=serializers.CharField(), help_text="Rubrics with no national code.")


class Appeals(APIView):
    @extend_schema(parameters=parameters_of(AppealsForm), responses=AppealsReviewSerializer)
    def get(self, request: Request) -> Response:
        """The appeals registered from `first` to `last`."""
        form = AppealsForm(request.query_params).checked()
        review = appeals_review(current_user(request), form.scope, form.cleaned_data["by"])
        return Response(AppealsReviewSerializer(review).data)


class AppealsDocuments(ListView):
    serializer_class = DocumentRowSerializer

    @extend_schema(parameters=parameters_of(AppealsListForm), responses=DocumentRowSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The appeals behind a figure of the review."""
        return self.page(counted_appeals(current_user(request), AppealsListForm(request.query_params).checked()))


class AppealsQuestions(ListView):
    serializer_class = QuestionSerializer

    @extend_schema(parameters=parameters_of(AppealsListForm), responses=QuestionSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The questions behind a figure of the review by rubric: an appeal has one under each of its rubrics."""
        questions = counted_questions(current_user(request), AppealsListForm(request.query_params).checked())
        return self.respond(offset_page(questions, request.query_params.get("cursor")))
