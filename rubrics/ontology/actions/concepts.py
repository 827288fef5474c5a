"""Editing concepts and their relations."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.named import LONGEST_NAME
from dms.people.permissions import require_role
from dms.text.names import clean, fold, one_line
from dms.text.words import words
from rubrics.ontology.actions.index import invalidate_classes, invalidate_index
from rubrics.ontology.bulk import put_rows
from rubrics.ontology.models import Axis, Concept, DocumentClass, Link, main_language
from rubrics.ontology.selectors import own_links, relations_of
from rubrics.ontology.semantics.graph import cycle_in
from rubrics.ontology.semantics.terms import HEAVIEST, weighted_terms

CONCEPT_SAVED = Action("ontology.concept_saved", gettext_lazy("Concept saved"))
CONCEPT_DELETED = Action("ontology.concept_deleted", gettext_lazy("Concept deleted"))

LANGUAGE = re.compile(r"[a-z]{1,8}(-[a-z0-9]{1,8}){0,4}")
MOST_WORDINGS = 1000
LONGEST_NOTE = 20_000
HIERARCHICAL = (Link.Relation.IS_A, Link.Relation.PART_OF)


class Description(TypedDict, total=False):
    """What is left out stays as it is."""

    labels: dict[str, list[str]]
    notes: dict[str, str]
    layer: str
    scheme: str
    context: dict[str, float]
    is_a: list[Concept]
    part_of: list[Concept]
    associated: list[Concept]
    maps_to: list[Concept]


def new_concept(**fields: Any) -> Concept:
    return Concept(uri=uuid4().urn, **fields)


def clean_concept(concept: Concept) -> Concept:
    """Clean what was typed or read, refuse what cannot be kept, and fill in the derived fields."""
    for field, texts in (("labels", concept.labels), ("notes", concept.notes)):
        if not all(map(LANGUAGE.fullmatch, texts)):
            raise ValidationError({field: _("A language is given by its code, such as ru or en.")})
    labels = {language: [*filter(None, map(one_line, texts))] for language, texts in concept.labels.items()}
    concept.labels = {
        language: [texts[0], *sorted(set(texts) - {texts[0]})] for language, texts in labels.items() if texts
    }
    if not concept.labels:
        raise ValidationError({"labels": _("A concept needs a name.")})
    concept.notes = {language: clean(note) for language, note in concept.notes.items() if clean(note)}
    if sum(map(len, concept.notes.values())) > LONGEST_NOTE:
        raise ValidationError({"notes": _("The notes are longer than %(most)d characters.") % {"most": LONGEST_NOTE}})
    concept.scheme = one_line(concept.scheme)
    concept.context = {one_line(wording): weight for wording, weight in concept.context.items()}
    wordings = list(concept.wordings)
    for field, texts in (("labels", wordings), ("context", concept.context), ("scheme", [concept.scheme])):
        if len(texts) > MOST_WORDINGS or any(len(text) > LONGEST_NAME for text in texts):
            limits = {"most": MOST_WORDINGS, "longest": LONGEST_NAME}
            raise ValidationError({field: _("At most %(most)d entries of up to %(longest)d characters.") % limits})
    for wording, weight in concept.context.items():
        if not words(wording) or not 0 <= weight <= HEAVIEST:
            message = _("“%(term)s” must be a word or phrase with a weight from 0 to %(most)d.")
            raise ValidationError({"context": message % {"term": wording, "most": HEAVIEST}})
    if concept.layer not in Concept.Layer.values:
        raise ValidationError({"layer": _("The layer is domain, organisation or archive.")})
    concept.name = concept.labels[main_language(concept.labels)][0]
    concept.folded_labels = "\n".join(map(fold, wordings))
    concept.terms = weighted_terms(wordings, concept.context)
    return concept


def meaning(concept: Concept) -> object:
    """All that the index depends on."""
    return concept.terms, concept.scheme


@change()
def save_concept(actor: User, description: Description, concept: Concept | None = None) -> Concept:
    require_role(actor, Role.ADMIN)
    concept = get_object_or_404(Concept, pk=concept.pk) if concept else new_concept()
    given: Mapping[str, Any] = description
    before = meaning(concept)
    for field in given.keys() - Link.Relation.values:
        setattr(concept, field, given[field])
    clean_concept(concept).save()
    if meaning(concept) != before:
        invalidate_index()
    for relation, present in relations_of(concept).items():
        if relation in given and set(given[relation]) != set(present):
            _relink(concept, relation, given[relation])
    CONCEPT_SAVED.record(actor, concept=concept.pk, note=concept.name)
    return concept


def _relink(concept: Concept, relation: str, targets: list[Concept]) -> None:
    if concept in targets:
        raise ValidationError({relation: _("A concept cannot be related to itself.")})
    own_links(concept).filter(relation=relation).delete()
    try:
        add_links((concept.pk, relation, target.pk) for target in targets)
    except ValidationError as cycle:
        raise ValidationError({relation: cycle.messages}) from None


def add_links(links: Iterable[tuple[int, str, int]]) -> None:
    """Call inside a change: a cycle is refused after the writing."""
    rows = {
        (min(source, target), relation, max(source, target))
        if relation == Link.Relation.ASSOCIATED
        else (source, relation, target)
        for source, relation, target in links
    }
    put_rows(Link, ("source_id", "relation", "target_id"), sorted(rows))
    if cycle := cycle_in(Link.objects.filter(relation__in=HIERARCHICAL).values_list("source", "target")):
        concepts = Concept.objects.in_bulk(cycle)
        chain = " → ".join(str(concepts[pk]) for pk in cycle)
        raise ValidationError(_("The concepts form a cycle: %(chain)s.") % {"chain": chain})
    invalidate_classes(Axis.objects.all())


@change()
def delete_concept(actor: User, concept: Concept) -> None:
    require_role(actor, Role.ADMIN)
    if classes := DocumentClass.objects.filter(conditions__concept=concept).select_related("axis")[:5]:
        names = "; ".join(map(str, classes))
        raise Conflict(_("Classes are defined by this concept: %(names)s.") % {"names": names})
    CONCEPT_DELETED.record(actor, concept=concept.pk, note=concept.name)
    concept.delete()
    invalidate_index()
    invalidate_classes(Axis.objects.all())
