from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.desk.intake import take_in
from dms.desk.serializers import DocumentSerializer, NewDocumentSerializer
from dms.documents.card import with_whole_card
from dms.documents.models import Document
from dms.documents.search.api import DocumentList
from dms.documents.visibility import visible_to
from dms.people.roles import acting
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


def card_response(request: Request, pk: int, status: int = 200) -> Response:
    document = get_object_or_404(with_whole_card(visible_to(request.user)), pk=pk)
    return Response(DocumentSerializer(document).data, status)


class Documents(DocumentList):
    @extend_schema(
        request=NewDocumentSerializer, responses={201: DocumentSerializer}, parameters=[IDEMPOTENCY_PARAMETER]
    )
    def post(self, request: Request) -> Response:
        """Register a document."""

        def create() -> Document:
            card: Any = validated(NewDocumentSerializer, request)
            executors, at = card.pop("executors", ()), card.pop("registered_at", None)
            return take_in(acting(request), card, executors, at=at)

        return card_response(request, create_once(request, create), 201)


class OneDocument(APIView):
    @extend_schema(responses=DocumentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return card_response(request, pk)
