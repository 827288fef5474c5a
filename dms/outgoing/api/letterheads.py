"""Letters, envelopes and letterheads over REST."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.outgoing.actions.drafts import GENRES
from dms.outgoing.actions.letterheads import remove_letterhead, upload_letterhead
from dms.outgoing.selectors.dispatch import ENVELOPE_SIZES
from dms.outgoing.views import letterheads as pages
from dms.people.models import Role
from dms.people.permissions import current_user, require_role
from dms.web.api import validated

DOCX, PDF = ({(200, pages.TYPES[suffix]): OpenApiTypes.BINARY} for suffix in ("docx", "pdf"))
GENRE = OpenApiParameter("genre", str, OpenApiParameter.PATH, enum=list(GENRES))


class LetterheadSerializer(serializers.Serializer[Any]):
    genre = serializers.ChoiceField(list(GENRES))
    file = serializers.CharField(allow_null=True, help_text="The name of the office's own; null for the standard one.")


class LetterheadUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class Download(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A program may well ask for the file's own type."""
        return super().perform_content_negotiation(request, force=True)


class LetterDocx(Download):
    @extend_schema(responses=DOCX)
    def get(self, request: Request, pk: int) -> FileResponse:
        """The draft or the letter on the letterhead."""
        return pages.letter(request, pk, "docx")


class LetterPdf(Download):
    @extend_schema(responses=PDF)
    def get(self, request: Request, pk: int) -> FileResponse:
        """The draft or the letter on the letterhead. A 409 where LibreOffice is not installed."""
        return pages.letter(request, pk, "pdf")


class Envelopes(Download):
    @extend_schema(
        parameters=[
            OpenApiParameter("ids", int, required=True, many=True),
            OpenApiParameter("size", enum=list(ENVELOPE_SIZES)),
        ],
        responses=DOCX,
    )
    def get(self, request: Request) -> FileResponse:
        """An envelope for each paper copy of these letters."""
        return pages.envelopes(request)


class Letterheads(APIView):
    @extend_schema(
        operation_id="letterheads_list",
        responses=inline_serializer("Letterheads", {"results": LetterheadSerializer(many=True)}),
    )
    def get(self, request: Request) -> Response:
        require_role(current_user(request), Role.ADMIN)
        return Response({"results": LetterheadSerializer(pages.letterhead_rows(), many=True).data})


@extend_schema(parameters=[GENRE])
class OneLetterhead(Download):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=DOCX)
    def get(self, request: Request, genre: str) -> FileResponse:
        """The letterhead in use, with its placeholders."""
        return pages.download_letterhead(request, genre)

    @extend_schema(request=LetterheadUploadSerializer, responses={204: None})
    def post(self, request: Request, genre: str) -> Response:
        """Use the office's own DOCX."""
        upload_letterhead(pages.admin_of(request, genre), genre, **validated(LetterheadUploadSerializer, request))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, genre: str) -> Response:
        """Go back to the standard letterhead."""
        remove_letterhead(pages.admin_of(request, genre), genre)
        return Response(status=204)
