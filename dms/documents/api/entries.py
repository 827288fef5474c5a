"""Reading, adding and changing one directory entry over REST."""

from typing import Any

from django.db.models import Model
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.db.transaction import change
from dms.documents.actions.merges import merge_correspondents
from dms.documents.api.directories import DirectoryList
from dms.documents.api.serializers import DirectoryReference
from dms.documents.models import CustomField, Journal, Kind, Rubric, Urgency
from dms.documents.visibility import known_correspondents
from dms.people.actions.directories import require_keeper_of, save_entry
from dms.people.models import Correspondent, Party
from dms.people.permissions import current_user
from dms.web.api import Reference, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

EDITABLE: dict[str, tuple[Any, list[str]]] = {
    "journals": (Journal, ["type", "pattern"]),
    "kinds": (Kind, []),
    "urgencies": (Urgency, ["rank"]),
    "rubrics": (Rubric, ["code", "parent", "keywords", "responsible", "maps_to", "retired"]),
    "custom-fields": (CustomField, ["filled_later"]),
    "parties": (Party, ["is_unit", "position", "unit", "manager"]),
    "correspondents": (Correspondent, ["is_citizen", "address", "email", "phone", "inn"]),
}


def _routes(directory: str, model: Any, fields: list[str]) -> list[URLPattern]:
    meta = type("Meta", (), {"model": model, "fields": ["id", "name", *fields]})
    body = {"Meta": meta, "serializer_related_field": Reference}
    serializer: Any = type(f"{model.__name__}EntrySerializer", (serializers.ModelSerializer,), body)

    def find(request: Request, pk: int) -> Any:
        return get_object_or_404(
            known_correspondents(current_user(request)) if model is Correspondent else model, pk=pk
        )

    class Entries(DirectoryList):
        @extend_schema(operation_id=f"{directory}_entries", **DirectoryList.described)
        def get(self, request: Request) -> Response:  # type: ignore[override]
            return super().get(request, directory)

        @extend_schema(request=serializer, responses={201: serializer}, parameters=[IDEMPOTENCY_PARAMETER])
        def post(self, request: Request) -> Response:
            def create() -> Model:
                return save_entry(current_user(request), model(**validated(serializer, request)))  # type: ignore[no-any-return]

            require_keeper_of(current_user(request), model)
            return Response(serializer(find(request, create_once(request, create))).data, 201)

    class Entry(APIView):
        @extend_schema(responses=serializer)
        def get(self, request: Request, pk: int) -> Response:
            return Response(serializer(find(request, pk)).data)

        @extend_schema(request=serializer, responses=serializer)
        @change()
        def patch(self, request: Request, pk: int) -> Response:
            entry = find(request, pk)
            for name, value in validated(serializer, request, partial=True).items():
                setattr(entry, name, value)
            return Response(serializer(save_entry(current_user(request), entry)).data)

    return [
        path(f"directories/{directory}/", Entries.as_view(), name=f"{directory}-entries"),
        path(f"directories/{directory}/<int:pk>/", Entry.as_view(), name=f"{directory}-entry"),
    ]


def entry_routes() -> list[URLPattern]:
    return [route for directory, (model, fields) in EDITABLE.items() for route in _routes(directory, model, fields)]


class MergeSerializer(serializers.Serializer[Any]):
    into = DirectoryReference("correspondents")


class MergeCorrespondent(APIView):
    @extend_schema(request=MergeSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Move this correspondent's documents to another, and hide this one."""
        user = current_user(request)
        extra = get_object_or_404(known_correspondents(user), pk=pk)
        require_keeper_of(user, Correspondent)
        merge_correspondents(user, extra, validated(MergeSerializer, request)["into"])
        return Response(status=204)
