"""Reading the ontology and its results. Nothing here loads a numerical library."""

import struct
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Case, Count, Exists, F, OuterRef, Prefetch, Q, QuerySet, When
from django.utils import translation

from dms.documents.directories import MOST_WORDS
from dms.documents.models import Document
from dms.documents.visibility import learnable, visible_to
from dms.history.selectors import documents_changed
from dms.people.models import User
from dms.text.names import fold
from recommender.data.documents import cases_of
from rubrics.ontology.models import (
    Axis,
    Concept,
    Condition,
    DocumentClass,
    IndexState,
    Link,
    Mention,
    Placement,
    Profile,
    Proposal,
)
from rubrics.ontology.semantics.graph import Hierarchy
from rubrics.ontology.semantics.levels import Level, level_of
from rubrics.ontology.semantics.terms import SAMPLE, words_behind, words_of

Documents = QuerySet[Document]

WORDS_SHOWN = 6


def containing(entries: QuerySet[Any], field: str, query: str) -> QuerySet[Any]:
    for word in fold(query)[:200].split()[:MOST_WORDS]:
        entries = entries.filter(**{f"{field}__contains": word})
    return entries


def concepts_named(query: str) -> QuerySet[Concept]:
    """By any label or synonym, in any language."""
    return containing(Concept.objects.defer("context", "terms", "notes"), "folded_labels", query)


def likeliest_concepts(query: str) -> QuerySet[Concept]:
    """For a picker: names that start as typed come first."""
    later = Case(When(key__startswith=fold(query)[:200], then=0), default=1)
    return concepts_named(query).order_by(later, "key", "id")


def with_definitions(classes: QuerySet[DocumentClass]) -> QuerySet[DocumentClass]:
    conditions = Condition.objects.select_related("concept").defer("concept__context", "concept__terms")
    return classes.select_related("axis").prefetch_related(Prefetch("conditions", conditions))


def newest_sample() -> Documents:
    """The documents that statistics and proposals are drawn from."""
    return Document.objects.filter(pk__in=learnable().order_by("-registered_at", "-id")[:SAMPLE])


def possible_examples(user: User) -> Documents:
    return visible_to(user) & learnable()


def about(documents: Documents, concept: Concept) -> Documents:
    """Those with a Middle or High degree of the concept, of its kinds or parts, or of a term mapped to it."""
    concepts = {concept.pk, *hierarchy().below(concept.pk)}
    return documents.filter(pk__in=Mention.objects.filter(concept__in=concepts).values("document"))


def in_class(documents: Documents, document_class: DocumentClass) -> Documents:
    return documents.filter(pk__in=Placement.objects.filter(document_class=document_class).values("document"))


def unclassified(documents: Documents, axis: Axis) -> Documents:
    placed = Placement.objects.filter(document=OuterRef("pk"), axis=axis, document_class__isnull=False)
    return documents.filter(~Exists(placed))


def class_sizes(documents: Documents, classes: list[DocumentClass]) -> dict[int, int]:
    placements = Placement.objects.filter(Exists(documents.filter(pk=OuterRef("document"))), document_class__in=classes)
    return dict(placements.values_list("document_class").annotate(size=Count("*")))


@dataclass(frozen=True)
class ConceptDegree:
    concept: Concept
    degree: float
    words: list[str]

    @property
    def level(self) -> Condition.Level:
        return Condition.Level(level_of(self.degree))


def concepts_of(document: Document) -> list[ConceptDegree]:
    """Strongest first, each with the document's own words that speak for it."""
    profile = Profile.objects.filter(pk=document.pk).first()
    degrees = dict(struct.iter_unpack(Profile.PACKING, profile.degrees)) if profile else {}
    concepts = sorted(
        Concept.objects.filter(pk__in=degrees).defer("context"), key=lambda one: (-degrees[one.pk], one.key)
    )
    if not concepts:
        return []
    text = [word for case in cases_of(Document.objects.filter(pk=document.pk)) for word in words_of(case)]
    found = words_behind(text, [one.terms for one in concepts], WORDS_SHOWN)
    return [
        ConceptDegree(one, degrees[one.pk] / Profile.SCALE, words) for one, words in zip(concepts, found, strict=True)
    ]


def classes_of(document: Document) -> list[dict[str, Any]]:
    """For each axis, the document's class; without one, whether that is because of a tie."""
    placements = Placement.objects.filter(document=document).select_related("document_class")
    placed = {one.axis_id: one.document_class for one in placements}
    return [
        {"axis": axis, "document_class": placed.get(axis.pk), "tie": axis.pk in placed and placed[axis.pk] is None}
        for axis in Axis.objects.order_by("key")
    ]


def index_state() -> IndexState:
    return IndexState.objects.first() or IndexState(pk=1)


def index_is_behind() -> bool:
    state = index_state()
    if state.revision != state.indexed:
        return True
    return Concept.objects.exists() and documents_changed(state.cursor, 1)[1] != state.cursor


def outdated_axes() -> QuerySet[Axis]:
    return Axis.objects.exclude(classified=F("revision")).order_by("id")


def classes_are_behind() -> bool:
    return outdated_axes().exists()


def own_links(concept: Concept) -> QuerySet[Link]:
    return Link.objects.filter(Q(source=concept) | Q(target=concept, relation=Link.Relation.ASSOCIATED))


def relations_of(concept: Concept) -> dict[str, list[Concept]]:
    related: dict[str, list[Concept]] = {relation: [] for relation in Link.Relation.values}
    for link in own_links(concept).select_related("source", "target").order_by("id"):
        related[link.relation].append(link.target if link.source == concept else link.source)
    return related


def inclusions() -> QuerySet[Link]:
    """The links by which a concept takes in another: its kinds, its parts, and the terms mapped to it."""
    return Link.objects.exclude(relation=Link.Relation.ASSOCIATED)


def hierarchy() -> Hierarchy:
    return Hierarchy(inclusions().values_list("source", "target"))


def definitions_on(axis: Axis) -> dict[int, dict[int, Level]]:
    definitions: dict[int, dict[int, Any]] = {}
    conditions = Condition.objects.filter(document_class__axis=axis)
    for document_class, concept, level in conditions.values_list("document_class", "concept", "level"):
        definitions.setdefault(document_class, {})[concept] = level
    return definitions


def open_proposals() -> QuerySet[Proposal]:
    return Proposal.objects.filter(declined=False)


def own_classes() -> QuerySet[DocumentClass]:
    """Those that an admin has made or changed: all that ask anything but High of a proposed concept of their name."""
    as_proposed = Q(level=Condition.Level.HIGH, concept__key=F("document_class__key")) & ~Q(concept__origin="")
    by_hand = Condition.objects.exclude(as_proposed).values("document_class")
    return DocumentClass.objects.filter(pk__in=by_hand).select_related("axis").order_by("axis__key", "key")


def classes_affected_by(proposals: QuerySet[Proposal]) -> list[DocumentClass]:
    """The admin's own classes whose concepts would have to compete with these for documents."""
    with translation.override(settings.LANGUAGE_CODE):
        schemes = [str(Proposal.Source(one).label) for one in proposals.values_list("source", flat=True).distinct()]
    return list(own_classes().filter(conditions__concept__scheme__in=schemes).distinct())
