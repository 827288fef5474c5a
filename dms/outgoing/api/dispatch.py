"""Dispatch over REST."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.control.selectors import prefetch_for_list
from dms.db.transaction import change
from dms.desk.api.serializers import DocumentSerializer
from dms.desk.api.views import card_response
from dms.documents.actions.corrections import set_results
from dms.documents.api.serializers import DocumentRowSerializer
from dms.documents.bulk import apply_to_each
from dms.documents.models import Document, Filing, Result, Rubric
from dms.documents.visibility import known_correspondents, visible_document, visible_to
from dms.outgoing.actions import dispatch as actions
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import Sending, answered_appeals, to_dispatch, visible_dispatches
from dms.people.models import Correspondent, Role, User
from dms.people.permissions import current_user, require_role
from dms.web.api import Reference, Strict, validated
from dms.web.forms import IdsField

TEXT: dict[str, Any] = {"required": False, "allow_blank": True}


class KnownCorrespondent(Reference):
    def get_queryset(self) -> QuerySet[Correspondent]:
        return known_correspondents(current_user(self.context["request"]))


class NewCopySerializer(Strict):
    correspondent = KnownCorrespondent(required=False, help_text="By default, the card's.")
    method = serializers.ChoiceField(Dispatch.Method.choices, help_text="Dyak sends `email`, and records the others.")
    address = serializers.CharField(max_length=500, help_text="By default, the recipient's usual one.", **TEXT)
    on = serializers.DateField(required=False)
    tracking_number = serializers.CharField(max_length=60, **TEXT)
    again = serializers.BooleanField(required=False, help_text="Send an e-mail that may have gone already.")


class AppealQuestionSerializer(Strict):
    appeal = serializers.IntegerField(min_value=1, max_value=2**62)
    rubric = Reference(queryset=Rubric.objects.all())


class QuestionResultSerializer(AppealQuestionSerializer):
    result = serializers.ChoiceField(Result.choices)


class WithResults(Strict):
    results = QuestionResultSerializer(many=True, required=False, help_text="Of the appeals that are being answered.")


class WithMissingResults(serializers.Serializer[Any]):
    missing_results = AppealQuestionSerializer(
        many=True, read_only=True, help_text="Of the appeals that were answered."
    )


class DispatchedCardSerializer(WithMissingResults, DocumentSerializer):
    class Meta(DocumentSerializer.Meta):
        fields = [*DocumentSerializer.Meta.fields, "missing_results"]


class DispatchSerializer(WithResults):
    method = serializers.CharField(max_length=200, help_text="Any words. They never make Dyak send anything.", **TEXT)
    on = serializers.DateField(required=False)
    recipients = serializers.ListField(child=NewCopySerializer(), required=False, max_length=actions.MOST_RECIPIENTS)


class CopySerializer(serializers.ModelSerializer[Dispatch]):
    correspondent = Reference(source="recipient", read_only=True, allow_null=True)
    explanation = serializers.CharField(read_only=True)

    class Meta:
        model = Dispatch
        fields = read_only_fields = [
            *("id", "document", "correspondent", "name", "method", "address", "sent_on", "tracking_number"),
            *("state", "attempts", "next_try_at", "problem", "explanation"),
        ]


class TrackingSerializer(Strict):
    tracking_number = serializers.CharField(max_length=60, allow_blank=True)


class BulkDispatchSerializer(WithResults):
    documents = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**62), max_length=IdsField.MOST
    )
    method = serializers.ChoiceField(Dispatch.Method.choices, required=False, help_text="By default, the usual way.")
    on = serializers.DateField(required=False)


class BulkOutcomeSerializer(WithMissingResults):
    done = serializers.ListField(child=serializers.IntegerField(), help_text="Recorded, or queued to be e-mailed.")
    refused = serializers.DictField(child=serializers.CharField(), help_text="The reason, by id.")


def _require_answered(user: User, letters: list[Document], results: list[dict[str, Any]]) -> None:
    appeals = {appeal.pk for letter in letters for appeal in answered_appeals(user, letter)} if results else set()
    if not appeals.issuperset(one["appeal"] for one in results):
        raise ValidationError({"results": _("Give results only for the appeals that are being answered.")})


def _record_results(user: User, letter: Document, results: list[dict[str, Any]]) -> None:
    for appeal in answered_appeals(user, letter) if results else ():
        set_results(user, appeal, {one["rubric"]: one["result"] for one in results if one["appeal"] == appeal.pk})


def _missing_results(user: User, letters: list[Document]) -> list[dict[str, int]]:
    appeals = [appeal for letter in letters for appeal in answered_appeals(user, letter)]
    questions = Filing.objects.filter(document__in=appeals, result="").order_by("document", "id")
    return [{"appeal": appeal, "rubric": rubric} for appeal, rubric in questions.values_list("document", "rubric")]


class DispatchLetter(APIView):
    @extend_schema(request=DispatchSerializer, responses=DispatchedCardSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Record the dispatch of an outgoing letter, or e-mail it."""
        user, letter = current_user(request), visible_document(request.user, pk)
        typed = validated(DispatchSerializer, request)
        results = typed.pop("results", [])
        if "recipients" in typed:
            usual = {"correspondent": letter.correspondent}
            typed["recipients"] = [Sending(**usual | one) for one in typed["recipients"]]
        with change():
            _require_answered(user, [letter], results)
            _record_results(user, letter, results)
            actions.dispatch(user, letter, **typed)
        response = card_response(request, pk)
        response.data["missing_results"] = _missing_results(user, [letter])
        return response


class StopEmails(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Take back the letter's e-mails that still wait."""
        actions.stop_emails(current_user(request), get_object_or_404(visible_to(request.user), pk=pk))
        return Response(status=204)


class CopyFilter(filters.FilterSet):  # type: ignore[misc]
    document = filters.NumberFilter("document_id", min_value=1, max_value=2**62)
    first = filters.DateFilter("sent_on", "gte")
    last = filters.DateFilter("sent_on", "lte")
    method = filters.MultipleChoiceFilter(choices=Dispatch.Method.choices, distinct=False)
    state = filters.ChoiceFilter(choices=Dispatch.State.choices)


class Copies(generics.ListAPIView[Dispatch]):
    """The copies of letters: how each went, or why it has not. With `method` and the days, the postal register."""

    queryset = Dispatch.objects.none()
    serializer_class = CopySerializer
    filter_backends = [filters.DjangoFilterBackend]
    filterset_class = CopyFilter

    def get_queryset(self) -> QuerySet[Dispatch]:
        return visible_dispatches(current_user(self.request)).select_related("correspondent__merged_into")


class OneCopy(APIView):
    @extend_schema(request=TrackingSerializer, responses=CopySerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Record the tracking number of a copy that has gone."""
        user = current_user(request)
        copy = get_object_or_404(visible_dispatches(user), pk=pk)
        actions.set_tracking_number(user, copy, **validated(TrackingSerializer, request))
        return Response(CopySerializer(copy).data)


class ToDispatch(generics.ListAPIView[Document]):
    queryset = Document.objects.none()
    serializer_class = DocumentRowSerializer

    def get_queryset(self) -> QuerySet[Document]:
        return prefetch_for_list(to_dispatch(require_role(current_user(self.request), Role.CLERK)))

    @extend_schema(request=BulkDispatchSerializer, responses=BulkOutcomeSerializer)
    def post(self, request: Request) -> Response:
        """Dispatch many letters, each to all its recipients. One refusal undoes nothing else."""
        user, typed = require_role(current_user(request), Role.CLERK), validated(BulkDispatchSerializer, request)
        ids, results = typed.pop("documents"), typed.pop("results", [])
        letters = list(visible_to(user).filter(pk__in=ids).order_by("id"))
        _require_answered(user, letters, results)

        @change()
        def dispatch_one(letter: Document) -> None:
            _record_results(user, letter, results)
            actions.dispatch_to_all(user, letter, **typed)

        refused = dict.fromkeys(set(ids) - {one.pk for one in letters}, _("There is no such document."))
        refused |= {one.pk: why for one, why in apply_to_each(letters, dispatch_one)}
        done = [one for one in letters if one.pk not in refused]
        outcome = {"done": [one.pk for one in done], "refused": refused}
        return Response(outcome | {"missing_results": _missing_results(user, done)})
