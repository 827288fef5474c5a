"""Concepts and their relations, out of SKOS or OWL statements."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, groupby
from typing import Any
from urllib.parse import unquote

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Literal, URIRef

from dms.text.names import clean, one_line
from rubrics.ontology.rdf.namespaces import DYAK, ISO_THES, SKOS_XL
from rubrics.ontology.rdf.statements import Statements, parse
from rubrics.ontology.rdf.thesaurus import (
    LONGEST_URI,
    MOST_CONCEPTS,
    MOST_LINKS,
    NO_LANGUAGE,
    Entry,
    Relation,
    Thesaurus,
    Unreadable,
    link,
)

UPWARD: dict[URIRef, Relation] = {
    RDFS.subClassOf: "is_a",
    ISO_THES.broaderGeneric: "is_a",
    ISO_THES.broaderInstantial: "is_a",
    ISO_THES.broaderPartitive: "part_of",
    DCTERMS.isPartOf: "part_of",
    SKOS.related: "associated",
    SKOS.relatedMatch: "associated",
    SKOS.exactMatch: "maps_to",
    SKOS.closeMatch: "maps_to",
    SKOS.broadMatch: "maps_to",
    OWL.equivalentClass: "maps_to",
}
DOWNWARD: dict[URIRef, Relation] = {
    ISO_THES.narrowerGeneric: "is_a",
    ISO_THES.narrowerInstantial: "is_a",
    ISO_THES.narrowerPartitive: "part_of",
    DCTERMS.hasPart: "part_of",
    SKOS.narrowMatch: "maps_to",
}
# OWL has no standard part-of; these are its usual names, and its codes in the Basic Formal Ontology.
PART_OF = re.compile(r"(?i)(is_?)?part_?of|BFO_0000050")
HAS_PART = re.compile(r"(?i)has_?part|BFO_0000051")
FORBIDDEN_IN_URI = re.compile('[\x00-\x20<>"{}|\\\\^`\x7f-\x9f\ud800-\udfff\ufffe\uffff]')


def read(content: bytes) -> Thesaurus:
    statements = parse(content)
    concepts = _concepts(statements)
    if not concepts:
        raise Unreadable("no concepts")
    if len(concepts) > MOST_CONCEPTS:
        raise Unreadable("too many concepts", most=MOST_CONCEPTS)
    scheme_name = cache(partial(_scheme_name, statements))
    entries = {_uri(concept): _entry(statements, concept, scheme_name) for concept in concepts}
    links = {
        link(str(source), relation, str(target))
        for source, relation, target in _links(statements)
        if isinstance(source, URIRef) and isinstance(target, URIRef)
    }
    links.update((str(one), "is_a", str(kind)) for one, kind in statements.pairs(RDF.type) if str(kind) in entries)
    # SKOS calls a whole "broader" too.
    for lower, upper in statements.pairs(SKOS.broader) + [pair[::-1] for pair in statements.pairs(SKOS.narrower)]:
        if (str(lower), "part_of", str(upper)) not in links:
            links.add((str(lower), "is_a", str(upper)))
    if len(links) > MOST_LINKS:
        raise Unreadable("too many links", most=MOST_LINKS)
    return Thesaurus(entries, {one for one in links if one[0] in entries or one[2] in entries})


def _concepts(statements: Statements) -> list[URIRef]:
    typed = statements.pairs(RDF.type)
    found = {node for node, kind in typed if kind == SKOS.Concept}
    related = (
        pair for predicate in (SKOS.broader, SKOS.narrower, SKOS.related) for pair in statements.pairs(predicate)
    )
    found.update([node for node in set(chain.from_iterable(related)) - found if _labels(statements, node)])
    kinds = {node for node, kind in statements.pairs(RDFS.subClassOf) if kind == SKOS.Concept}
    found.update(node for node, kind in typed if kind in kinds)
    # The classes of a SKOS file describe the thesaurus itself, and are not among its concepts.
    if not found:
        classes = {node for node, kind in typed if kind in (OWL.Class, RDFS.Class)}
        classes.update(node for node, _ in statements.pairs(RDFS.subClassOf))
        classes = {node for node in classes if not str(node).startswith("http://www.w3.org/")}
        found = classes | {node for node, kind in typed if kind in classes}
    return sorted((node for node in found if isinstance(node, URIRef)), key=str)


def _uri(concept: URIRef) -> str:
    if len(concept) > LONGEST_URI or FORBIDDEN_IN_URI.search(concept):
        raise Unreadable("uri", uri=one_line(concept)[:200])
    return str(concept)


def _local_name(node: str) -> str:
    return re.split("[#/:]", node.rstrip("#/"))[-1]


def _by_language(values: list[Any]) -> Iterator[tuple[str, str]]:
    texts = (((one.language or NO_LANGUAGE).lower(), clean(one)) for one in values if isinstance(one, Literal))
    return iter(sorted((language, text) for language, text in texts if text))


def _labels(statements: Statements, node: Any) -> dict[str, list[str]]:
    labels: dict[str, dict[str, None]] = {}
    for plain, extended in (
        (SKOS.prefLabel, SKOS_XL.prefLabel),
        (RDFS.label, None),
        (SKOS.altLabel, SKOS_XL.altLabel),
        (SKOS.hiddenLabel, SKOS_XL.hiddenLabel),
    ):
        forms = [form for label in statements.of(node, extended) for form in statements.of(label, SKOS_XL.literalForm)]
        for language, text in _by_language(statements.of(node, plain) + forms):
            labels.setdefault(language, {})[one_line(text)] = None
    return {language: list(texts) for language, texts in labels.items()}


def _entry(statements: Statements, concept: URIRef, scheme_name: Callable[[Any], str]) -> Entry:
    entry = Entry(_labels(statements, concept) or {NO_LANGUAGE: [unquote(_local_name(concept)).replace("_", " ")]})
    notes = statements.of(concept, SKOS.definition, SKOS.scopeNote, RDFS.comment)
    for language, texts in groupby(dict.fromkeys(_by_language(notes)), key=lambda note: note[0]):
        entry.notes[language] = "\n".join(text for _, text in texts)
    for item in statements.of(concept, DYAK.context):
        try:
            [wording], [weight] = statements.of(item, DYAK["term"]), statements.of(item, DYAK.weight)
            entry.context[str(wording)] = float(str(weight))
        except ValueError:
            raise Unreadable("context", uri=concept) from None
    entry.layer = str(min(statements.of(concept, DYAK.layer), key=str, default=""))
    if schemes := statements.of(concept, SKOS.inScheme, SKOS.topConceptOf):
        entry.scheme = scheme_name(min(schemes, key=str))
    return entry


def _scheme_name(statements: Statements, scheme: Any) -> str:
    names = dict(_by_language(statements.of(scheme, DCTERMS.title, RDFS.label, SKOS.prefLabel)))
    return one_line(names.get("ru") or names.get("en") or min(names.values(), default=_local_name(scheme)))


def _links(statements: Statements) -> Iterator[tuple[Any, Relation, Any]]:
    for predicate, relation in UPWARD.items():
        for source, target in statements.pairs(predicate):
            # Reasoners write that every class is its own subclass.
            if source != target and not str(target).startswith("http://www.w3.org/"):
                yield source, relation, target
    for predicate, relation in DOWNWARD.items():
        yield from ((target, relation, source) for source, target in statements.pairs(predicate))
    for source, restriction in statements.pairs(RDFS.subClassOf):
        for predicate in statements.of(restriction, OWL.onProperty)[:1]:
            for target in statements.of(restriction, OWL.someValuesFrom, OWL.hasValue, OWL.onClass)[:1]:
                yield from _by_property(source, predicate, target)
    for predicate, kind in statements.pairs(RDF.type):
        if kind == OWL.ObjectProperty and not str(predicate).startswith(str(SKOS)):
            for source, target in statements.pairs(predicate):
                yield from _by_property(source, predicate, target)


def _by_property(source: Any, predicate: Any, target: Any) -> Iterator[tuple[Any, Relation, Any]]:
    if source == target or predicate in UPWARD or predicate in DOWNWARD:
        return
    if PART_OF.fullmatch(_local_name(predicate)):
        yield source, "part_of", target
    elif HAS_PART.fullmatch(_local_name(predicate)):
        yield target, "part_of", source
    else:
        yield source, "maps_to" if predicate == DYAK.mapsTo else "associated", target
