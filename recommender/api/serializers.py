from typing import Any

from rest_framework import serializers

from dms.jobs.models import Job
from dms.web.api import Reference
from recommender.models import ModelVersion, Risk


class SubstituteSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class OfferSerializer(SubstituteSerializer):
    probability = serializers.FloatField()
    sure = serializers.BooleanField(help_text="Offers like this one were right nine times in ten in this office.")
    qualifier = serializers.CharField(required=False, allow_blank=True, help_text="Tells it from a namesake.")
    away = serializers.BooleanField(required=False)
    substitute = SubstituteSerializer(required=False)


class DaysSerializer(serializers.Serializer[Any]):
    p10 = serializers.FloatField()
    p50 = serializers.FloatField()
    p90 = serializers.FloatField()


class PrecedentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    number = serializers.CharField()
    summary = serializers.CharField(allow_blank=True)


class ReasonsSerializer(serializers.Serializer[Any]):
    words = serializers.ListField(child=serializers.CharField())
    signals = serializers.ListField(child=serializers.CharField())
    documents = PrecedentSerializer(many=True)


class SuggestionSerializer(serializers.Serializer[Any]):
    kinds = OfferSerializer(many=True)
    rubrics = OfferSerializer(many=True)
    executors = OfferSerializer(many=True)
    days = DaysSerializer(allow_null=True)
    unsure = serializers.ListField(child=serializers.CharField(), help_text="Lists whose first choice is below 50%.")
    rubrics_together = serializers.ListField(child=serializers.IntegerField(), help_text="Rubrics that apply at once.")
    route = OfferSerializer(many=True)
    reasons = serializers.DictField(child=ReasonsSerializer())


class OutlookSerializer(serializers.Serializer[Any]):
    days = serializers.ListField(child=serializers.DateField(), allow_null=True, help_text="p10, p50 and p90.")
    due_on = serializers.DateField(allow_null=True)
    risk = serializers.FloatField(allow_null=True)


class DocumentForecastSerializer(serializers.Serializer[Any]):
    document = OutlookSerializer(allow_null=True)
    tasks = serializers.DictField(child=OutlookSerializer(), help_text="By the id of each open task.")


class RiskSerializer(serializers.ModelSerializer[Risk]):
    number = serializers.CharField(source="document.number")
    executor = Reference(source="task.appointed", read_only=True, allow_null=True)
    executors = Reference(many=True, read_only=True, help_text="For a whole document, all who have an open task on it.")

    class Meta:
        model = Risk
        fields = ["document", "number", "task", "executor", "executors", "due_on", "expected_on", "chance"]


class ModelVersionSerializer(serializers.ModelSerializer[ModelVersion]):
    state = serializers.CharField(help_text="serving, retired or rejected")
    methods = serializers.DictField(child=serializers.CharField())
    skipped = serializers.ListField(
        child=serializers.DictField(child=serializers.CharField()), help_text="Chosen methods that could not run."
    )

    class Meta:
        model = ModelVersion
        fields = ["id", "created_at", "state", "documents", "methods", "skipped", "score", "rival_score"]


class TrainingRunSerializer(serializers.ModelSerializer[Job]):
    state = serializers.CharField(help_text="queued, running, done or failed")

    class Meta:
        model = Job
        fields = ["id", "created_at", "finished_at", "state", "progress", "step", "error"]


class ServingMethodsSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(required=False)
    rubric = serializers.CharField(required=False)
    executor = serializers.CharField(required=False)
    days = serializers.CharField(required=False)
