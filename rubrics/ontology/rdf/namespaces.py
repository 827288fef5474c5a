from rdflib import Namespace, URIRef

from rubrics.ontology.rdf.thesaurus import Relation

DYAK = Namespace("urn:dyak:ontology#")
ISO_THES = Namespace("http://purl.org/iso25964/skos-thes#")
SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")

OWL_PROPERTIES: dict[Relation, URIRef] = {
    "part_of": DYAK.partOf,
    "associated": DYAK.associatedWith,
    "maps_to": DYAK.mapsTo,
}
