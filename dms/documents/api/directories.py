"""Directories over REST. The pickers in the pages read the same lists."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from dms.documents.directories import DIRECTORIES, named_like
from dms.people.permissions import current_user
from dms.web.api import next_link
from dms.web.paging import page_of


class EntrySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    title = serializers.CharField(source="__str__", help_text="The name with what tells namesakes apart.")


class DirectoryList(generics.GenericAPIView[Any]):
    serializer_class = EntrySerializer
    filter_backends = []
    described: dict[str, Any] = {
        "parameters": [OpenApiParameter("q", str, description="Parts of the name, in any order and letter case.")],
        "responses": EntrySerializer(many=True),
    }

    @extend_schema(parameters=[OpenApiParameter("directory", str, OpenApiParameter.PATH, enum=list(DIRECTORIES))])
    @extend_schema(operation_id="directory_list", **described)
    def get(self, request: Request, directory: str) -> Response:
        """A directory in alphabetical order."""
        if directory not in DIRECTORIES:
            raise Http404
        entries = named_like(DIRECTORIES[directory](current_user(request)), request.query_params.get("q", ""))
        page = page_of(entries, request.query_params.get("cursor"), "key", rising=True)
        return Response({"results": EntrySerializer(page.rows, many=True).data, "next": next_link(request, page)})
