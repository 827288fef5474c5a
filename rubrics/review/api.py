"""The review over REST. Suggestions are `changes` here, since `/suggestions/` is the recommender's."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.jobs.models import Job
from dms.people.models import Party
from dms.people.named import LONGEST_NAME
from dms.people.permissions import current_user
from dms.web.api import Reference, Strict, next_link, validated
from dms.web.paging import page_of
from rubrics.models import Review, ReviewRules, Suggestion
from rubrics.permissions import require_rubric_admin
from rubrics.review import explanations
from rubrics.review.actions.apply import apply_suggestion, preview_of, undo_suggestion
from rubrics.review.actions.runs import ask_for_review, set_rules
from rubrics.review.actions.triage import (
    dismiss_suggestion,
    edit_groups,
    move_documents,
    postpone_suggestion,
    reopen_suggestion,
)
from rubrics.review.selectors import evidence_rows, latest_job, page_of_suggestions, suggestion_for
from rubrics.thesaurus.api import TrendSerializer

MOST_MOVED = 1000


class RubricGroupSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(source="title")
    keywords = serializers.ListField(child=serializers.CharField())
    responsible = Reference(read_only=True, allow_null=True)


class RubricChangeSerializer(serializers.ModelSerializer[Suggestion]):
    headline = serializers.SerializerMethodField()
    explanation = serializers.SerializerMethodField()
    rubrics = Reference(many=True, read_only=True)
    groups = RubricGroupSerializer(many=True)
    saving = serializers.FloatField(help_text="Minutes of work.")

    class Meta:
        model = Suggestion
        fields = [
            *("id", "change", "method", "state", "version", "headline", "explanation", "rubrics", "groups"),
            *("strength", "certainty", "saving", "misfiled", "hard", "raised_at", "decided_at", "postponed_until"),
        ]

    def get_headline(self, suggestion: Suggestion) -> str:
        return explanations.headline(suggestion)

    def get_explanation(self, suggestion: Suggestion) -> str:
        return explanations.explanation(suggestion)


class PicturePointSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField()
    x = serializers.FloatField(help_text="Likeness to the first series, in percent.")
    y = serializers.FloatField(help_text="Likeness to the second series.")


class PictureSeriesSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    points = PicturePointSerializer(many=True)


class RubricChangeDetailSerializer(RubricChangeSerializer):
    trend = TrendSerializer()
    picture = PictureSeriesSerializer(many=True, source="shown_picture")

    class Meta(RubricChangeSerializer.Meta):
        fields = [*RubricChangeSerializer.Meta.fields, "trend", "picture"]


class EvidenceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="document_id")
    number = serializers.CharField(source="document.number")
    external_id = serializers.CharField(source="document.external_id")
    summary = serializers.CharField(source="document.summary")
    filed_under = Reference(source="document.filed_under", many=True, read_only=True)
    group = serializers.IntegerField(source="group_id", allow_null=True)


class RubricTargetSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="rubric.name")
    is_new = serializers.BooleanField()
    responsible = Reference(read_only=True, allow_null=True)
    documents = serializers.IntegerField(help_text="How many will move into it.")


class RubricPreviewSerializer(serializers.Serializer[Any]):
    targets = RubricTargetSerializer(many=True)
    retired = Reference(many=True, read_only=True)
    left_behind = serializers.IntegerField(
        allow_null=True, help_text="For a split: how many of the documents that you see are in neither group."
    )


class SeenVersionSerializer(Strict):
    version = serializers.IntegerField(required=False, help_text="Refused with 409 if it is no longer the current one.")


class GroupEditSerializer(Strict):
    name = serializers.CharField(max_length=LONGEST_NAME, required=False)
    responsible = Reference(queryset=Party.objects.all(), required=False, allow_null=True)


class GroupEditsSerializer(SeenVersionSerializer):
    groups = GroupEditSerializer(many=True)


class RegroupingSerializer(Strict):
    documents = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), max_length=MOST_MOVED
    )
    group = serializers.IntegerField(allow_null=True, help_text="Null leaves them where they are filed.")


class PostponementSerializer(Strict):
    until = serializers.DateField(required=False, help_text="30 days from now unless given.")


class ReviewRulesSerializer(Strict, serializers.ModelSerializer[ReviewRules]):
    class Meta:
        model = ReviewRules
        fields = ReviewRules.names()


class ReviewRunSerializer(serializers.Serializer[Any]):
    reviewed_at = serializers.DateTimeField(allow_null=True)
    state = serializers.ChoiceField(Job.State.values, allow_null=True, help_text="Of the latest run.")


def _found(request: Request, pk: int) -> Suggestion:
    return suggestion_for(current_user(request), pk)


def _detail(request: Request, pk: int) -> Response:
    user, found = current_user(request), _found(request, pk)
    vars(found).update(trend=explanations.trend_of(user, found), shown_picture=explanations.picture_of(user, found))
    return Response(RubricChangeDetailSerializer(found).data)


class ReviewRun(APIView):
    @extend_schema(responses=ReviewRunSerializer)
    def get(self, request: Request, status: int = 200) -> Response:
        """When the rubrics were last reviewed, and whether a review is under way."""
        require_rubric_admin(current_user(request))
        review, job = Review.latest(), latest_job()
        return Response(
            ReviewRunSerializer({"reviewed_at": review and review.at, "state": job and job.state}).data, status
        )

    @extend_schema(request=None, responses={202: ReviewRunSerializer})
    def post(self, request: Request) -> Response:
        """Queue a review."""
        ask_for_review(current_user(request))
        return self.get(request, 202)


class Rules(APIView):
    @extend_schema(responses=ReviewRulesSerializer)
    def get(self, request: Request) -> Response:
        """The review's thresholds and costs."""
        require_rubric_admin(current_user(request))
        return Response(ReviewRulesSerializer(ReviewRules.current()).data)

    @extend_schema(request=ReviewRulesSerializer, responses=ReviewRulesSerializer)
    def patch(self, request: Request) -> Response:
        """Change some of them, and queue a review."""
        set_rules(current_user(request), validated(ReviewRulesSerializer, request, partial=True))
        return self.get(request)


class Changes(generics.GenericAPIView[Any]):
    filter_backends = []

    @extend_schema(
        operation_id="rubrics_changes_list",
        parameters=[OpenApiParameter("state", str, enum=Suggestion.State.values, default="open")],
        responses=RubricChangeSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Suggested changes: open ones strongest first, others newest first."""
        state = serializers.ChoiceField(Suggestion.State.values).run_validation(request.GET.get("state", "open"))
        page = page_of_suggestions(current_user(request), state, request.GET.get("cursor"))
        return Response(
            {"results": RubricChangeSerializer(page.rows, many=True).data, "next": next_link(request, page)}
        )


class ChangeDetail(APIView):
    @extend_schema(responses=RubricChangeDetailSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A suggested change with its trend and picture."""
        return _detail(request, pk)

    @extend_schema(request=GroupEditsSerializer, responses=RubricChangeDetailSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Rename the groups and pick their responsible units."""
        found, typed = _found(request, pk), validated(GroupEditsSerializer, request)
        edit_groups(current_user(request), found, typed["groups"], typed.get("version"))
        return _detail(request, pk)


class Documents(generics.GenericAPIView[Any]):
    filter_backends = []

    @extend_schema(responses=EvidenceSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The evidence, group by group, most typical first."""
        rows = evidence_rows(current_user(request), _found(request, pk))
        page = page_of(rows, request.GET.get("cursor"), rising=True)
        return Response({"results": EvidenceSerializer(page.rows, many=True).data, "next": next_link(request, page)})

    @extend_schema(request=RegroupingSerializer, responses=RubricChangeDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Move documents between the groups."""
        move_documents(current_user(request), _found(request, pk), **validated(RegroupingSerializer, request))
        return _detail(request, pk)


class Preview(APIView):
    @extend_schema(responses=RubricPreviewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What applying would do."""
        return Response(RubricPreviewSerializer(preview_of(current_user(request), _found(request, pk))).data)


class Apply(APIView):
    @extend_schema(request=SeenVersionSerializer, responses=RubricChangeDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Change the rubric list, move the documents and queue retraining, in one transaction."""
        apply_suggestion(current_user(request), _found(request, pk), **validated(SeenVersionSerializer, request))
        return _detail(request, pk)


class Postpone(APIView):
    @extend_schema(request=PostponementSerializer, responses=RubricChangeDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put it off until a later day."""
        postpone_suggestion(current_user(request), _found(request, pk), **validated(PostponementSerializer, request))
        return _detail(request, pk)


class Dismiss(APIView):
    @extend_schema(request=None, responses=RubricChangeDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Turn it down. It returns only with new evidence."""
        return _detail(request, dismiss_suggestion(current_user(request), _found(request, pk)).pk)


class Reopen(APIView):
    @extend_schema(request=None, responses=RubricChangeDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Take back a postponement or a dismissal."""
        return _detail(request, reopen_suggestion(current_user(request), _found(request, pk)).pk)


class Undo(APIView):
    @extend_schema(request=None, responses=RubricChangeDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put the rubrics and filings back."""
        return _detail(request, undo_suggestion(current_user(request), _found(request, pk)).pk)
