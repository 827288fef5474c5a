from io import BytesIO

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import CommandError, call_command
from rdflib import OWL, RDF, SKOS, Graph

from rubrics.ontology.actions.concepts import save_concept
from rubrics.ontology.actions.exchange import export_ontology, import_ontology
from rubrics.ontology.models import Concept, Link
from rubrics.ontology.rdf import statements

PREFIXES = """@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix iso: <http://purl.org/iso25964/skos-thes#> .
"""
THESAURUS = f"""{PREFIXES}
:town a skos:ConceptScheme ; skos:prefLabel "Город"@ru .
:transport a skos:Concept ; skos:prefLabel "Транспорт"@ru, "Transport"@en ; skos:narrower :bus ; skos:inScheme :town .
:bus a skos:Concept ; skos:prefLabel "Автобус"@ru ; skos:altLabel "Маршрутка"@ru ; skos:related :stop ;
    skos:scopeNote "Городской <и> пригородный"@ru ; skos:exactMatch <http://elsewhere.example/bus> .
:stop a skos:Concept ; skos:prefLabel "Остановка" ; skos:broader :transport ; iso:broaderPartitive :transport .
"""
XML = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE rdf:RDF [{entities}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
{body}
</rdf:RDF>"""
CLASSES = """<owl:Class rdf:about="&e;Дом"><rdfs:label xml:lang="ru">Жилой дом</rdfs:label></owl:Class>
<owl:Class rdf:about="&e;Flat_roof"><rdfs:subClassOf rdf:resource="http://www.w3.org/2002/07/owl#Thing"/>
  <rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="&e;isPartOf"/>
  <owl:someValuesFrom rdf:resource="&e;Дом"/></owl:Restriction></rdfs:subClassOf></owl:Class>
<owl:NamedIndividual rdf:about="&e;Башня"><rdf:type rdf:resource="&e;Дом"/></owl:NamedIndividual>"""


def xml(body, entities='<!ENTITY e "http://example.org/#">', encoding="utf-8"):
    return XML.format(body=body, entities=entities, encoding=encoding).encode(encoding)


def load(office, content):
    return import_ontology(office.admin, BytesIO(content.encode() if isinstance(content, str) else content), "file")


def links():
    return set(Link.objects.values_list("source__name", "relation", "target__name"))


def snapshot():
    concepts = Concept.objects.order_by("uri").values("uri", "name", "labels", "notes", "layer", "scheme", "context")
    return list(concepts), {(frozenset(one), "") if one[1] == "associated" else one for one in links()}


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_skos_gives_labels_schemes_and_relations(office, saved):
    report = load(office, saved(THESAURUS))
    assert (report.added, report.relations, report.left_out) == (3, 3, 1)
    assert Concept.objects.get(name="Автобус").labels == {"ru": ["Автобус", "Маршрутка"]}
    assert Concept.objects.get(name="Транспорт").scheme == "Город"
    assert links() == {
        ("Автобус", "is_a", "Транспорт"),
        ("Остановка", "part_of", "Транспорт"),
        ("Автобус", "associated", "Остановка"),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1251", "utf-16"])
def test_owl_as_an_ontology_editor_saves_it(office, encoding):
    load(office, xml(CLASSES, encoding=encoding))
    assert links() == {("Flat roof", "part_of", "Жилой дом"), ("Башня", "is_a", "Жилой дом")}


@pytest.mark.parametrize("syntax", ["turtle", "xml"])
@pytest.mark.parametrize(("vocabulary", "kind"), [("skos", SKOS.Concept), ("owl", OWL.Class)])
def test_everything_survives_a_round_trip(office, vocabulary, kind, syntax):
    load(office, THESAURUS)
    bus, transport = Concept.objects.get(name="Автобус"), Concept.objects.get(name="Транспорт")
    own = {"labels": {"ru": ['МУП "Рейс"']}, "layer": "organisation", "context": {"рейс": 0.123456789, "парк": 1e-7}}
    save_concept(office.admin, own | {"maps_to": [bus], "is_a": [transport], "part_of": [transport]})
    before, exported = snapshot(), export_ontology(office.admin, vocabulary, syntax)
    assert len(set(Graph().parse(data=exported, format=syntax).subjects(RDF.type, kind))) == 4
    Concept.objects.all().delete()
    load(office, exported)
    assert snapshot() == before


def test_importing_again_keeps_what_the_office_added(office):
    load(office, THESAURUS)
    bus = Concept.objects.get(name="Автобус")
    save_concept(office.admin, {"labels": {"ru": ["Автобус", "Маршрутка", "ПАЗ"]}, "context": {"рейс": 1}}, bus)
    assert load(office, THESAURUS).updated == 0
    report = load(office, THESAURUS.replace('"Автобус"', '"Автобусы"'))
    bus.refresh_from_db()
    assert (report.added, report.updated, bus.name, bus.context) == (0, 1, "Автобусы", {"рейс": 1})
    assert "ПАЗ" in bus.labels["ru"]


LAUGHS = '<!ENTITY l0 "ha">' + "".join(f'<!ENTITY l{n + 1} "{f"&l{n};" * 10}">' for n in range(9))
LABELLED = '<owl:Class rdf:about="http://example.org/a"><rdfs:label>{}</rdfs:label></owl:Class>'
REFUSED = {
    "missing dot": (f"{PREFIXES}:a a skos:Concept\n:b a skos:Concept .", "Line 5 "),
    "unknown prefix": (f"{PREFIXES}\n\n:a a nope:Concept .", "Line 6 "),
    "cut short": (f'{PREFIXES}:a a skos:Concept ; skos:prefLabel "Дор', "Line 4 "),
    "nested": (f"{PREFIXES}:a :b {'[ :b ' * 5000}", "Line 4 "),
    "bad escape": (f'{PREFIXES}:a :b "\\UFFFFFFFF" .', "Line 4 "),
    "windows-1251": (THESAURUS.encode("cp1251"), "Line 5 is not in UTF-8"),
    "unclosed tag": (xml("<owl:Class>"), "Line 6 "),
    "bad rdf": (xml('<owl:Class rdf:about="a" rdf:ID="b"/>'), "Line 5 "),
    "bomb": (xml(LABELLED.format("&l9;"), LAUGHS), "Line 2: the XML entity"),
    "swollen": (xml(LABELLED.format("&a;" * 1000), f'<!ENTITY a "{"a" * 400}">'), "Line 5: the value is too long"),
    "long prefix": (f"@prefix : <http://example.org/{'a' * 600}> .", "Line 1: the value is too long"),
    "owl/xml": ('<?xml version="1.0"?><Ontology ontologyIRI="http://example.org/"/>', "OWL/XML"),
    "empty": ("", "no SKOS concepts"),
    "cycle": (THESAURUS + ":transport skos:broader :bus .", "cycle: (Автобус → Transport|Transport → Автобус) →"),
    "own parent": (THESAURUS + ":bus skos:broader :bus .", "cycle: Автобус → Автобус"),
    "long label": (f'{PREFIXES}:a a skos:Concept ; skos:prefLabel "{"я" * 501}" .', "example.org/a: At most"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(office, case):
    content, message = REFUSED[case]
    with pytest.raises(ValidationError, match=message):
        load(office, content)
    assert not Concept.objects.exists()


def test_marked_up_text_is_read_as_plain_text(office):
    load(office, xml(CLASSES.replace('"ru">Жилой', '"ru" rdf:parseType="Literal"><b><i>Жилой</i></b>')))
    assert Concept.objects.get(uri__endswith="Дом").labels == {"ru": ["Жилой дом"]}


def test_no_other_file_is_read(office, tmp_path):
    other = tmp_path / "other.ttl"
    other.write_text(THESAURUS)
    with pytest.raises(ValidationError, match="external"):
        load(office, xml(LABELLED.format("&s;"), f'<!ENTITY s SYSTEM "{other.as_uri()}">'))
    assert load(office, f"{PREFIXES}<> <{OWL.imports}> <{other.as_uri()}> . :a a skos:Concept .").concepts == 1


@pytest.mark.parametrize(("limit", "message"), [("MOST_BYTES", "larger than"), ("MOST_STATEMENTS", "10 statements")])
def test_limits(office, monkeypatch, limit, message):
    monkeypatch.setattr(statements, limit, 10)
    with pytest.raises(ValidationError, match=message):
        load(office, THESAURUS)


def test_only_an_admin_imports(office):
    with pytest.raises(PermissionDenied):
        import_ontology(office.clerk, BytesIO(THESAURUS.encode()), "file")


def test_the_commands(db, tmp_path, capsys):
    (tmp_path / "in.ttl").write_text(THESAURUS)
    call_command("ontology", "import", str(tmp_path / "in.ttl"))
    assert "Concepts read: 3" in capsys.readouterr().out
    call_command("ontology", "export", str(tmp_path / "out.ttl"))
    call_command("ontology", "export", str(tmp_path / "out.rdf"), "--owl")
    assert (None, RDF.type, SKOS.Concept) in Graph().parse(tmp_path / "out.ttl")
    assert (None, RDF.type, OWL.Class) in Graph().parse(tmp_path / "out.rdf")
    with pytest.raises(CommandError, match="must end in"):
        call_command("ontology", "export", str(tmp_path / "out.doc"))
