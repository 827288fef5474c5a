from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.jobs.models import Job
from dms.people.permissions import current_user
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once
from recommender.evaluation.actions import request_evaluation
from recommender.evaluation.models import Evaluation
from recommender.evaluation.selectors import latest_evaluation, latest_job
from recommender.permissions import require_model_admin
from recommender.selectors import acceptance_rates, feature_importances


class EvaluationSerializer(serializers.ModelSerializer[Evaluation]):
    rows = serializers.ListField(child=serializers.DictField(), help_text="As `dyak evaluate --json` prints them.")
    skipped = serializers.ListField(child=serializers.DictField(child=serializers.CharField()))
    details = serializers.DictField(child=serializers.DictField(), help_text="By task.")

    class Meta:
        model = Evaluation
        fields = ["finished_at", "complete", "documents", "rows", "skipped", "details"]


class EvaluationJobSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    state = serializers.CharField(help_text="queued, running, done or failed")
    progress = serializers.FloatField()
    step = serializers.CharField(allow_blank=True)
    error = serializers.CharField(allow_blank=True)


class AcceptanceSerializer(serializers.Serializer[Any]):
    task = serializers.CharField()
    month = serializers.DateField()
    shown = serializers.IntegerField()
    accepted = serializers.IntegerField()


class QualitySerializer(serializers.Serializer[Any]):
    evaluation = EvaluationSerializer(allow_null=True)
    evaluation_job = EvaluationJobSerializer(allow_null=True)
    comparison = EvaluationSerializer(allow_null=True)
    comparison_job = EvaluationJobSerializer(allow_null=True)
    acceptance = AcceptanceSerializer(many=True)
    importances = serializers.DictField(
        child=serializers.DictField(child=serializers.FloatField()), help_text="By model, each signal's share of 1."
    )


class EvaluationOrderSerializer(serializers.Serializer[Any]):
    all_methods = serializers.BooleanField(default=False)


class Quality(APIView):
    @extend_schema(responses=QualitySerializer)
    def get(self, request: Request) -> Response:
        """For admins: the latest evaluation against the baselines, and the latest comparison of all methods."""
        require_model_admin(current_user(request))
        quality = {
            "evaluation": latest_evaluation(all_methods=False),
            "evaluation_job": latest_job(all_methods=False),
            "comparison": latest_evaluation(all_methods=True),
            "comparison_job": latest_job(all_methods=True),
            "acceptance": acceptance_rates(),
            "importances": {model: dict(signals) for model, signals in feature_importances().items()},
        }
        return Response(QualitySerializer(quality).data)


class Evaluations(APIView):
    @extend_schema(
        request=EvaluationOrderSerializer, responses={202: EvaluationJobSerializer}, parameters=[IDEMPOTENCY_PARAMETER]
    )
    def post(self, request: Request) -> Response:
        """For admins: start an evaluation in the background. `GET /quality/` shows its progress and result."""
        order = validated(EvaluationOrderSerializer, request)
        job = create_once(request, lambda: request_evaluation(current_user(request), **order))
        return Response(EvaluationJobSerializer(get_object_or_404(Job, pk=job)).data, status=202)
