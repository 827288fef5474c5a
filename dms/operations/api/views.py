from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.api.changes import EventSerializer
from dms.operations.selectors import office_status
from dms.people.permissions import current_user


class QueueSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    waiting = serializers.IntegerField()
    running = serializers.IntegerField()
    waiting_since = serializers.DateTimeField(allow_null=True)


class FailedJobSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    finished_at = serializers.DateTimeField(allow_null=True)
    error = serializers.CharField()


class SourceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(source="source")
    checked_at = serializers.DateTimeField(allow_null=True)
    error = serializers.CharField(allow_blank=True)
    left = serializers.IntegerField(source="left_count", help_text="Files or messages that could not be taken.")


class StatusSerializer(serializers.Serializer[Any]):
    worker_alive = serializers.BooleanField()
    free_bytes = serializers.IntegerField()
    queues = QueueSerializer(many=True)
    failed_jobs = FailedJobSerializer(many=True)
    sources = SourceSerializer(many=True)
    last_backup = EventSerializer(allow_null=True)
    last_verification = EventSerializer(allow_null=True)


class Status(APIView):
    @extend_schema(responses=StatusSerializer)
    def get(self, request: Request) -> Response:
        """Queues, failed jobs, the last backup and the last verification. For admins."""
        return Response(StatusSerializer(office_status(current_user(request))).data)
