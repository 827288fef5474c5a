"""Rubrics, their words and documents' memberships over REST."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.models import Rubric
from dms.documents.visibility import visible_document
from dms.people.models import Party
from dms.people.named import LONGEST_NAME
from dms.people.permissions import current_user
from dms.web.api import Reference, Strict, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once
from rubrics.models import Reading
from rubrics.permissions import require_curator
from rubrics.thesaurus.actions import confirm_filing, create_rubric, release_word, set_word
from rubrics.thesaurus.forms import LONGEST_KEYWORDS
from rubrics.thesaurus.selectors import membership_of, misfits_for, with_nearest, words_of
from rubrics.trends import volume_of


class NearRubricSerializer(serializers.Serializer[Any]):
    rubric = Reference(read_only=True)
    degree = serializers.FloatField(help_text="rho1, calibrated on the office's filed documents.")
    rho1 = serializers.FloatField()
    rho05 = serializers.FloatField()
    rho0 = serializers.FloatField()
    mu = serializers.DictField(child=serializers.FloatField(allow_null=True), help_text="Null for an empty role.")


class MembershipSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(["waiting", "whole_text", "parsed"])
    verdict = serializers.ChoiceField(Reading.Verdict.values, allow_blank=True)
    rubrics = NearRubricSerializer(many=True)


class MisfitSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    number = serializers.CharField()
    summary = serializers.CharField()
    filed_under = Reference(many=True, read_only=True)
    verdict = serializers.ChoiceField(Reading.Verdict.values, source="reading.verdict")
    nearest = NearRubricSerializer(many=True)


class WordSerializer(serializers.Serializer[Any]):
    term = serializers.CharField()
    weight = serializers.FloatField()
    origin = serializers.ChoiceField(["learned", "keyword", "pinned", "banned"], source="source")
    earlier = serializers.FloatField(allow_null=True, help_text="The learned weight before the recent period.")


class TrendSerializer(serializers.Serializer[Any]):
    periods = serializers.ListField(child=serializers.CharField(), help_text="The first month of each, as MM.YYYY.")
    series = serializers.DictField(child=serializers.ListField(child=serializers.IntegerField()))


class RubricPageSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    code = serializers.CharField()
    locked = serializers.BooleanField()
    retired = serializers.BooleanField()
    responsible = Reference(read_only=True, allow_null=True)
    maps_to = Reference(read_only=True, allow_null=True)
    words = WordSerializer(many=True)
    volume = TrendSerializer()


class NewRubricSerializer(Strict):
    name = serializers.CharField(max_length=LONGEST_NAME)
    keywords = serializers.CharField(max_length=LONGEST_KEYWORDS)
    parent = Reference(queryset=Rubric.objects.filter(retired=False), required=False, allow_null=True)  # type: ignore[assignment]
    responsible = Reference(queryset=Party.objects.all(), required=False, allow_null=True)


class WeightSerializer(Strict):
    weight = serializers.FloatField(min_value=0, max_value=1, help_text="0 bans the word.")


def _rubric(request: Request, pk: int) -> Rubric:
    require_curator(current_user(request))
    return get_object_or_404(Rubric, pk=pk)


def _rubric_page(request: Request, pk: int, status: int = 200) -> Response:
    rubric = _rubric(request, pk)
    page = {
        name: getattr(rubric, name) for name in ("id", "name", "code", "locked", "retired", "responsible", "maps_to")
    }
    page |= {"words": words_of(rubric), "volume": volume_of(current_user(request), rubric)}
    return Response(RubricPageSerializer(page).data, status)


class Membership(APIView):
    @extend_schema(responses=MembershipSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The document's nearest rubrics, best first."""
        return Response(MembershipSerializer(membership_of(visible_document(request.user, pk))).data)


class Confirmation(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Say that the document is filed rightly, which takes it off the queue."""
        confirm_filing(current_user(request), visible_document(request.user, pk))
        return Response(status=204)


class Misfits(generics.GenericAPIView[Any]):
    serializer_class = MisfitSerializer
    filter_backends = []

    @extend_schema(
        parameters=[OpenApiParameter("verdict", str, enum=Reading.Verdict.values)],
        responses=MisfitSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Documents that fit nowhere or look misfiled, newest first."""
        verdicts = serializers.ChoiceField(Reading.Verdict.values, allow_null=True)
        verdict = verdicts.run_validation(request.query_params.get("verdict"))
        page: Any = self.paginate_queryset(misfits_for(current_user(request), verdict))
        return self.get_paginated_response(MisfitSerializer(with_nearest(page), many=True).data)


class Rubrics(APIView):
    @extend_schema(
        request=NewRubricSerializer, responses={201: RubricPageSerializer}, parameters=[IDEMPOTENCY_PARAMETER]
    )
    def post(self, request: Request) -> Response:
        """Start a rubric from key words."""
        typed = validated(NewRubricSerializer, request)
        return _rubric_page(request, create_once(request, lambda: create_rubric(current_user(request), **typed)), 201)


class RubricDetail(APIView):
    @extend_schema(responses=RubricPageSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A rubric with its words and its volume over time."""
        return _rubric_page(request, pk)


class RubricWord(APIView):
    @extend_schema(request=WeightSerializer, responses=RubricPageSerializer)
    def put(self, request: Request, pk: int, word: str) -> Response:
        """Pin, reweigh or ban a word."""
        set_word(current_user(request), _rubric(request, pk), word, **validated(WeightSerializer, request))
        return _rubric_page(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, word: str) -> Response:
        """Let the word's weight be learned again."""
        release_word(current_user(request), _rubric(request, pk), word)
        return Response(status=204)
