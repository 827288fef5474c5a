from typing import Any

import django_filters as filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.notices.models import Notice
from dms.notices.selectors import mark_all_read, mark_read, notices_of
from dms.people.permissions import current_user
from dms.web.api import validated


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    number = serializers.CharField(source="document.number")
    wording = serializers.CharField(source="__str__")

    class Meta:
        model = Notice
        fields = ["id", "document", "number", "action", "wording", "actor", "created_at", "read_at"]


class NoticeFilter(filters.FilterSet):  # type: ignore[misc]
    unread = filters.BooleanFilter("read_at", "isnull")


class NoticeList(generics.ListAPIView[Notice]):
    """Your notices, newest first."""

    queryset = Notice.objects.none()
    serializer_class = NoticeSerializer
    filterset_class = NoticeFilter

    def get_queryset(self) -> QuerySet[Notice]:
        return notices_of(current_user(self.request))


class ReadNotice(APIView):
    @extend_schema(operation_id="notice_read", request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Mark a notice as read, with the earlier ones about its document."""
        user = current_user(request)
        mark_read(user, get_object_or_404(notices_of(user), pk=pk))
        return Response(status=204)


class ReadAllSerializer(serializers.Serializer[Any]):
    up_to = serializers.IntegerField(required=False, help_text="Notices with a higher id stay unread.")


class ReadAll(APIView):
    @extend_schema(operation_id="notices_read_all", request=ReadAllSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mark all your notices as read."""
        mark_all_read(current_user(request), **validated(ReadAllSerializer, request))
        return Response(status=204)
