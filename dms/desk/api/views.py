"""Cards over REST."""

from typing import Any

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.db.transaction import change
from dms.desk.actions import cards, replies
from dms.desk.actions.reregistration import reregister_card
from dms.desk.api import serializers
from dms.documents.actions.access import grant_access, log_access
from dms.documents.actions.corrections import set_results
from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.card import visible_card
from dms.documents.models import Document
from dms.documents.search.api import DocumentList
from dms.documents.visibility import can_see, visible_document, visible_to
from dms.people.models import Party, User
from dms.people.permissions import current_user
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

CARD = {200: serializers.DocumentSerializer}
CREATED: dict[str, Any] = {"responses": {201: serializers.DocumentSerializer}, "parameters": [IDEMPOTENCY_PARAMETER]}


def card_response(request: Request, pk: int, status: int = 200) -> Response:
    user = current_user(request)
    document = visible_card(user, pk)
    log_access(user, document, "card")
    return Response(serializers.DocumentSerializer(document, context={"user": user}).data, status)


class Documents(DocumentList):
    @extend_schema(request=serializers.NewDocumentSerializer, **CREATED)
    def post(self, request: Request) -> Response:
        """Register a document, or save a draft."""

        def create() -> Document:
            user = current_user(request)
            card: Any = validated(serializers.NewDocumentSerializer, request)
            executors, seen, at = (card.pop(name, None) for name in ("executors", "seen_duplicates", "registered_at"))
            if card.pop("draft"):
                return save_draft(user, card, executors)
            return cards.register_and_assign(user, card, executors, seen_duplicates=seen, at=at)

        return card_response(request, create_once(request, create), 201)


class OneDocument(APIView):
    @extend_schema(responses=CARD)
    def get(self, request: Request, pk: int) -> Response:
        return card_response(request, pk)

    @extend_schema(request=serializers.CorrectionSerializer, responses={**CARD, 204: None})
    def patch(self, request: Request, pk: int) -> Response:
        """Correct the fields given. With `version`, a card that has changed since is a 409.

        The answer is an empty 204 when the correction restricts the card so that the caller no longer sees it.
        """
        user = current_user(request)
        with change():
            document = visible_document(user, pk)
            card: Any = validated(serializers.CorrectionSerializer, request)
            version, executors = card.pop("version", None), card.pop("executors", None)
            if document.state == Document.State.DRAFT:
                save_draft(user, card, executors, draft=document, version=version)
            elif executors is not None:
                raise ValidationError({"executors": _("A registered card gets its executors by a resolution.")})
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


def _register(user: User, draft: Document, **options: Any) -> None:
    cards.register_and_assign(user, {}, draft=draft, **options)


def _link(user: User, document: Document, type: str, target: Document) -> None:
    replies.link(user, document, type, target)


def _set_results(user: User, document: Document, results: list[dict[str, Any]]) -> None:
    set_results(user, document, {one["rubric"]: one["result"] for one in results})


register = card_action("Register a draft.", serializers.DraftRegistrationSerializer, _register)
annul = card_action("Annul a card and cancel its open tasks.", serializers.ReasonSerializer, cards.annul_card)
close = card_action("Close the case. An appeal needs a reason.", serializers.ReasonSerializer, cards.close_card)
reopen = card_action("Take a closed document back into work.", serializers.ReasonSerializer, cards.reopen_card)
link = card_action("Link this card to another.", serializers.NewLinkSerializer, _link)
results = card_action("Record an appeal's result under each rubric.", serializers.ResultsSerializer, _set_results)
grant = card_action("As a custodian, let someone see a restricted card.", serializers.GrantSerializer, grant_access)


class Reply(APIView):
    @extend_schema(request=serializers.ReplySerializer, **CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Draft a linked reply with its recipient and reference."""
        document, options = visible_document(request.user, pk), validated(serializers.ReplySerializer, request)
        draft = create_once(request, lambda: replies.prepare_reply(current_user(request), document, **options))
        return card_response(request, draft, 201)


class Reregistration(APIView):
    @extend_schema(request=serializers.ReregistrationSerializer, **CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Annul the card, and give its contents, files, links and work to a new one in another journal."""
        document, typed = visible_document(request.user, pk), validated(serializers.ReregistrationSerializer, request)
        successor = create_once(request, lambda: reregister_card(current_user(request), document, **typed))
        return card_response(request, successor, 201)


class OneLink(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, link_id: int) -> Response:
        links = visible_document(request.user, pk).links.filter(target__in=visible_to(request.user))
        replies.unlink(current_user(request), get_object_or_404(links, pk=link_id))
        return Response(status=204)


class OneGrant(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, party_id: int) -> Response:
        cards.remove_access(
            current_user(request), visible_document(request.user, pk), get_object_or_404(Party, pk=party_id)
        )
        return Response(status=204)
