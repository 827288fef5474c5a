"""Importing and exporting the ontology."""

from dataclasses import dataclass
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.people.permissions import require_role
from dms.text.names import one_line
from rubrics.ontology.actions.concepts import HIERARCHICAL, add_links, clean_concept, meaning
from rubrics.ontology.actions.index import invalidate_index
from rubrics.ontology.models import Concept, Link
from rubrics.ontology.rdf.thesaurus import MOST_BYTES, Entry, Syntax, Thesaurus, Unreadable, Vocabulary, link

IMPORTED = Action("ontology.imported", gettext_lazy("Ontology imported"))

FIELDS = ["name", "key", "labels", "folded_labels", "notes", "layer", "scheme", "context", "terms"]
REASONS = {
    "syntax": gettext_lazy("Line %(line)d is not valid Turtle or RDF/XML: %(why)s."),
    "encoding": gettext_lazy("Line %(line)d is not in UTF-8. Save the file in that encoding."),
    "entity": gettext_lazy("Line %(line)d: the XML entity “%(name)s” is external or too large."),
    "too long": gettext_lazy("Line %(line)d: the value is too long."),
    "too large": gettext_lazy("The file is larger than %(most)d MB."),
    "too many statements": gettext_lazy("The file has more than %(most)d statements."),
    "too many concepts": gettext_lazy("The file has more than %(most)d concepts."),
    "too many links": gettext_lazy("The file has more than %(most)d relations."),
    "no concepts": gettext_lazy("The file has no SKOS concepts and no OWL classes."),
    "owl/xml": gettext_lazy("This is OWL/XML. Save the ontology as RDF/XML or Turtle."),
    "uri": gettext_lazy("This is not a valid address of a concept: %(uri)s"),
    "context": gettext_lazy("%(uri)s: each item of a context needs one term and one numeric weight."),
}


@dataclass(frozen=True)
class ImportSummary:
    concepts: int
    added: int
    updated: int
    relations: int
    # Relations to concepts that are neither in the file nor in the ontology.
    left_out: int

    def __str__(self) -> str:
        text = _("Concepts read: %(concepts)d (new: %(added)d, updated: %(updated)d). Relations: %(relations)d.")
        if self.left_out:
            text += " " + _("Relations to unknown concepts, left out: %(left_out)d.")
        return text % vars(self)


def import_ontology(actor: User, file: IO[bytes], name: str) -> ImportSummary:
    """All or nothing. Concepts are matched by URI; what the office has added to them stays."""
    from rubrics.ontology.rdf.reader import read

    require_role(actor, Role.ADMIN)
    try:
        thesaurus = read(file.read(MOST_BYTES + 1))
    except Unreadable as error:
        raise ValidationError({"file": REASONS[error.reason] % error.details}) from None
    try:
        fresh = {uri: _merged(Concept(uri=uri), entry) for uri, entry in thesaurus.entries.items()}
        return _store(actor, thesaurus, fresh, one_line(name))
    except ValidationError as refusal:
        raise ValidationError({"file": refusal.messages}) from None


def _merged(stored: Concept, entry: Entry) -> Concept:
    labels = {language: [*texts, *stored.labels.get(language, ())] for language, texts in entry.labels.items()}
    concept = Concept(
        uri=stored.uri,
        labels=stored.labels | labels,
        notes=stored.notes | entry.notes,
        context=stored.context | entry.context,
        layer=entry.layer or stored.layer,
        scheme=stored.scheme or entry.scheme,
    )
    try:
        return clean_concept(concept)
    except ValidationError as refusal:
        raise ValidationError(f"{stored.uri}: {refusal.messages[0]}") from None


def _entry(concept: Concept) -> Entry:
    return Entry(concept.labels, concept.notes, concept.context, concept.layer, concept.scheme)


@change()
def _store(actor: User, thesaurus: Thesaurus, fresh: dict[str, Concept], name: str) -> ImportSummary:
    stored = Concept.objects.in_bulk(list(fresh), field_name="uri")
    added = [concept for uri, concept in fresh.items() if uri not in stored]
    merged = (_merged(old, thesaurus.entries[uri]) for uri, old in stored.items() if _entry(old) != _entry(fresh[uri]))
    updated = [concept for concept in merged if _entry(concept) != _entry(stored[concept.uri])]
    Concept.objects.bulk_create(
        added + updated, 1000, update_conflicts=True, unique_fields=["uri"], update_fields=FIELDS
    )
    ids = dict(Concept.objects.values_list("uri", "id"))
    known = [(ids[one], relation, ids[other]) for one, relation, other in thesaurus.links if {one, other} <= ids.keys()]
    links = [(one, relation, other) for one, relation, other in known if one != other or relation in HIERARCHICAL]
    add_links(links)
    if added or any(meaning(concept) != meaning(stored[concept.uri]) for concept in updated):
        invalidate_index()
    report = ImportSummary(len(fresh), len(added), len(updated), len(links), len(thesaurus.links) - len(known))
    IMPORTED.record(actor, note=name, **vars(report))
    return report


def export_ontology(actor: User, vocabulary: Vocabulary = "skos", syntax: Syntax = "turtle") -> bytes:
    from rubrics.ontology.rdf.writer import write

    require_role(actor, Role.ADMIN)
    entries = {concept.uri: _entry(concept) for concept in Concept.objects.order_by("uri")}
    links: Any = Link.objects.values_list("source__uri", "relation", "target__uri")
    return write(Thesaurus(entries, {link(*one) for one in links}), vocabulary, syntax)
