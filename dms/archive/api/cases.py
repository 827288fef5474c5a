"""The list of case files, their contents, and the reports."""

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.archive import reports, selectors
from dms.archive.actions import cases, filing
from dms.archive.api import serializers
from dms.archive.export import case_response
from dms.archive.forms import year_in
from dms.archive.importer import ListReport, import_list
from dms.archive.models import ArchiveRules, CaseFile, Placement
from dms.archive.permissions import can_file, can_read_acts, keeps_archive, require
from dms.archive.suggestions import suggest_cases
from dms.documents.bulk import apply_to_each
from dms.documents.models import Document
from dms.documents.visibility import visible_document, visible_to
from dms.people.models import Role, User
from dms.people.permissions import current_user, require_role
from dms.web.api import validated

YEAR = OpenApiParameter("year", int, description="The present one, if left out.")


def keeper(request: Request) -> User:
    require(keeps_archive(user := current_user(request)))
    return user


def reader(request: Request) -> User:
    require(can_read_acts(user := current_user(request)))
    return user


def case_at(pk: int) -> CaseFile:
    return get_object_or_404(selectors.case_files(), pk=pk)


def _shown(request: Request, pk: int, status: int = 200) -> Response:
    [row] = selectors.rows_of(current_user(request), [case_at(pk)])
    return Response(serializers.CaseRowSerializer(row).data, status)


class Cases(APIView):
    @extend_schema(operation_id="archive_cases_list", parameters=[YEAR], responses=serializers.CaseListSerializer)
    def get(self, request: Request) -> Response:
        """A year's whole list, with its summary."""
        year = year_in(request.query_params)
        rows = selectors.rows_of(current_user(request), selectors.case_files().filter(year=year))
        return Response(serializers.CaseListSerializer({"results": rows, "summary": reports.summary(year)}).data)

    @extend_schema(request=serializers.CaseFileSerializer, responses={201: serializers.CaseRowSerializer})
    def post(self, request: Request) -> Response:
        """Add a case file."""
        return _shown(
            request, cases.save_case(keeper(request), **validated(serializers.CaseFileSerializer, request)).pk, 201
        )


class Case(APIView):
    @extend_schema(responses=serializers.CaseRowSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One case file."""
        return _shown(request, pk)

    @extend_schema(request=serializers.CaseFileSerializer, responses=serializers.CaseRowSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change the fields given."""
        cases.save_case(
            keeper(request), case_at(pk), **validated(serializers.CaseFileSerializer, request, partial=True)
        )
        return _shown(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete an empty case file."""
        cases.delete_case(keeper(request), case_at(pk))
        return Response(status=204)


class Close(APIView):
    @extend_schema(request=serializers.CaseClosingSerializer, responses=serializers.CaseRowSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Close the case file, which starts its retention."""
        cases.close_case(keeper(request), case_at(pk), **validated(serializers.CaseClosingSerializer, request))
        return _shown(request, pk)


class Reopen(APIView):
    @extend_schema(request=None, responses=serializers.CaseRowSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Reopen the case file."""
        cases.reopen_case(keeper(request), case_at(pk))
        return _shown(request, pk)


class Contents(generics.ListAPIView[Document]):
    """The case file's documents that the caller sees."""

    queryset = Document.objects.none()
    serializer_class = serializers.FiledDocumentSerializer

    def get_queryset(self) -> QuerySet[Document]:
        return selectors.contents_of(current_user(self.request), case_at(self.kwargs["pk"])).select_related("placement")

    @extend_schema(request=serializers.DocumentsToFileSerializer, responses=serializers.FilingOutcomeSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Put documents into the case file. One that is refused does not stop the rest."""
        user, case = require_role(current_user(request), Role.CLERK), case_at(pk)
        ids = validated(serializers.DocumentsToFileSerializer, request)["documents"]
        documents = visible_to(user).in_bulk(ids)
        failed = apply_to_each(list(documents.values()), lambda document: filing.file_document(user, document, case))
        refused = dict.fromkeys(set(ids) - documents.keys(), _("There is no such document."))
        refused |= {document.pk: reason for document, reason in failed}
        return Response({"filed": sorted(set(ids) - refused.keys()), "refused": refused})


class Export(APIView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The files of the documents that the caller sees, in folders, with an index."""
        return case_response(current_user(request), case_at(pk))


class DocumentCase(APIView):
    @extend_schema(responses=serializers.PlacementSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The document's case file and, for a clerk who may file it, the suggested ones."""
        user, document = current_user(request), visible_document(request.user, pk)
        placed = Placement.objects.filter(document=document).first()
        suggestions = suggest_cases([document])[0] if can_file(user, document) else []
        answer = {"case": placed and placed.case, "volume": placed and placed.volume, "suggestions": suggestions}
        return Response(serializers.PlacementSerializer(answer).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Take the document out of its case file."""
        filing.unfile_document(current_user(request), visible_document(request.user, pk))
        return Response(status=204)


@extend_schema_view(get=extend_schema(parameters=[YEAR]))
class Unfiled(generics.ListAPIView[Document]):
    """A year's finished documents that are in no case file."""

    queryset = Document.objects.none()
    serializer_class = serializers.FiledDocumentSerializer

    def get_queryset(self) -> QuerySet[Document]:
        user = require_role(current_user(self.request), Role.CLERK)
        return selectors.unfiled(user, year_in(self.request.query_params)).select_related("placement")


class Import(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=serializers.ListUploadSerializer, responses=serializers.ListReportSerializer)
    def post(self, request: Request) -> Response:
        """Import a year's list from a spreadsheet."""
        return Response(vars(import_list(keeper(request), **validated(serializers.ListUploadSerializer, request))))


class Roll(APIView):
    @extend_schema(request=serializers.ListYearSerializer, responses=serializers.ListReportSerializer)
    def post(self, request: Request) -> Response:
        """Copy this year's list into the next one."""
        added = cases.roll_list(keeper(request), **validated(serializers.ListYearSerializer, request))
        return Response(vars(ListReport(added)))


class Inventory(APIView):
    @extend_schema(
        parameters=[
            YEAR,
            OpenApiParameter("long", bool, description="Long-term case files instead of permanent ones."),
        ],
        responses=serializers.CaseRowSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """A year's inventory."""
        permanent = request.query_params.get("long") not in ("1", "true")
        rows = selectors.inventory_rows(reader(request), year_in(request.query_params), permanent=permanent)
        return Response(serializers.CaseRowSerializer(rows, many=True).data)


class Volume(APIView):
    @extend_schema(parameters=[YEAR], responses=serializers.VolumeLineSerializer(many=True))
    def get(self, request: Request) -> Response:
        """A year's documents by journal and quarter. The last line is the total."""
        return Response(list(map(vars, reports.volume_report(reader(request), year_in(request.query_params)))))


class Rules(APIView):
    @extend_schema(responses=serializers.ArchiveRulesSerializer)
    def get(self, request: Request) -> Response:
        """The office's rules of retention."""
        return Response(serializers.ArchiveRulesSerializer(ArchiveRules.current()).data)

    @extend_schema(request=serializers.ArchiveRulesSerializer, responses=serializers.ArchiveRulesSerializer)
    def patch(self, request: Request) -> Response:
        """Change the rules given."""
        admin = require_role(current_user(request), Role.ADMIN)
        cases.set_rules(admin, **validated(serializers.ArchiveRulesSerializer, request, partial=True))
        return self.get(request)
