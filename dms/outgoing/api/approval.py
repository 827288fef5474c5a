"""Approval, signing and default routes over REST."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.actions.access import log_access
from dms.documents.api.serializers import DirectoryReference
from dms.documents.visibility import visible_document
from dms.outgoing.actions.approval import decide, recall, send_for_approval
from dms.outgoing.actions.routes import save_default_route
from dms.outgoing.actions.signing import attach_signature
from dms.outgoing.models import Decision, DefaultRoute, Round, Signature, Visa
from dms.outgoing.models.routes import MOST_APPROVERS, MOST_STAGES, STAGE_DAYS
from dms.outgoing.permissions import can_write
from dms.outgoing.selectors.approval import rounds_of, signature_of
from dms.outgoing.selectors.routes import offer_route, route_by_rule
from dms.people.actions.directories import delete_entry
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.web.api import Reference, Strict, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


def stages_field(**options: Any) -> serializers.ListField:
    stage = serializers.ListField(child=DirectoryReference("executors"), max_length=MOST_APPROVERS)
    return serializers.ListField(
        child=stage, max_length=MOST_STAGES, help_text="In order; the approvers of one stage in parallel.", **options
    )


class RouteSerializer(Strict):
    stages = stages_field(required=False)
    signer = DirectoryReference("employees", required=False, allow_null=True)
    days = serializers.IntegerField(required=False, help_text="Working days for each stage.")


class SendingSerializer(RouteSerializer):
    """What is left out is taken from the default route, if there is one."""

    clerk = DirectoryReference("employees", required=False, help_text="For a restricted draft with no clerk in it.")


class DecidingSerializer(Strict):
    decision = serializers.ChoiceField(Decision.choices)
    comment = serializers.CharField(required=False, allow_blank=True)
    revision = serializers.IntegerField(required=False, help_text="The one that you read. Any other is a 409.")


class SignedCopySerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A scan (a PDF or a photo) or a signature file.")
    signer = DirectoryReference("employees", required=False, help_text="By name. By default, that of the route.")
    revision = serializers.IntegerField(required=False)


class VisaSerializer(serializers.ModelSerializer[Visa]):
    party = Reference(read_only=True)

    class Meta:
        model = Visa
        fields = [
            *("stage", "party", "signs", "waiting", "due_on", "decision", "comment", "decided_at"),
            *("name", "position", "on_behalf_of"),
        ]


class RoundSerializer(serializers.ModelSerializer[Round]):
    author = Reference(read_only=True)
    revision = serializers.IntegerField(source="revision.number")
    digest = serializers.CharField(source="revision.digest", help_text="The SHA-256 of what its visas are given for.")
    visas = VisaSerializer(many=True)

    class Meta:
        model = Round
        fields = ["number", "state", "author", "revision", "digest", "started_at", "ended_at", "visas"]


class SignatorySerializer(serializers.Serializer[Any]):
    name = serializers.CharField(allow_blank=True)
    position = serializers.CharField(allow_blank=True)
    organisation = serializers.CharField(allow_blank=True)
    issuer = serializers.CharField(allow_blank=True)
    serial_number = serializers.CharField(allow_blank=True)


class SignatureSerializer(serializers.ModelSerializer[Signature]):
    signer = Reference(read_only=True)
    signed_at = serializers.DateTimeField(source="document.signed_at")
    revision = serializers.IntegerField(source="revision.number")
    digest = serializers.CharField(source="revision.digest")
    signatories = SignatorySerializer(many=True, help_text="Whom a signature file names. Dyak has not verified it.")
    names_another = serializers.BooleanField(help_text="The file names nobody with the signer's surname.")

    class Meta:
        model = Signature
        fields = [
            *("method", "signer", "name", "position", "on_behalf_of", "signed_at", "revision", "digest"),
            *("file", "signatories", "names_another"),
        ]


class ApprovalSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(Round.State.choices, allow_null=True, help_text="Null until it is first sent.")
    rounds = RoundSerializer(many=True)
    signature = SignatureSerializer(allow_null=True)
    offered = RouteSerializer(allow_null=True, help_text="For someone who can send the draft now.")


APPROVAL: dict[str, Any] = {"responses": ApprovalSerializer}
REPEATABLE: dict[str, Any] = {**APPROVAL, "parameters": [IDEMPOTENCY_PARAMETER]}


def approval_response(request: Request, pk: int) -> Response:
    user, document = current_user(request), visible_document(request.user, pk)
    log_access(user, document, "card")
    rounds = rounds_of(document)
    state = Round.State.SIGNED if document.signed_at else rounds[-1].state if rounds else None
    can_send = state not in Round.UNDER_WAY and can_write(user, document)
    approval = {
        "state": state,
        "rounds": rounds,
        "signature": signature_of(document),
        "offered": offer_route(document, document.registrar or user.party)[0] if can_send else None,
    }
    return Response(ApprovalSerializer(approval).data)


class Approval(APIView):
    @extend_schema(**APPROVAL)
    def get(self, request: Request, pk: int) -> Response:
        """Every round with its visas, and the signature."""
        return approval_response(request, pk)

    @extend_schema(request=SendingSerializer, **REPEATABLE)
    def post(self, request: Request, pk: int) -> Response:
        """Send a draft on its route."""
        user, draft = current_user(request), visible_document(request.user, pk)
        typed = validated(SendingSerializer, request)
        clerk = typed.pop("clerk", None)
        route = replace(route_by_rule(draft, draft.registrar or user.party), **typed)
        create_once(request, partial(send_for_approval, user, draft, route, clerk))
        return approval_response(request, pk)


class Deciding(APIView):
    @extend_schema(request=DecidingSerializer, **REPEATABLE)
    def post(self, request: Request, pk: int) -> Response:
        """Approve, approve with remarks, return, or sign. Remarks and a return need a `comment`."""
        draft, typed = visible_document(request.user, pk), validated(DecidingSerializer, request)
        create_once(request, partial(decide, current_user(request), draft, **typed))
        return approval_response(request, pk)


class Recall(APIView):
    @extend_schema(request=None, **APPROVAL)
    def post(self, request: Request, pk: int) -> Response:
        """Take a draft off its route."""
        recall(current_user(request), visible_document(request.user, pk))
        return approval_response(request, pk)


class SignedCopy(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=SignedCopySerializer, **APPROVAL)
    def post(self, request: Request, pk: int) -> Response:
        """Sign a draft by the scan of a signed paper, or by a signature file made elsewhere."""
        draft = visible_document(request.user, pk)
        attach_signature(current_user(request), draft, **validated(SignedCopySerializer, request))
        return approval_response(request, pk)


class DefaultRouteSerializer(Strict):
    id = serializers.IntegerField(read_only=True)
    kind = DirectoryReference("kinds", allow_null=True, default=None)
    journal = DirectoryReference("journals", allow_null=True, default=None)
    starts_with_manager = serializers.BooleanField(default=False)
    stages = stages_field(default=list)
    signer = DirectoryReference("employees", allow_null=True, default=None)
    days = serializers.IntegerField(default=STAGE_DAYS)


def _default_routes() -> QuerySet[DefaultRoute]:
    return DefaultRoute.objects.select_related("kind", "journal", "signer").prefetch_related("approvers__party")


def _save_route(request: Request, route: DefaultRoute, status: int) -> Response:
    user = require_role(current_user(request), Role.ADMIN)
    typed = validated(DefaultRouteSerializer, request)
    stages = typed.pop("stages")
    for name, value in typed.items():
        setattr(route, name, value)
    save_default_route(user, route, stages)
    return Response(DefaultRouteSerializer(_default_routes().get(pk=route.pk)).data, status)


class DefaultRoutes(generics.ListAPIView[DefaultRoute]):
    serializer_class = DefaultRouteSerializer
    filter_backends = []

    def get_queryset(self) -> QuerySet[DefaultRoute]:
        return _default_routes()

    @extend_schema(responses={201: DefaultRouteSerializer})
    def post(self, request: Request) -> Response:
        """As an admin, give a kind, or all the other drafts of a journal, a default route."""
        return _save_route(request, DefaultRoute(), 201)


class OneDefaultRoute(APIView):
    @extend_schema(request=DefaultRouteSerializer, responses=DefaultRouteSerializer)
    def put(self, request: Request, pk: int) -> Response:
        return _save_route(request, get_object_or_404(DefaultRoute, pk=pk), 200)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        delete_entry(current_user(request), get_object_or_404(DefaultRoute, pk=pk))
        return Response(status=204)
