"""What all REST endpoints share: errors, paging and references to directory entries."""

from copy import copy
from functools import cache, cached_property
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.defaults import page_not_found
from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from rest_framework import exceptions, pagination, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.serializer_helpers import BindingDict
from rest_framework.utils.urls import replace_query_param

from dms.db.transaction import Conflict
from dms.text.names import clean, fold
from dms.web.paging import Page, page_of

M = TypeVar("M", bound=Model)

ERRORS = {
    "400": "Bad input. Nothing was saved.",
    "401": "No token, or a revoked one.",
    "403": "The caller may not do this.",
    "404": "It does not exist, or the caller may not see it.",
    "409": "The state has moved on, or the idempotency key was used for another request.",
    "413": "The body is past the size limit.",
    "415": "The body is not of the media type that this call takes.",
    "429": "Past the rate limit; see `Retry-After`.",
    "503": "The database is down or locked, or the disk is full; see `Retry-After`.",
}
ERROR_SHAPES = {
    "Refusal": {"type": "object", "required": ["detail"], "properties": {"detail": {"type": "string"}}},
    "FieldErrors": {
        "type": "object",
        "description": "What is wrong, by field; nested as the body is. `non_field_errors` is about the whole "
        "request, and `detail` about a body that cannot be read.",
        "minProperties": 1,
        "additionalProperties": {},
        "example": {"sender_date": ["This date is in the future."]},
    },
}


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Give the refusals of change functions their status codes."""
    if isinstance(error, Conflict):
        return Response({"detail": str(error)}, status=409)
    if isinstance(error, ValidationError | exceptions.ValidationError):
        error = exceptions.ValidationError(serializers.as_serializer_error(error))
    if isinstance(error, Http404):
        # Django's own message is in English and names the model.
        error = exceptions.NotFound()
    return views.exception_handler(error, context)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's 404: JSON for programs, a page for people."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": exceptions.NotFound.default_detail}, status=404)
    return page_not_found(request, exception)


def describe_errors(result: dict[str, Any], **hook_arguments: Any) -> dict[str, Any]:
    """Add to each operation of the schema the refusals that it can answer with."""
    result["components"].setdefault("schemas", {}).update(ERROR_SHAPES)
    for path, operations in result["paths"].items():
        for method, operation in operations.items():
            has_body = "requestBody" in operation
            possible = {"404": "{" in path or method != "get", "413": has_body, "415": has_body}
            for status, meaning in ERRORS.items():
                if possible.get(status, True):
                    shape = {"$ref": f"#/components/schemas/{'FieldErrors' if status == '400' else 'Refusal'}"}
                    response = {"description": meaning, "content": {"application/json": {"schema": shape}}}
                    operation["responses"].setdefault(status, response)
    return result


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
            if len(found) > 1:
                found = list(entries.filter(key=fold(wanted), name=wanted)[:2]) or found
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


class ReadSerializer(serializers.ModelSerializer[M]):
    """Its fields are the same for every request, so they are worked out once. That takes longer than the query."""

    @cached_property
    def fields(self) -> BindingDict:
        fields = BindingDict(self)
        fields.update({name: copy(field) for name, field in _unbound_fields(type(self)).items()})
        return fields


@cache
def _unbound_fields(serializer: Any) -> dict[str, Any]:
    return dict(serializer().get_fields())


class Strict(serializers.Serializer[Any]):
    """Refuses a field that it does not know: a misspelt `access` must not pass in silence."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise exceptions.ValidationError({clean(name): [_("There is no such field.")] for name in unknown})
        return super().to_internal_value(data)
