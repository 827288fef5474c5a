from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field, extend_schema_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from dms.documents.api.serializers import DocumentRowSerializer
from dms.documents.models import Document
from dms.documents.search.facets import facets
from dms.documents.search.filters import DocumentFilter
from dms.documents.search.selectors import filters_of, find
from dms.web.api import next_link


class HitSerializer(DocumentRowSerializer):
    snippet = serializers.CharField(required=False, help_text="In a search: HTML, with the found words in `<mark>`.")

    class Meta(DocumentRowSerializer.Meta):
        fields = [*DocumentRowSerializer.Meta.fields, "snippet"]


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class FacetId(serializers.ReadOnlyField):
    pass


class FacetSerializer(serializers.Serializer[Any]):
    id = FacetId()
    name = serializers.CharField()
    count = serializers.IntegerField()


class FacetsSerializer(serializers.Serializer[Any]):
    kind = FacetSerializer(many=True)
    rubric = FacetSerializer(many=True)
    state = FacetSerializer(many=True)


@extend_schema_serializer(many=False)
class FoundSerializer(serializers.Serializer[Any]):
    results = HitSerializer(many=True)
    next = serializers.URLField(allow_null=True)
    total = serializers.IntegerField(required=False, help_text="In a search: the number of hits, at most 1,000.")
    capped = serializers.BooleanField(
        required=False, help_text="There are more hits: only the newest 1,000 are ranked and counted."
    )
    facets = FacetsSerializer(required=False)


class DocumentList(generics.GenericAPIView[Document]):
    queryset = Document.objects.none()
    filterset_class = DocumentFilter
    pagination_class = None

    @extend_schema(
        operation_id="documents_list",
        filters=True,
        parameters=[
            OpenApiParameter("facets", bool, description="Add counts by kind, rubric and state."),
            OpenApiParameter("cursor", str),
        ],
        responses=FoundSerializer,
    )
    def get(self, request: Request) -> Response:
        """List documents, newest first; or search them, best first."""
        found = find(filters_of(request), request.query_params.get("cursor"))
        reply: dict[str, Any] = {"next": next_link(request, found.page)}
        if found.highlighter:
            reply |= {"total": found.total, "capped": found.capped}
            row: Any
            for row in found.page.rows:
                shown = [row.summary, row.number, row.correspondent.name if row.correspondent else ""]
                row.snippet = row.snippet or found.highlighter.snippet(shown)
        if request.query_params.get("facets", "").lower() in ("1", "true"):
            reply["facets"] = facets(found.counted())
        return Response({"results": HitSerializer(found.page.rows, many=True).data, **reply})
