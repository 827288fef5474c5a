"""Drafts, their revisions and precedents over REST."""

from functools import partial
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.desk.api.serializers import CardSerializer
from dms.desk.api.views import CREATED, card_response
from dms.documents.actions.access import log_access
from dms.documents.visibility import visible_document
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.actions.precedents import reply_from_precedent
from dms.outgoing.models import Revision
from dms.outgoing.precedents.finding import find_precedents
from dms.outgoing.selectors.revisions import differences
from dms.people.permissions import current_user
from dms.web.api import Strict, validated
from dms.web.forms import LONGEST_ID
from dms.web.idempotency import create_once


class NewDraftSerializer(CardSerializer):
    genre = serializers.ChoiceField(list(GENRES), default="letter", help_text="Gives the journal and the kind.")


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    recipients = serializers.ListField(child=serializers.CharField())
    files = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="Name, SHA-256."
    )

    class Meta:
        model = Revision
        fields = ["number", "author", "created_at", "digest", "kind", "recipients", "summary", "text", "files"]


class PieceSerializer(serializers.Serializer[Any]):
    change = serializers.ChoiceField(["same", "removed", "added"])
    text = serializers.CharField()


class DifferenceSerializer(serializers.Serializer[Any]):
    part = serializers.CharField()
    pieces = PieceSerializer(many=True)


class ComparedRevisionSerializer(RevisionSerializer):
    differences = serializers.SerializerMethodField(help_text="From the revision before it.")

    class Meta(RevisionSerializer.Meta):
        fields = [*RevisionSerializer.Meta.fields, "differences"]

    @extend_schema_field(DifferenceSerializer(many=True))
    def get_differences(self, revision: Revision) -> Any:
        return DifferenceSerializer(differences(revision.previous(), revision), many=True).data


class EarlierReplySerializer(serializers.Serializer[Any]):
    precedent = serializers.IntegerField(source="reply.pk", help_text="The id of the earlier reply.")
    number = serializers.CharField(source="reply.number")
    text = serializers.CharField(source="reply.body.text")
    answered = serializers.IntegerField(source="document.pk", help_text="The id of the document that it answered.")
    similarity = serializers.FloatField()


class EarlierRepliesSerializer(serializers.Serializer[Any]):
    results = EarlierReplySerializer(many=True)


class TakingSerializer(Strict):
    precedent = serializers.IntegerField(min_value=1, max_value=10**LONGEST_ID)


class Drafts(APIView):
    @extend_schema(request=NewDraftSerializer, **CREATED)
    def post(self, request: Request) -> Response:
        """Start a letter, a memo, an order or minutes. Any employee may."""
        card: Any = validated(NewDraftSerializer, request)
        genre = GENRES[card.pop("genre")]
        return card_response(
            request, create_once(request, partial(start_draft, current_user(request), genre, card)), 201
        )


def _revisions(request: Request, pk: int) -> QuerySet[Revision]:
    document = visible_document(request.user, pk)
    log_access(current_user(request), document, "history")
    return document.revisions.all()


class Revisions(generics.ListAPIView[Revision]):
    serializer_class = RevisionSerializer
    filter_backends = []

    def get_queryset(self) -> QuerySet[Revision]:
        return _revisions(self.request, self.kwargs["pk"])


class OneRevision(APIView):
    @extend_schema(responses=ComparedRevisionSerializer)
    def get(self, request: Request, pk: int, number: int) -> Response:
        revision = generics.get_object_or_404(_revisions(request, pk), number=number)
        return Response(ComparedRevisionSerializer(revision).data)


class Precedents(APIView):
    @extend_schema(responses=EarlierRepliesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The replies sent to the most similar earlier documents, best first."""
        found = find_precedents(current_user(request), visible_document(request.user, pk))
        return Response(EarlierRepliesSerializer({"results": found}).data)

    @extend_schema(request=TakingSerializer, **CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Draft the reply from an earlier one. What stands in ⟦brackets⟧ must be filled in before it goes on."""
        document, typed = visible_document(request.user, pk), validated(TakingSerializer, request)
        draft = create_once(request, partial(reply_from_precedent, current_user(request), document, **typed))
        return card_response(request, draft, 201)
