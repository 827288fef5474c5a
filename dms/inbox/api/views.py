from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.db.transaction import Conflict
from dms.desk.api.views import CREATED, card_response
from dms.documents.models import Document
from dms.documents.visibility import visible_to
from dms.files.api.views import FileContent, NewFileSerializer
from dms.files.responses import file_response
from dms.inbox.actions.arrival import receive_item
from dms.inbox.actions.decisions import attach_item, register_item, reject_item, restore_item
from dms.inbox.actions.regrouping import Page, regroup_items
from dms.inbox.api import serializers
from dms.inbox.filling import offered_card
from dms.inbox.models import Item, ItemFile, Source
from dms.inbox.permissions import require_inbox_clerk
from dms.inbox.selectors import answered_letter, visible_file, visible_item, visible_items
from dms.people.permissions import current_user
from dms.web.api import validated
from dms.web.idempotency import create_once


def item_response(request: Request, pk: int, status: int = 200) -> Response:
    item = get_object_or_404(_in_full(request), pk=pk)
    return Response(serializers.ItemSerializer(item).data, status)


def _in_full(request: Request) -> QuerySet[Item]:
    items = visible_items(current_user(request)).select_related("held_by__party")
    return items.prefetch_related("files__content", "parts")


class Items(generics.ListAPIView[Item]):
    """The inbox, newest first."""

    queryset = Item.objects.none()
    serializer_class = serializers.ItemSerializer
    parser_classes = [MultiPartParser]
    filterset_fields = ["state", "source"]

    def get_queryset(self) -> QuerySet[Item]:
        return _in_full(self.request)

    @extend_schema(request=NewFileSerializer, responses={201: serializers.ItemSerializer})
    def post(self, request: Request) -> Response:
        """Put a file or a message into the inbox. The same bytes or Message-ID again give the same item."""
        user = require_inbox_clerk(current_user(request))
        file = validated(NewFileSerializer, request)["file"]
        item, _is_new = receive_item(user, Source.API, file.name, file)
        if not visible_items(user).filter(pk=item.pk).exists():
            raise Conflict(_("It has arrived before: %(state)s.") % {"state": item.get_state_display().lower()})
        return item_response(request, item.pk, 201)


class OneItem(APIView):
    @extend_schema(responses=serializers.ItemSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return item_response(request, pk)


class ItemFileContent(FileContent):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, file: int) -> FileResponse:
        found = visible_file(current_user(request), pk, file)
        return file_response(found.content, found.name)


class Register(APIView):
    @extend_schema(request=serializers.ItemRegistrationSerializer, **CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Register the item. The body is that of a new document, laid over the offers; suggestions are not applied."""
        user = current_user(request)
        item = visible_item(user, pk)

        def create() -> Document:
            card: Any = validated(serializers.ItemRegistrationSerializer, request)
            seen, at = card.pop("seen_duplicates", None), card.pop("registered_at", None)
            executors, _draft = card.pop("executors", ()), card.pop("draft")
            answers = answered_letter(user, item) if card.pop("link_answered") else None
            card = offered_card(user, item) | card
            return register_item(user, item, card, executors, answers=answers, seen_duplicates=seen, at=at)

        return card_response(request, create_once(request, create), 201)


class Attach(APIView):
    @extend_schema(request=serializers.AttachSerializer, responses=serializers.ItemSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put the item's files on a card that is already registered."""
        user = current_user(request)
        item, wanted = visible_item(user, pk), validated(serializers.AttachSerializer, request)["document"]
        document = visible_to(user).filter(pk=wanted).first()
        if document is None:
            raise ValidationError({"document": _("There is no such document.")})
        attach_item(user, item, document)
        return item_response(request, pk)


class Reject(APIView):
    @extend_schema(request=serializers.RejectSerializer, responses=serializers.ItemSerializer)
    def post(self, request: Request, pk: int) -> Response:
        user = current_user(request)
        reject_item(user, visible_item(user, pk), **validated(serializers.RejectSerializer, request))
        return item_response(request, pk)


class Restore(APIView):
    @extend_schema(request=None, responses=serializers.ItemSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Return to the queue an item that was rejected or attached, or whose card has been annulled."""
        user = current_user(request)
        restore_item(user, visible_item(user, pk))
        return item_response(request, pk)


class Regroup(APIView):
    @extend_schema(request=serializers.RegroupSerializer, responses={201: serializers.PartsSerializer})
    def post(self, request: Request) -> Response:
        """Split or join: replace these items by one for each letter."""
        user = require_inbox_clerk(current_user(request))
        typed = validated(serializers.RegroupSerializer, request)
        items = [visible_item(user, pk) for pk in dict.fromkeys(typed["items"])]
        files = {file.pk: file for file in ItemFile.objects.filter(item__in=items)}
        try:
            letters = [[Page(files[one["file"]], one["page"]) for one in letter] for letter in typed["letters"]]
        except KeyError:
            raise ValidationError({"letters": _("A page is named twice, or is not in these items.")}) from None
        return Response({"parts": [part.pk for part in regroup_items(user, items, letters)]}, 201)
