"""Cards over REST."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.db.transaction import change
from dms.desk.actions import cards, replies
from dms.desk.api import serializers as shapes
from dms.documents.actions.access import grant_access, log_access, withdraw_access
from dms.documents.actions.corrections import set_results
from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.card import whole_card
from dms.documents.models import Document
from dms.documents.search.api import DocumentList
from dms.documents.visibility import can_see, visible_document, visible_to
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent, Party, User
from dms.people.permissions import current_user
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

CARD = {200: shapes.DocumentSerializer}
CREATED: dict[str, Any] = {"responses": {201: shapes.DocumentSerializer}, "parameters": [IDEMPOTENCY_PARAMETER]}


def card_response(request: Request, pk: int, status: int = 200) -> Response:
    user = current_user(request)
    document = whole_card(visible_to(user), pk)
    log_access(user, document, "card")
    return Response(shapes.DocumentSerializer(document, context={"user": user}).data, status)


def _card_in(request: Request, serializer: Any) -> Any:
    """The request's card, with a correspondent who is new added to the directory."""
    card = validated(serializer, request)
    if isinstance(newcomer := card.get("correspondent"), Correspondent) and newcomer.pk is None:
        save_entry(current_user(request), newcomer)
    return card


class Documents(DocumentList):
    @extend_schema(request=shapes.NewDocumentSerializer, **CREATED)
    def post(self, request: Request) -> Response:
        """Register a document, or save a draft."""

        @change()
        def create() -> Document:
            card = _card_in(request, shapes.NewDocumentSerializer)
            executors, at = card.pop("executors", ()), card.pop("registered_at", None)
            if card.pop("draft"):
                return save_draft(current_user(request), card)
            return cards.register_and_assign(current_user(request), card, executors, at=at)

        return card_response(request, create_once(request, create), 201)


class OneDocument(APIView):
    @extend_schema(responses=CARD)
    def get(self, request: Request, pk: int) -> Response:
        return card_response(request, pk)

    @extend_schema(request=shapes.CorrectionSerializer, responses={**CARD, 204: None})
    def patch(self, request: Request, pk: int) -> Response:
        """Correct the fields given. With `version`, a card that has changed since is a 409.

        The answer is an empty 204 when the correction restricts the card so that the caller no longer sees it.
        """
        user = current_user(request)
        with change():
            document = visible_document(user, pk)
            card = _card_in(request, shapes.CorrectionSerializer)
            version = card.pop("version", None)
            if document.state == Document.State.DRAFT:
                save_draft(user, card, draft=document, version=version)
            else:
                cards.correct_card(user, document, card, version)
        return card_response(request, pk) if can_see(user, document) else Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a draft. A registered card can only be annulled."""
        delete_draft(current_user(request), visible_document(request.user, pk))
        return Response(status=204)


def card_action(description: str, serializer: Any, act: Any) -> Any:
    """A view that reads `serializer`, calls `act(user, document, **fields)` and answers with the card."""

    class CardAction(APIView):
        @extend_schema(description=description, request=serializer, responses=CARD)
        def post(self, request: Request, pk: int) -> Response:
            document = visible_document(request.user, pk)
            act(current_user(request), document, **validated(serializer, request))
            return card_response(request, pk)

    return CardAction.as_view()


def _register(user: User, draft: Document, executors: list[Party], version: int | None = None) -> None:
    cards.register_and_assign(user, {}, executors, draft=draft, version=version)


def _link(user: User, document: Document, type: str, target: Document) -> None:
    replies.link(user, document, type, target)


def _set_results(user: User, document: Document, results: list[dict[str, Any]]) -> None:
    set_results(user, document, {one["rubric"]: one["result"] for one in results})


register = card_action("Register a draft.", shapes.RegistrationSerializer, _register)
annul = card_action("Annul a card and cancel its open tasks.", shapes.ReasonSerializer, cards.annul_card)
close = card_action("Close the case. An appeal needs a reason.", shapes.ReasonSerializer, cards.close)
reopen = card_action("Take a closed document back into work.", shapes.ReasonSerializer, cards.reopen)
dispatch = card_action("Record the dispatch of an outgoing letter.", shapes.DispatchSerializer, replies.dispatch)
link = card_action("Link this card to another.", shapes.NewLinkSerializer, _link)
results = card_action("Record an appeal's result under each rubric.", shapes.ResultsSerializer, _set_results)
grant = card_action("As a custodian, let someone see a restricted card.", shapes.GrantSerializer, grant_access)


class Reply(APIView):
    @extend_schema(request=shapes.ReplySerializer, **CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Draft a linked reply with its recipient and reference."""
        document, options = visible_document(request.user, pk), validated(shapes.ReplySerializer, request)
        draft = create_once(request, lambda: replies.prepare_reply(current_user(request), document, **options))
        return card_response(request, draft, 201)


class OneLink(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, link_id: int) -> Response:
        links = visible_document(request.user, pk).links.filter(target__in=visible_to(request.user))
        replies.unlink(current_user(request), get_object_or_404(links, pk=link_id))
        return Response(status=204)


class OneGrant(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, party_id: int) -> Response:
        withdraw_access(
            current_user(request), visible_document(request.user, pk), get_object_or_404(Party, pk=party_id)
        )
        return Response(status=204)
