from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from dms.documents.models import Document
from dms.documents.search.filters import DocumentFilter
from dms.documents.search.finding import as_rows, facets
from dms.documents.serializers import DocumentRowSerializer
from dms.documents.visibility import visible_to


class DocumentList(generics.ListAPIView[Document]):
    serializer_class = DocumentRowSerializer
    filterset_class = DocumentFilter
    page_by = "registered_at"

    def get_queryset(self) -> QuerySet[Document]:
        return as_rows(visible_to(self.request.user))

    @extend_schema(parameters=[OpenApiParameter("facets", bool, description="Add counts by kind, rubric and state.")])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """List or search documents, newest first."""
        response = self.list(request)
        if request.query_params.get("facets") in ("1", "true"):
            response.data["facets"] = facets(self.filter_queryset(visible_to(request.user)))
        return response
