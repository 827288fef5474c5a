"""What all REST endpoints share: errors, paging and references to directory entries."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import exceptions, pagination, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from dms.history.changes import Conflict
from dms.text.names import clean, fold
from dms.web.paging import Page, page_of


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Give the refusals of change functions their status codes."""
    if isinstance(error, Conflict):
        return Response({"detail": str(error)}, status=409)
    if isinstance(error, ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    return views.exception_handler(error, context)


def next_link(request: Request, page: Page[Any]) -> str | None:
    return page.next_cursor and replace_query_param(request.build_absolute_uri(), "cursor", page.next_cursor)


class KeysetPagination(pagination.BasePagination):
    """Newest first; a view may name another field than `id` in `page_by`."""

    def paginate_queryset(self, queryset: Any, request: Request, view: views.APIView | None = None) -> list[Any]:
        page = page_of(queryset, request.query_params.get("cursor"), getattr(view, "page_by", "id"))
        self.next = next_link(request, page)
        return list(page.rows)

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.next})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        properties = {"results": schema, "next": {"type": "string", "format": "uri", "nullable": True}}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: views.APIView) -> list[Any]:
        return [{"name": "cursor", "in": "query", "required": False, "schema": {"type": "string"}}]


class Reference(serializers.RelatedField[Any, Any, dict[str, Any]]):
    """A directory entry: given as `{"id", "name"}`, taken in that form, as an id or as a name."""

    def to_representation(self, value: Any) -> dict[str, Any]:
        return {"id": value.pk, "name": value.name}

    def to_internal_value(self, data: Any) -> Model:
        entries: Any = self.get_queryset()
        wanted = data.get("id") if isinstance(data, dict) else data
        if isinstance(wanted, str):
            found = list(entries.filter(key=fold(wanted))[:2])
        elif type(wanted) is int:
            found = list(entries.filter(pk=wanted))
        else:
            raise exceptions.ValidationError(_("Give an id or a name."))
        if len(found) > 1:
            raise exceptions.ValidationError(_("Several entries have this name. Give the id."))
        if not found:
            raise exceptions.ValidationError(_("There is no such entry."))
        return found[0]  # type: ignore[no-any-return]


class ReferenceSchema(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = Reference
    match_subclasses = True

    def map_serializer_field(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        entry = {"type": "object", "properties": {"id": {"type": "integer"}, "name": {"type": "string"}}}
        if direction == "response":
            return entry | {"required": ["id", "name"]}
        return {"oneOf": [{"type": "integer"}, {"type": "string"}, entry | {"required": ["id"]}]}


def validated(serializer: type[serializers.Serializer[Any]], request: Request, **options: Any) -> dict[str, Any]:
    """The request's body as `serializer` reads it, or a 400."""
    reader = serializer(data=request.data, context={"request": request}, **options)
    reader.is_valid(raise_exception=True)
    return dict(reader.validated_data)


class Strict(serializers.Serializer[Any]):
    """Refuses a field that it does not know: a misspelt `access` must not pass in silence."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise exceptions.ValidationError({clean(name): [_("There is no such field.")] for name in unknown})
        return super().to_internal_value(data)
