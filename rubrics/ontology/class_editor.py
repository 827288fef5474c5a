"""Helping to define a class: what a definition would catch, and a first definition from examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.documents.search.selectors import as_rows
from dms.documents.visibility import learnable, visible_to
from dms.people.models import Role, User
from dms.people.permissions import require_role
from rubrics.ontology.actions.classes import ConceptsByLevel, definition_of
from rubrics.ontology.jobs.classify import classifier_of
from rubrics.ontology.models import Axis, Concept, DocumentClass, Profile
from rubrics.ontology.profiles import read_profiles
from rubrics.ontology.selectors import definitions_on, hierarchy, possible_examples
from rubrics.ontology.semantics.classes import Classifier, draft_definition
from rubrics.ontology.semantics.levels import LEVELS

SHOWN = 15
BACKGROUND = 5000


@dataclass(frozen=True)
class ClassPreview:
    caught: int
    # They fit another class of the axis equally well, and would stay unclassified.
    tied: int
    # They fit the definition, but another class better.
    outscored: int
    newest: Sequence[Document]


def _profiles(documents: QuerySet[Document]) -> QuerySet[Profile]:
    return Profile.objects.filter(Exists(documents.filter(pk=OuterRef("pk"))))


def preview_class(actor: User, axis: Axis, concepts: ConceptsByLevel, instead_of: DocumentClass | None) -> ClassPreview:
    """Among the documents that the actor sees. Stores nothing."""
    require_role(actor, Role.ADMIN)
    definition, tree = definition_of(concepts), hierarchy()
    classes = definitions_on(axis)
    tried = instead_of.pk if instead_of else max(classes, default=0) + 1
    documents, degrees = read_profiles(_profiles(visible_to(actor)))
    fitting, _classes = Classifier({tried: definition}, tree, soft=axis.soft).leaders(degrees)
    rows, leaders = Classifier(classes | {tried: definition}, tree, soft=axis.soft).leaders(degrees.only(fitting))
    led = rows[leaders == tried]
    caught = documents[led[np.bincount(rows)[led] == 1]]
    newest = as_rows(Document.objects.filter(pk__in=np.sort(caught)[-SHOWN:].tolist())).order_by("-id")
    return ClassPreview(len(caught), len(led) - len(caught), len(fitting) - len(led), list(newest))


def draft_from(actor: User, examples: Sequence[Document]) -> dict[str, list[Concept]]:
    require_role(actor, Role.ADMIN)
    usable = possible_examples(actor).filter(pk__in=[example.pk for example in examples])
    _ids, given = read_profiles(Profile.objects.filter(pk__in=usable))
    _ids, archive = read_profiles(_profiles(learnable()).order_by("-pk")[:BACKGROUND])
    definition = draft_definition(given, archive)
    concepts = Concept.objects.in_bulk(definition)
    if not concepts:
        raise ValidationError({"examples": _("These documents share no concept. Add concepts, or choose others.")})
    return {level: [one for pk, one in concepts.items() if definition[pk] == level] for level in LEVELS}


def ties_among(axis: Axis, documents: Sequence[Document]) -> dict[int, list[str]]:
    """The names of the classes that share the best score, for those of the documents that have such."""
    ids, degrees = read_profiles(Profile.objects.filter(document__in=documents))
    rows, leaders = classifier_of(axis).leaders(degrees)
    names = dict(axis.classes.values_list("id", "name"))
    ties: dict[int, list[str]] = {}
    for document, leader in zip(ids[rows].tolist(), leaders.tolist(), strict=True):
        ties.setdefault(document, []).append(names.get(leader, ""))
    return {document: tied for document, tied in ties.items() if len(tied) > 1}
