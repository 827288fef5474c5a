"""The queue and draft resolutions over REST."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.models import Document
from dms.documents.permissions import require_clerk
from dms.documents.search.selectors import as_rows
from dms.documents.visibility import visible_document
from dms.history.selectors import latest_cursor
from dms.people.permissions import current_user
from dms.resolutions.actions.assignments import Item
from dms.resolutions.actions.drafts import approve_draft, prepare_draft, withdraw_draft
from dms.resolutions.api import serializers
from dms.resolutions.drafts import prepared_draft, stock_phrases, suggested_draft
from dms.resolutions.models import Resolution
from dms.resolutions.permissions import require_resolver
from dms.resolutions.queue import SOURCES, queue_of
from dms.resolutions.selectors import awaits_resolution, resolvers_of
from dms.web.api import next_link, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once
from dms.web.paging import offset_page


class Queue(APIView):
    @extend_schema(parameters=[OpenApiParameter("cursor", str)], responses=serializers.WaitingDocumentsSerializer)
    def get(self, request: Request) -> Response:
        """What waits for your decision: source by source, the nearest deadline first."""
        places = queue_of(current_user(request))
        page = offset_page(places, request.query_params.get("cursor"))
        documents = as_rows(Document.objects.all()).in_bulk([place.document for place in page.rows])
        results = [{"source": SOURCES[place.source], "document": documents[place.document]} for place in page.rows]
        listed = {"count": len(places), "results": results, "next": next_link(request, page)}
        return Response(serializers.WaitingDocumentsSerializer(listed).data)


class DraftResolution(APIView):
    @extend_schema(responses=serializers.OfferedDraftSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The clerk's draft, or else the suggested route, with the manager's stock phrases."""
        user, document = current_user(request), visible_document(request.user, pk)
        manager = require_resolver(user, document).principal(document) or next(iter(resolvers_of(document)), None)
        offered: dict[str, Any] = {"seen": latest_cursor(pk), "draft": None, "phrases": []}
        if awaits_resolution(document):
            offered["draft"] = prepared_draft(document) or (manager and suggested_draft(document, manager, user))
            offered["phrases"] = stock_phrases(manager, user) if manager else []
        return Response(serializers.OfferedDraftSerializer(offered).data)

    @extend_schema(request=serializers.PrepareDraftSerializer, responses=serializers.OfferedDraftSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Prepare the draft, in place of any earlier one. For a clerk of the journal."""
        user, document = current_user(request), visible_document(request.user, pk)
        require_clerk(user, document)
        item = validated(serializers.PrepareDraftSerializer, request)
        addressee = item.pop("addressee", None)
        prepare_draft(user, document, Item(**item), addressee)
        return self.get(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw the clerk's draft."""
        withdraw_draft(current_user(request), visible_document(request.user, pk))
        return Response(status=204)


class ApproveDraft(APIView):
    @extend_schema(
        request=serializers.ApproveDraftSerializer,
        responses={201: serializers.ResolutionSerializer},
        parameters=[IDEMPOTENCY_PARAMETER],
    )
    def post(self, request: Request, pk: int) -> Response:
        """Approve the draft, as it was offered or changed. 409 if the document has changed since `seen`."""
        document = visible_document(request.user, pk)

        def approve() -> Resolution:
            item = validated(serializers.ApproveDraftSerializer, request)
            seen = item.pop("seen")
            return approve_draft(current_user(request), document, Item(**item), seen)

        resolution = Resolution.objects.get(pk=create_once(request, approve))
        return Response(serializers.ResolutionSerializer(resolution).data, 201)
