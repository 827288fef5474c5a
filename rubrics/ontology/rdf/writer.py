"""An ontology as SKOS or OWL."""

from decimal import Decimal
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef

from rubrics.ontology.rdf.namespaces import DYAK, ISO_THES, OWL_PROPERTIES
from rubrics.ontology.rdf.thesaurus import NO_LANGUAGE, Entry, Relation, Syntax, Thesaurus, Vocabulary


def write(thesaurus: Thesaurus, vocabulary: Vocabulary, syntax: Syntax) -> bytes:
    graph = Graph()
    graph.bind("dyak", DYAK)
    graph.bind("iso-thes", ISO_THES)
    for uri, entry in thesaurus.entries.items():
        _describe(graph, URIRef(uri), entry, vocabulary)
    if vocabulary == "owl":
        _declare_owl(graph)
    for source, relation, target in thesaurus.links:
        (_link_in_owl if vocabulary == "owl" else _link_in_skos)(graph, URIRef(source), relation, URIRef(target))
        if vocabulary == "skos" and relation == "is_a" and (source, "part_of", target) in thesaurus.links:
            graph.add((URIRef(source), ISO_THES.broaderGeneric, URIRef(target)))
    return graph.serialize(format=syntax, encoding="utf-8")


def _text(text: str, language: str) -> Literal:
    return Literal(text, lang=None if language == NO_LANGUAGE else language)


def _describe(graph: Graph, concept: URIRef, entry: Entry, vocabulary: Vocabulary) -> None:
    kind, label, note = (
        (OWL.Class, RDFS.label, RDFS.comment) if vocabulary == "owl" else (SKOS.Concept, SKOS.prefLabel, SKOS.scopeNote)
    )
    graph.add((concept, RDF.type, kind))
    graph.add((concept, DYAK.layer, Literal(entry.layer)))
    for language, (preferred, *synonyms) in entry.labels.items():
        graph.add((concept, label, _text(preferred, language)))
        for synonym in synonyms:
            graph.add((concept, SKOS.altLabel, _text(synonym, language)))
    for language, text in entry.notes.items():
        graph.add((concept, note, _text(text, language)))
    for wording, weight in entry.context.items():
        item = BNode()
        graph.add((concept, DYAK.context, item))
        graph.add((item, DYAK["term"], Literal(wording)))
        graph.add((item, DYAK.weight, Literal(Decimal(str(weight)))))
    if entry.scheme:
        scheme = URIRef(f"urn:dyak:scheme:{quote(entry.scheme)}")
        graph.add((concept, SKOS.inScheme, scheme))
        graph.add((scheme, label, Literal(entry.scheme)))
        if vocabulary == "skos":
            graph.add((scheme, RDF.type, SKOS.ConceptScheme))


def _link_in_skos(graph: Graph, source: URIRef, relation: Relation, target: URIRef) -> None:
    if relation == "maps_to":
        graph.add((source, SKOS.closeMatch, target))
        return
    forth, back = (SKOS.related, SKOS.related) if relation == "associated" else (SKOS.broader, SKOS.narrower)
    graph.add((source, forth, target))
    graph.add((target, back, source))
    if relation == "part_of":
        graph.add((source, ISO_THES.broaderPartitive, target))


def _declare_owl(graph: Graph) -> None:
    graph.add((URIRef("urn:dyak:ontology"), RDF.type, OWL.Ontology))
    for relation in OWL_PROPERTIES.values():
        graph.add((relation, RDF.type, OWL.ObjectProperty))
    for annotation in (DYAK.layer, DYAK.context, DYAK["term"], DYAK.weight, SKOS.altLabel, SKOS.inScheme):
        graph.add((annotation, RDF.type, OWL.AnnotationProperty))


def _link_in_owl(graph: Graph, source: URIRef, relation: Relation, target: URIRef) -> None:
    if relation == "is_a":
        graph.add((source, RDFS.subClassOf, target))
        return
    restriction = BNode()
    graph.add((source, RDFS.subClassOf, restriction))
    graph.add((restriction, RDF.type, OWL.Restriction))
    graph.add((restriction, OWL.onProperty, OWL_PROPERTIES[relation]))
    graph.add((restriction, OWL.someValuesFrom, target))
