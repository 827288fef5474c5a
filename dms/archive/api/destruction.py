"""Holds, destruction acts, and the erasure of single files."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.archive import selectors
from dms.archive.actions import destruction, files, filing
from dms.archive.api import serializers
from dms.archive.api.cases import case_at, keeper, reader
from dms.archive.erasure.files import files_to_erase
from dms.archive.erasure.preview import preview_act, preview_file
from dms.archive.models import Act, CaseFile, Cleanup, FileErasure, Hold
from dms.documents.models import Document
from dms.documents.visibility import visible_document
from dms.people.permissions import current_user
from dms.web.api import validated


def _hold(request: Request, target: Document | CaseFile) -> Response:
    hold = filing.place_hold(keeper(request), target, **validated(serializers.HoldReasonSerializer, request))
    return Response(serializers.HoldSerializer(hold).data, 201)


class HoldDocument(APIView):
    @extend_schema(request=serializers.HoldReasonSerializer, responses={201: serializers.HoldSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Keep the document from destruction and erasure."""
        return _hold(request, visible_document(request.user, pk))


class HoldCase(APIView):
    @extend_schema(request=serializers.HoldReasonSerializer, responses={201: serializers.HoldSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Keep all of the case file from destruction and erasure."""
        return _hold(request, case_at(pk))


class Holds(generics.ListAPIView[Hold]):
    """Holds on case files, and on the documents that the caller sees."""

    queryset = Hold.objects.none()
    serializer_class = serializers.HoldSerializer

    def get_queryset(self) -> QuerySet[Hold]:
        return selectors.visible_holds(reader(self.request))


class LiftHold(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Lift a hold."""
        user = current_user(request)
        filing.lift_hold(user, get_object_or_404(selectors.visible_holds(user), pk=pk))
        return Response(status=204)


class Due(APIView):
    @extend_schema(responses=serializers.CaseRowSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The case files whose retention has run out and that are on no act."""
        return Response(serializers.CaseRowSerializer(selectors.due_rows(reader(request)), many=True).data)


def _act_at(pk: int) -> Act:
    return get_object_or_404(selectors.acts(), pk=pk)


def _whole_act(request: Request, pk: int, status: int = 200) -> Response:
    user, act = reader(request), _act_at(pk)
    whole = {
        "act": act,
        "cases": selectors.act_rows(act),
        "preview": preview_act(user, act) if act.state == Act.State.DRAFT else None,
        "cleaning": Cleanup.objects.exists(),
    }
    return Response(serializers.WholeActSerializer(whole).data, status)


class Acts(generics.ListAPIView[Act]):
    """Destruction acts."""

    queryset = Act.objects.none()
    serializer_class = serializers.ActSerializer

    def get_queryset(self) -> QuerySet[Act]:
        reader(self.request)
        return selectors.acts()

    @extend_schema(request=serializers.NewActSerializer, responses={201: serializers.WholeActSerializer})
    def post(self, request: Request) -> Response:
        """Draw up an act. Nothing is destroyed until it is approved."""
        user, asked = keeper(request), validated(serializers.NewActSerializer, request)
        cases = list(CaseFile.objects.filter(pk__in=asked["cases"]))
        if len(cases) < len(set(asked["cases"])):
            raise ValidationError({"cases": _("There is no such case file.")})
        return _whole_act(request, destruction.prepare_act(user, cases, asked["minutes"]).pk, 201)


class OneAct(APIView):
    @extend_schema(responses=serializers.WholeActSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """An act with its case files and, until it is approved, what it would remove."""
        return _whole_act(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw an act that has not been approved."""
        destruction.withdraw_act(reader(request), _act_at(pk))
        return Response(status=204)


class Approve(APIView):
    @extend_schema(request=None, responses=serializers.WholeActSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Approve the act. Its documents are destroyed in the background, and nothing brings them back."""
        destruction.approve_act(reader(request), _act_at(pk))
        return _whole_act(request, pk)


def _erasure_at(request: Request, pk: int) -> FileErasure:
    erasure = get_object_or_404(selectors.visible_erasures(current_user(request)), pk=pk)
    keeper(request)
    return erasure


def _whole_erasure(request: Request, pk: int, status: int = 200) -> Response:
    erasure = _erasure_at(request, pk)
    whole = {
        "erasure": erasure,
        "files": files_to_erase(erasure.file) if erasure.file else [],
        "preview": erasure.file and preview_file(erasure.file),
        "cleaning": Cleanup.objects.exists(),
    }
    return Response(serializers.WholeErasureSerializer(whole).data, status)


class AskErasure(APIView):
    @extend_schema(request=serializers.NewErasureSerializer, responses={201: serializers.WholeErasureSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Ask to erase a file of this card for good. It may be an old version, or one that was removed."""
        document, user = visible_document(request.user, pk), keeper(request)
        asked = validated(serializers.NewErasureSerializer, request)
        file = get_object_or_404(document.attachments, pk=asked["file_id"])
        return _whole_erasure(request, files.ask_erasure(user, file, asked["reason"]).pk, 201)


class Erasures(generics.ListAPIView[FileErasure]):
    """Requests to erase a file, and past erasures, on the cards that the caller sees."""

    queryset = FileErasure.objects.none()
    serializer_class = serializers.ErasureSerializer

    def get_queryset(self) -> QuerySet[FileErasure]:
        return selectors.visible_erasures(keeper(self.request))


class Erasure(APIView):
    @extend_schema(responses=serializers.WholeErasureSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A request, with what it would remove."""
        return _whole_erasure(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Call off a request."""
        files.decline_erasure(current_user(request), _erasure_at(request, pk))
        return Response(status=204)


class Confirm(APIView):
    @extend_schema(request=None, responses=serializers.WholeErasureSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The second decision: an administrator's if a clerk asked, and the other way round. It erases the file."""
        files.confirm_erasure(current_user(request), _erasure_at(request, pk))
        return _whole_erasure(request, pk)
