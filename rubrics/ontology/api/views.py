from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import generics, parsers, permissions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from dms.documents.visibility import visible_document
from dms.jobs.queue import latest_job
from dms.people.permissions import current_user
from dms.web.api import validated
from dms.web.idempotency import IDEMPOTENCY_PARAMETER, create_once
from rubrics.ontology.actions.classes import delete_axis, delete_class, save_axis, save_class
from rubrics.ontology.actions.concepts import delete_concept, save_concept
from rubrics.ontology.actions.exchange import import_ontology
from rubrics.ontology.actions.index import choose_formula
from rubrics.ontology.actions.proposals import accept_proposals, decline_proposals, request_proposals
from rubrics.ontology.api import serializers as shapes
from rubrics.ontology.apps import PROPOSE
from rubrics.ontology.models import Axis, Concept, DocumentClass, Proposal
from rubrics.ontology.selectors import (
    classes_affected_by,
    classes_are_behind,
    classes_of,
    concepts_named,
    concepts_of,
    index_is_behind,
    index_state,
    open_proposals,
    with_definitions,
)
from rubrics.ontology.views import maintenance

Handler = TypeVar("Handler", bound=Callable[..., Response])


class AdminsChange(permissions.IsAdminUser):
    def has_permission(self, request: Request, view: APIView) -> bool:
        reading = request.method in permissions.SAFE_METHODS and request.user.is_authenticated
        return reading or super().has_permission(request, view)


class ForAdmins(APIView):
    permission_classes = [permissions.IsAdminUser]


def creating(serializer: Any) -> Callable[[Handler], Handler]:
    return extend_schema(request=serializer, responses={201: serializer}, parameters=[IDEMPOTENCY_PARAMETER])


@extend_schema_view(
    get=extend_schema(parameters=[OpenApiParameter("q", str, description="Parts of any label or synonym.")])
)
class Concepts(generics.ListAPIView[Concept]):
    """The ontology's concepts."""

    permission_classes = [AdminsChange]
    serializer_class = shapes.ConceptRowSerializer

    def get_queryset(self) -> QuerySet[Concept]:
        return concepts_named(self.request.query_params.get("q", ""))

    @creating(shapes.ConceptSerializer)
    def post(self, request: Request) -> Response:
        given: Any = validated(shapes.ConceptSerializer, request)
        pk = create_once(request, lambda: save_concept(current_user(request), given))
        return Response(shapes.ConceptSerializer(get_object_or_404(Concept, pk=pk)).data, 201)


class OneConcept(ForAdmins, generics.RetrieveDestroyAPIView[Concept]):
    """A concept with its context and relations."""

    queryset = Concept.objects.all()
    serializer_class = shapes.ConceptSerializer

    def patch(self, request: Request, pk: int) -> Response:
        concept = self.get_object()
        given: Any = validated(shapes.ConceptSerializer, request, partial=True)
        return Response(shapes.ConceptSerializer(save_concept(current_user(request), given, concept)).data)

    def perform_destroy(self, instance: Concept) -> None:
        delete_concept(current_user(self.request), instance)


class Axes(generics.ListAPIView[Axis]):
    """The axes along which documents are classified."""

    permission_classes = [AdminsChange]
    queryset = Axis.objects.all()
    serializer_class = shapes.AxisSerializer

    @creating(shapes.AxisSerializer)
    def post(self, request: Request) -> Response:
        given = validated(shapes.AxisSerializer, request)
        pk = create_once(request, lambda: save_axis(current_user(request), **given))
        return Response(shapes.AxisSerializer(get_object_or_404(Axis, pk=pk)).data, 201)


class OneAxis(generics.RetrieveDestroyAPIView[Axis]):
    """An axis. Deleting it deletes its classes."""

    permission_classes = [AdminsChange]
    queryset = Axis.objects.all()
    serializer_class = shapes.AxisSerializer

    def patch(self, request: Request, pk: int) -> Response:
        axis = self.get_object()
        given: Any = {"name": axis.name, "soft": axis.soft} | validated(shapes.AxisSerializer, request, partial=True)
        return Response(shapes.AxisSerializer(save_axis(current_user(request), axis=axis, **given)).data)

    def perform_destroy(self, instance: Axis) -> None:
        delete_axis(current_user(self.request), instance)


class Classes(generics.ListAPIView[DocumentClass]):
    """Classes of documents. `GET /documents/?class=ID` lists the members of one."""

    permission_classes = [AdminsChange]
    queryset = with_definitions(DocumentClass.objects.all())
    serializer_class = shapes.ClassSerializer
    filterset_fields = ["axis"]

    @creating(shapes.ClassSerializer)
    def post(self, request: Request) -> Response:
        given = validated(shapes.ClassSerializer, request)
        pk = create_once(
            request, lambda: save_class(current_user(request), given["axis"], given["name"], given["definition"])
        )
        return Response(shapes.ClassSerializer(get_object_or_404(self.get_queryset(), pk=pk)).data, 201)


class OneClass(generics.RetrieveDestroyAPIView[DocumentClass]):
    """A class. A new definition replaces the old one whole."""

    permission_classes = [AdminsChange]
    queryset = with_definitions(DocumentClass.objects.all())
    serializer_class = shapes.ClassSerializer

    @extend_schema(request=shapes.ClassChangeSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        stored, given = self.get_object(), validated(shapes.ClassChangeSerializer, request)
        name, definition = given.get("name", stored.name), given.get("definition", stored.definition)
        save_class(current_user(request), stored.axis, name, definition, stored)
        return self.retrieve(request)

    def perform_destroy(self, instance: DocumentClass) -> None:
        delete_class(current_user(self.request), instance)


class Trial(ForAdmins):
    @extend_schema(request=shapes.TrialSerializer, responses=shapes.CatchSerializer)
    def post(self, request: Request) -> Response:
        """Which documents a definition would catch. Stores nothing."""
        from rubrics.ontology.class_editor import preview_class

        given = validated(shapes.TrialSerializer, request)
        catch = preview_class(current_user(request), given["axis"], given["definition"], given.get("instead_of"))
        return Response(shapes.CatchSerializer(catch).data)


class Draft(ForAdmins):
    @extend_schema(request=shapes.ExamplesSerializer, responses=shapes.DefinitionSerializer)
    def post(self, request: Request) -> Response:
        """A definition drafted from example documents. Stores nothing."""
        from rubrics.ontology.class_editor import draft_from

        examples = validated(shapes.ExamplesSerializer, request)["examples"]
        return Response(shapes.DefinitionSerializer(draft_from(current_user(request), examples)).data)


class Proposals(ForAdmins, generics.ListAPIView[Proposal]):
    """Concepts proposed from the archive."""

    queryset = open_proposals()
    serializer_class = shapes.ProposalSerializer
    filterset_fields = ["source"]

    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """Draw up the proposals afresh, in the background."""
        request_proposals(current_user(request))
        return Response(status=202)


class Accept(ForAdmins):
    @extend_schema(request=shapes.AcceptanceSerializer, responses=shapes.OntologyAcceptedSerializer)
    def post(self, request: Request) -> Response:
        """Turn proposals into concepts."""
        given = validated(shapes.AcceptanceSerializer, request)
        chosen = Proposal.objects.filter(pk__in=given["ids"])
        affected = classes_affected_by(chosen)
        concepts = accept_proposals(current_user(request), chosen, with_classes=given["with_classes"])
        return Response(shapes.OntologyAcceptedSerializer({"concepts": concepts, "affected_classes": affected}).data)


class Decline(ForAdmins):
    @extend_schema(request=shapes.ChosenProposalsSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Decline proposals for good."""
        ids = validated(shapes.ChosenProposalsSerializer, request)["ids"]
        decline_proposals(current_user(request), Proposal.objects.filter(pk__in=ids))
        return Response(status=204)


class Import(ForAdmins):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=shapes.OntologyFileSerializer, responses=shapes.OntologyReportSerializer)
    def post(self, request: Request) -> Response:
        """Import SKOS or OWL. Sending the same file again changes nothing."""
        file = validated(shapes.OntologyFileSerializer, request)["file"]
        return Response(shapes.OntologyReportSerializer(import_ontology(current_user(request), file, file.name)).data)


class Export(ForAdmins):
    @extend_schema(
        parameters=[OpenApiParameter("form", str, OpenApiParameter.PATH, enum=list(maintenance.EXPORTS))],
        responses={(200, media_type): bytes for media_type in maintenance.MEDIA_TYPES.values()},
    )
    def get(self, request: Request, form: str) -> HttpResponse:
        """The ontology as SKOS or OWL, in Turtle or RDF/XML."""
        return maintenance.export(request, form=form)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # The address says what is wanted; `Accept: text/turtle` must not be refused for not being JSON.
        return super().perform_content_negotiation(request, force=True)


class Index(ForAdmins):
    @extend_schema(responses=shapes.IndexSerializer)
    def get(self, request: Request) -> Response:
        """The state of the ontological index."""
        job = latest_job(PROPOSE)
        behind = index_is_behind() or classes_are_behind()
        return Response(
            {"formula": index_state().formula, "up_to_date": not behind, "proposing": bool(job and job.pending)}
        )

    @extend_schema(request=shapes.IndexSerializer, responses=shapes.IndexSerializer)
    def put(self, request: Request) -> Response:
        """Choose the formula of degrees."""
        choose_formula(current_user(request), validated(shapes.IndexSerializer, request)["formula"])
        return self.get(request)


class DocumentConcepts(APIView):
    @extend_schema(responses=shapes.DocumentConceptsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A document's concepts with the words behind them, and its class on each axis."""
        document = visible_document(request.user, pk)
        found = {"concepts": concepts_of(document), "classes": classes_of(document)}
        return Response(shapes.DocumentConceptsSerializer(found).data)
