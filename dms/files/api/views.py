from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.visibility import visible_document
from dms.files.actions.attachments import attach_content, remove_file, store_file
from dms.files.models import Attachment, Content
from dms.files.responses import file_response, opened_file
from dms.files.selectors import files_of, visible_file
from dms.files.storage import file_name
from dms.people.permissions import current_user
from dms.web.api import Reference, validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once


class FileSerializer(serializers.ModelSerializer[Attachment]):
    size = serializers.IntegerField(source="content.size")
    sha256 = serializers.CharField(source="content.sha256")
    state = serializers.ChoiceField(Content.State.choices, source="content.state", help_text="Of reading the text.")
    problem = serializers.CharField(
        source="content.explanation", allow_blank=True, help_text="Why there is no text, or only part of it."
    )
    added_by = Reference(source="added_by.party", read_only=True, allow_null=True)

    class Meta:
        model = Attachment
        fields = ["id", "name", "version", "current", "size", "sha256", "state", "problem", "added_by", "added_at"]


class NewFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


class FileTextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(allow_blank=True)


class Files(generics.ListAPIView[Attachment]):
    """Every version of every file on the card, newest first."""

    serializer_class = FileSerializer
    parser_classes = [MultiPartParser]
    filter_backends = []

    def get_queryset(self) -> QuerySet[Attachment]:
        return files_of(visible_document(self.request.user, self.kwargs["pk"]))

    @extend_schema(request=NewFileSerializer, responses={201: FileSerializer}, parameters=[IDEMPOTENCY_PARAMETER])
    def post(self, request: Request, pk: int) -> Response:
        """Attach a file. The same name again makes a new version, unless the bytes are the same too."""
        user, document = current_user(request), visible_document(request.user, pk)
        file = validated(NewFileSerializer, request)["file"]
        name = file_name(file.name)
        content = store_file(user, name, file)
        made = create_once(request, lambda: attach_content(user, document, name, content), [name, content.sha256])
        return Response(FileSerializer(visible_file(user, made)).data, 201)


class OneFile(APIView):
    @extend_schema(responses=FileSerializer)
    def get(self, request: Request, pk: int, file: int) -> Response:
        return Response(FileSerializer(visible_file(current_user(request), file, document=pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, file: int) -> Response:
        """Take this version off the card."""
        remove_file(current_user(request), visible_file(current_user(request), file, document=pk))
        return Response(status=204)


class FileContent(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The bytes are sent whatever the client accepts.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, file: int) -> FileResponse:
        """The file as it was uploaded."""
        attachment = opened_file(current_user(request), file, document=pk)
        return file_response(attachment.content, attachment.name)


class FileText(APIView):
    @extend_schema(responses=FileTextSerializer)
    def get(self, request: Request, pk: int, file: int) -> Response:
        """The text read from the file; empty until it has been read."""
        return Response({"text": opened_file(current_user(request), file, document=pk).content.text()})
