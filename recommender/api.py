from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.exchange.rows import read_row
from recommender.questions import RowReader
from recommender.serving import suggest


class OfferSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    probability = serializers.FloatField()


class DaysSerializer(serializers.Serializer[Any]):
    p10 = serializers.FloatField()
    p50 = serializers.FloatField()
    p90 = serializers.FloatField()


class SuggestionSerializer(serializers.Serializer[Any]):
    kinds = OfferSerializer(many=True)
    rubrics = OfferSerializer(many=True)
    executors = OfferSerializer(many=True)
    days = DaysSerializer(allow_null=True)


class Suggestions(APIView):
    @extend_schema(request={"application/json": {"type": "object"}}, responses=SuggestionSerializer)
    def post(self, request: Request) -> Response:
        """Suggestions for one row of a journal. Nothing is stored."""
        cell = serializers.CharField(allow_blank=True, allow_null=True)
        cells = serializers.DictField(child=cell).run_validation(request.data)
        row = read_row({column: value or "" for column, value in cells.items()})
        return Response(next(suggest([RowReader().case(row)])))
