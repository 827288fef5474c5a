"""The feed of changes for other programs."""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from dms.documents.actions.access import log_accesses
from dms.documents.history import readable_events
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.history.models import Event
from dms.history.selectors import latest_cursor
from dms.people.permissions import current_user
from dms.web.paging import PAGE_SIZE

LARGEST_ID = 2**63 - 1


class EventSerializer(serializers.ModelSerializer[Event]):
    document = serializers.IntegerField(source="document_id", allow_null=True)

    class Meta:
        model = Event
        fields = ["id", "at", "action", "document", "actor", "login", "details"]


class FeedQuerySerializer(serializers.Serializer[Any]):
    cursor = serializers.IntegerField(min_value=0, max_value=LARGEST_ID, default=0)
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=PAGE_SIZE)
    document = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class FeedSerializer(serializers.Serializer[Any]):
    results = EventSerializer(many=True)
    next = serializers.URLField(allow_null=True)
    cursor = serializers.IntegerField(help_text="Where to go on from, also when `next` is null.")


class Changes(APIView):
    @extend_schema(parameters=[FeedQuerySerializer], responses=FeedSerializer)
    def get(self, request: Request) -> Response:
        """Changes after a cursor, oldest first: to documents that the caller sees and, for admins, to directories."""
        query = FeedQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        cursor, limit = query.validated_data["cursor"], query.validated_data["limit"]
        user, latest = current_user(request), latest_cursor()
        allowed = Q(Exists(visible_to(user).filter(pk=OuterRef("document_id"))))
        if user.is_staff:
            allowed |= Q(action__startswith="directory.")
        events = Event.objects.filter(allowed, id__gt=cursor, id__lte=latest)
        if "document" in query.validated_data:
            events = events.filter(document_id=query.validated_data["document"])
        found = list(events[: limit + 1])
        more = len(found) > limit
        cursor = found[limit - 1].pk if more else max(cursor, latest)
        link = replace_query_param(request.build_absolute_uri(), "cursor", cursor) if more else None
        events_shown = readable_events(user, found[:limit])
        log_accesses(user, Document.objects.filter(pk__in={event.document_id for event in events_shown}), "history")
        return Response(FeedSerializer({"results": events_shown, "next": link, "cursor": cursor}).data)
