"""Directories over REST. The pickers in the pages read the same lists."""

from collections.abc import Callable
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.visibility import visible_to
from dms.people.models import Correspondent, Party, Role, User
from dms.people.permissions import current_user, present_parties
from dms.text.names import fold
from dms.web.api import next_link
from dms.web.paging import page_of


def known_correspondents(user: User) -> QuerySet[Correspondent]:
    """Those who keep the directory see all of it; others only the senders of their own documents."""
    everyone = Correspondent.objects.filter(merged_into=None)
    if user.role in (Role.CLERK, Role.ADMIN):
        return everyone
    theirs = visible_to(user)
    return everyone.filter(
        Exists(theirs.filter(correspondent=OuterRef("pk"))) | Exists(theirs.filter(co_applicants=OuterRef("pk")))
    )


DIRECTORIES: dict[str, Callable[[User], QuerySet[Any]]] = {
    "journals": lambda _: Journal.objects.all(),
    "kinds": lambda _: Kind.objects.all(),
    "urgencies": lambda _: Urgency.objects.all(),
    "rubrics": lambda _: Rubric.objects.filter(retired=False),
    "custom-fields": lambda _: CustomField.objects.all(),
    "executors": lambda _: present_parties(),
    "employees": lambda _: present_parties().filter(is_unit=False),
    "units": lambda _: present_parties().filter(is_unit=True),
    "parties": lambda _: Party.objects.all(),
    "correspondents": known_correspondents,
}
MOST_WORDS = 8


def named_like(entries: QuerySet[Any], typed: str) -> QuerySet[Any]:
    for word in fold(typed)[:200].split()[:MOST_WORDS]:
        entries = entries.filter(key__contains=word)
    return entries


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
