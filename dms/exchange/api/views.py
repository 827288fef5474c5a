import hashlib
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.exchange.actions import queue_upload, start_upload, stored_upload, undo_upload
from dms.exchange.exporter.download import journal_download
from dms.exchange.exporter.journal import FORMATS
from dms.exchange.models import Upload
from dms.exchange.options import ImportOptions
from dms.exchange.selectors import uploads_of
from dms.people.permissions import current_user
from dms.text.names import one_line
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


class ImportSerializer(serializers.ModelSerializer[Upload]):
    state = serializers.ChoiceField(Upload.State.choices, read_only=True)
    progress = serializers.FloatField(source="job.progress", read_only=True, allow_null=True)

    class Meta:
        model = Upload
        fields = read_only_fields = ("id", "name", "created_at", "state", "progress", "dry_run", "options", "report")


class NewImportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    journal = serializers.CharField(default="", allow_blank=True, max_length=500)
    rubric_list = serializers.BooleanField(default=False)
    dry_run = serializers.BooleanField(default=False)


class RunImportSerializer(serializers.Serializer[Any]):
    """An option that is left out stays as it was."""

    dry_run = serializers.BooleanField(default=False)
    journal = serializers.CharField(required=False, allow_blank=True, max_length=500)
    columns = serializers.DictField(child=serializers.CharField(max_length=100), required=False)
    names = serializers.DictField(child=serializers.CharField(allow_blank=True, max_length=1000), required=False)
    answers = serializers.DictField(child=serializers.CharField(max_length=100), required=False)
    sheet_journals = serializers.DictField(child=serializers.CharField(max_length=500), required=False)
    skipped_sheets = serializers.ListField(child=serializers.CharField(max_length=500), required=False)
    day_first = serializers.BooleanField(required=False, allow_null=True)

    def validate_columns(self, given: dict[str, str]) -> dict[str, str]:
        return {one_line(key): value for key, value in given.items()}

    validate_names = validate_answers = validate_sheet_journals = validate_columns


def _upload(request: Request, pk: int) -> Upload:
    return get_object_or_404(uploads_of(current_user(request)), pk=pk)


class Imports(generics.ListAPIView[Upload]):
    """Your own imports."""

    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]
    queryset = Upload.objects.none()

    def get_queryset(self) -> QuerySet[Upload]:
        return uploads_of(current_user(self.request))

    @extend_schema(request=NewImportSerializer, responses={201: ImportSerializer}, parameters=[IDEMPOTENCY_PARAMETER])
    def post(self, request: Request) -> Response:
        """Import a file in the background, or with `dry_run` only check it. Poll the import for its report."""
        uploads_of(current_user(request))
        given = validated(NewImportSerializer, request)
        file, options = given["file"], ImportOptions(given["journal"], given["rubric_list"])
        content = given | {"file": hashlib.file_digest(file.file, "sha256").hexdigest()}
        with stored_upload(current_user(request), file) as upload:
            pk = create_once(request, lambda: queue_upload(upload, options, dry_run=given["dry_run"]), content)
        return Response(ImportSerializer(_upload(request, pk)).data, 201)


class OneImport(APIView):
    @extend_schema(responses=ImportSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(ImportSerializer(_upload(request, pk)).data)


class RunImport(APIView):
    @extend_schema(request=RunImportSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Check or import the same file again, with columns matched or questions answered."""
        upload, given = _upload(request, pk), validated(RunImportSerializer, request)
        dry_run = given.pop("dry_run")
        started = start_upload(current_user(request), upload, ImportOptions(**upload.options | given), dry_run=dry_run)
        return Response(ImportSerializer(started).data, 202)


class UndoImport(APIView):
    @extend_schema(request=None, responses=ImportSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Remove the cards that the import added, unless any has been worked on."""
        undo_upload(current_user(request), _upload(request, pk))
        return Response(ImportSerializer(_upload(request, pk)).data)


class Export(APIView):
    @extend_schema(
        parameters=[
            OpenApiParameter("suffix", str, OpenApiParameter.PATH, enum=FORMATS),
            OpenApiParameter("restricted", bool, description="Include the confidential and restricted cards you see."),
        ],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, suffix: str) -> FileResponse:
        """The journal as a file. It takes the same search and filters as the list of documents."""
        return journal_download(request, suffix, for_people=False)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)
