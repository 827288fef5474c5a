"""One appeal over REST: forwarding, leaving it unanswered, its source, and personal reception."""

from functools import partial
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.appeals.actions.decisions import call_off_decision, forward_appeal, leave_unanswered
from dms.appeals.actions.particulars import prepare_report_to_forwarder, set_reply_file, set_source
from dms.appeals.actions.reception import record_reception
from dms.appeals.api import serializers
from dms.appeals.models import DecisionLetter, Ground
from dms.appeals.overview import overview_of
from dms.appeals.permissions import can_edit_particulars, can_forward, require, require_receptionist
from dms.desk.api.views import CREATED, card_response
from dms.documents.actions.access import log_access
from dms.documents.permissions import can_set_results
from dms.documents.visibility import visible_document
from dms.files.selectors import files_of
from dms.people.permissions import current_user
from dms.resolutions.deadlines import is_appeal
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once

DRAFTED: dict[str, Any] = {"responses": {201: serializers.DraftedSerializer}, "parameters": [IDEMPOTENCY_PARAMETER]}


def _overview(request: Request, pk: int) -> Response:
    user, appeal = current_user(request), visible_document(request.user, pk)
    if not is_appeal(appeal):
        raise Http404
    log_access(user, appeal, "card")
    return Response(serializers.AppealSerializer(overview_of(user, appeal)).data)


def _decide(request: Request, pk: int, serializer: Any, action: Any) -> Response:
    appeal = visible_document(request.user, pk)
    decision = create_once(request, lambda: action(current_user(request), appeal, **validated(serializer, request)))
    drafts = DecisionLetter.objects.filter(decision=decision).values_list("letter", flat=True)
    return Response({"decision": decision, "drafts": list(drafts)}, 201)


class Appeal(APIView):
    @extend_schema(responses=serializers.AppealSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What an appeal has beyond its card."""
        return _overview(request, pk)


class Forwarding(APIView):
    @extend_schema(request=serializers.ForwardingSerializer, **DRAFTED)
    def post(self, request: Request, pk: int) -> Response:
        """Draft a cover letter to each body, and then the citizen's notice. It counts once all are dispatched."""
        require(can_forward, current_user(request), visible_document(request.user, pk))
        return _decide(request, pk, serializers.ForwardingSerializer, forward_appeal)


class NoReply(APIView):
    @extend_schema(request=serializers.NoReplySerializer, **DRAFTED)
    def post(self, request: Request, pk: int) -> Response:
        """Leave questions without a reply, or end the correspondence. A draft is the citizen's notice."""
        require(can_set_results, current_user(request), visible_document(request.user, pk))
        return _decide(request, pk, serializers.NoReplySerializer, leave_unanswered)


class OneDecision(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, decision_id: int) -> Response:
        """Call off a decision whose letters are still unsigned drafts."""
        call_off_decision(current_user(request), visible_document(request.user, pk), decision_id)
        return Response(status=204)


class Source(APIView):
    @extend_schema(request=serializers.AppealSourceSerializer, responses=serializers.AppealSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Record who forwarded the appeal to the office, and which outside body it complains of."""
        user, appeal = current_user(request), visible_document(request.user, pk)
        require(can_edit_particulars, user, appeal)
        set_source(user, appeal, **validated(serializers.AppealSourceSerializer, request))
        return _overview(request, pk)


class ReportToForwarder(APIView):
    @extend_schema(request=None, **CREATED)
    def post(self, request: Request, pk: int) -> Response:
        """Draft the letter that tells the forwarder the results."""
        draft = partial(prepare_report_to_forwarder, current_user(request), visible_document(request.user, pk))
        return card_response(request, create_once(request, draft), 201)


class ReplyFile(APIView):
    @extend_schema(request=serializers.ReplyFileSerializer, responses=serializers.AppealSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Name one of the appeal's files as the copy of its reply, for the federal report."""
        user, appeal = current_user(request), visible_document(request.user, pk)
        require(can_set_results, user, appeal)
        file = get_object_or_404(files_of(appeal), pk=validated(serializers.ReplyFileSerializer, request)["reply_file"])
        set_reply_file(user, appeal, file)
        return _overview(request, pk)


class Receptions(APIView):
    @extend_schema(request=serializers.NewReceptionSerializer, **CREATED)
    def post(self, request: Request) -> Response:
        """Register an oral appeal made at a personal reception."""
        require_receptionist(user := current_user(request))
        appeal = create_once(
            request, lambda: record_reception(user, **validated(serializers.NewReceptionSerializer, request))
        )
        return card_response(request, appeal, 201)


class Grounds(APIView):
    @extend_schema(responses=serializers.GroundSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The legal grounds for not replying."""
        return Response(serializers.GroundSerializer(Ground.objects.order_by("id"), many=True).data)
