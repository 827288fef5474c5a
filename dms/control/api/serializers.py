from typing import Any

from rest_framework import serializers

from dms.control.reports.discipline import TaskOutcome
from dms.resolutions.models import Task
from dms.web.api import Reference


class WorklistSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(["tasks", "documents"])
    name = serializers.CharField()
    title = serializers.CharField(source="worklist.title")
    count = serializers.IntegerField()


class ControlledTaskSerializer(serializers.ModelSerializer[Task]):
    number = serializers.CharField(source="document.number")
    appointed = Reference(read_only=True)
    author = Reference(read_only=True, allow_null=True)

    class Meta:
        model = Task
        fields = ["id", "document", "number", "text", "role", "state", "appointed", "author", "due_on"]


class CountedTaskSerializer(ControlledTaskSerializer):
    due_then = serializers.DateField(help_text="The term as it stood on the report's day.")
    outcome = serializers.ChoiceField(TaskOutcome.choices)

    class Meta(ControlledTaskSerializer.Meta):
        fields = [*ControlledTaskSerializer.Meta.fields, "due_then", "outcome"]


class ReportRowSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    note = serializers.CharField(help_text="An executor's unit, or a rubric's code.")
    total = serializers.IntegerField()
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="By outcome or result; no zeros.")
    on_time_percent = serializers.FloatField(allow_null=True)
    filters = serializers.DictField(help_text="Add these to the report's query to list what the row counted.")


class ControlReportSerializer(serializers.Serializer[Any]):
    total = ReportRowSerializer()
    rows = ReportRowSerializer(many=True)
    timeline = ReportRowSerializer(many=True)
