"""Directories over REST. The pickers in the pages read the same lists."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.directories import DIRECTORIES, entries_meant, named_like
from dms.people.permissions import current_user
from dms.web.api import next_link
from dms.web.paging import page_of


class EntrySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    title = serializers.CharField(source="__str__", help_text="The name with what tells namesakes apart.")


class DirectoryPageSerializer(serializers.Serializer[Any]):
    results = EntrySerializer(many=True)
    next = serializers.URLField(allow_null=True)
    meant = EntrySerializer(
        many=True, help_text="The entries named `q`; if there are none, those with all its words whole."
    )
    exact = serializers.BooleanField(help_text="Whether `q` is the whole name of those in `meant`.")


class DirectoryList(APIView):
    described: dict[str, Any] = {
        "parameters": [
            OpenApiParameter("q", str, description="Parts of the name, in any order and letter case."),
            OpenApiParameter("cursor", str),
        ],
        "responses": DirectoryPageSerializer,
    }

    @extend_schema(parameters=[OpenApiParameter("directory", str, OpenApiParameter.PATH, enum=list(DIRECTORIES))])
    @extend_schema(operation_id="directory_list", **described)
    def get(self, request: Request, directory: str) -> Response:
        """A directory in alphabetical order."""
        if directory not in DIRECTORIES:
            raise Http404
        entries, typed = DIRECTORIES[directory](current_user(request)), request.query_params.get("q", "")
        page = page_of(named_like(entries, typed), request.query_params.get("cursor"), "key", rising=True)
        meant, exact = entries_meant(entries, typed)
        found = {"results": page.rows, "next": next_link(request, page), "meant": meant, "exact": exact}
        return Response(DirectoryPageSerializer(found).data)
