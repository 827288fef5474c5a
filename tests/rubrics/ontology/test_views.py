import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dms.documents.actions.registration import register_document
from dms.jobs.runner import run_queued
from rubrics.ontology.actions.classes import save_axis, save_class
from rubrics.ontology.actions.concepts import save_concept
from rubrics.ontology.actions.index import invalidate_index
from rubrics.ontology.forms import ConceptForm
from rubrics.ontology.models import Concept, DocumentClass, Proposal
from tests.browser import choose
from tests.conftest import client_of

API = "/api/v1/ontology"


def ids(client, query):
    return [one["id"] for one in client.get(f"/api/v1/documents/?{query}").json()["results"]]


def test_concepts_and_classes_filter_the_journal(office, town):
    client = client_of(office.clerk)
    assert ids(client, f"concept={town.transport.pk}") == [town.pothole.pk]
    assert ids(client, f"class={town.warmth.pk}") == [town.cold.pk]
    assert ids(client, f"unclassified={town.axis.pk}") == [town.greeting.pk]
    assert client.get("/api/v1/documents/?class=99999999999999999999999").status_code == 400


def test_hidden_documents_do_not_show_through(office, town):
    secret = register_document(office.clerk, {"summary": "Отопление бункера", "access": "restricted"})
    invalidate_index()
    run_queued()
    assert secret.pk in ids(client_of(office.clerk), f"class={town.warmth.pk}")
    assert ids(client_of(office.outsider), f"concept={town.heating.pk}") == []
    admin = client_of(office.admin)
    assert ids(admin, f"class={town.warmth.pk}") == [town.cold.pk]
    assert admin.get(f"/api/v1/documents/{secret.pk}/concepts/").status_code == 404
    assert admin.get(f"/documents/{secret.pk}/concepts/").status_code == 404
    assert {one: one.size for one in admin.get(town.axis.get_absolute_url()).context["table"].page.rows}[
        town.warmth
    ] == 1
    assert admin.get("/ontology/choices/examples/?q=бункер").json()["results"] == []
    trial = {"axis": town.axis.pk, "definition": {"high": ["Отопление"]}, "instead_of": town.warmth.pk}
    catch = admin.post(f"{API}/classes/try/", trial).json()
    assert catch == {"caught": 1, "tied": 0, "outscored": 0, "newest": [town.cold.pk]}
    assert admin.post(f"{API}/classes/draft/", {"examples": [secret.pk]}).status_code == 400


def test_only_admins_manage_the_ontology(office, town):
    clerk = client_of(office.clerk)
    for address in ("/ontology/", town.warmth.get_absolute_url(), "/ontology/export/skos.ttl", f"{API}/proposals/"):
        assert clerk.get(address).status_code == 403
    assert clerk.post(f"{API}/axes/", {"name": "Раздел"}).status_code == 403
    assert clerk.delete(f"{API}/classes/{town.warmth.pk}/").status_code == 403
    assert clerk.get(f"{API}/classes/").status_code == 200


def test_a_class_is_built_over_rest(office, town):
    admin = client_of(office.admin)
    body = {"labels": {"ru": ["Праздники"]}, "context": {"юбилей": 1}, "associated": ["Транспорт"]}
    concept = admin.post(f"{API}/concepts/", body, headers={"Idempotency-Key": "1"}).json()
    assert admin.post(f"{API}/concepts/", body, headers={"Idempotency-Key": "1"}).json() == concept
    changed = admin.patch(f"{API}/concepts/{concept['id']}/", {"layer": "archive"}).json()
    assert changed == concept | {"layer": "archive", "associated": [{"id": town.transport.pk, "name": "Транспорт"}]}
    assert admin.get(f"{API}/index/").json()["up_to_date"] is False
    run_queued()
    axis = admin.post(f"{API}/axes/", {"name": "Повод"}).json()
    assert admin.patch(f"{API}/axes/{axis['id']}/", {"soft": False}).json() == axis | {"soft": False}
    definition = admin.post(f"{API}/classes/draft/", {"examples": [town.greeting.pk]}).json()
    made = admin.post(f"{API}/classes/", {"axis": "Повод", "name": "Даты", "definition": definition}).json()
    assert admin.patch(f"{API}/classes/{made['id']}/", {"name": "Юбилеи"}).json() == made | {"name": "Юбилеи"}
    run_queued()
    shown = admin.get(f"/api/v1/documents/{town.greeting.pk}/concepts/").json()
    assert [(one["level"], one["words"]) for one in shown["concepts"]] == [("high", ["юбилеем"])]
    assert [one["document_class"] for one in shown["classes"]] == [{"id": made["id"], "name": "Юбилеи"}, None]
    assert admin.delete(f"{API}/concepts/{concept['id']}/").status_code == 409
    assert admin.delete(f"{API}/axes/{axis['id']}/").status_code == 204
    assert admin.delete(f"{API}/concepts/{concept['id']}/").status_code == 204


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"labels": {}}, "labels"),
        ({"labels": {"ru\x00": ["а"]}}, "labels"),
        ({"context": {"яма": "nan"}}, "context"),
        ({"context": {"\x00": 1}}, "context"),
        ({"context": {"яма": -1}}, "context"),
        ({"is_a": [10**30]}, "is_a"),
    ],
)
def test_bad_concepts_are_refused_by_field(office, body, field):
    reply = client_of(office.admin).post(f"{API}/concepts/", {"labels": {"ru": ["Яма"]}} | body)
    assert (reply.status_code, list(reply.json())) == (400, [field])


@pytest.mark.parametrize(("address", "status"), [("/ontology/upkeep/", 302), (f"{API}/import/", 200)])
def test_files_go_out_and_come_in(office, town, address, status):
    admin = client_of(office.admin)
    content = admin.get(f"{API}/export/owl.rdf", headers={"Accept": "application/rdf+xml"}).content
    town.roads.delete()
    assert admin.post(address, {"file": SimpleUploadedFile("a", content)}, format="multipart").status_code == status
    assert Concept.objects.get(name="Дороги").context == {"асфальт": 0.5}
    refused = admin.post(address, {"file": SimpleUploadedFile("a", content[:-20])}, format="multipart")
    assert "is not valid Turtle or RDF/XML" in refused.text


def test_the_concept_form_reads_what_people_type_and_what_it_shows(office):
    admin = client_of(office.admin)
    typed = {
        "name": "Дороги",
        "layer": "domain",
        "labels": "трасса\r\nen: Roads\r\n\r\nen: Highways",
        "context": "асфальт = 0,6\r\nяма\t2\r\nдорожный знак 0.25\r\nформа 2",
    }
    admin.post("/ontology/concepts/new/", typed, format="multipart")
    concept = Concept.objects.get()
    assert concept.labels == {"ru": ["Дороги", "трасса"], "en": ["Roads", "Highways"]}
    assert concept.context == {"асфальт": 0.6, "яма": 2, "дорожный знак": 0.25, "форма 2": 1}
    before = list(Concept.objects.values())
    assert admin.post(concept.get_absolute_url(), ConceptForm(None, concept).initial, format="multipart").url
    assert list(Concept.objects.values()) == before
    refused = admin.post(concept.get_absolute_url(), typed | {"context": "яма = много"}, format="multipart")
    assert list(refused.context["form"].errors) == ["context"]


def test_browsing_and_searching(office, town):
    def listed(query):
        return [one.name for one in client_of(office.admin).get(f"/ontology/?{query}").context["table"].page.rows]

    assert listed("") == ["Отопление", "Транспорт"]
    assert listed(f"under={town.transport.pk}") == listed("q=ТРАСС") == ["Дороги"]
    assert listed("q=transport") == ["Транспорт"]


def test_proposals_are_settled_in_the_page_and_over_rest(office):
    admin = client_of(office.admin)
    made = [Proposal.objects.create(source="kind", origin=name, name=name, documents=1).pk for name in "абвгд"]
    admin.post("/ontology/proposals/", {"chosen": made[:1], "decline": ""}, format="multipart")
    assert admin.post(f"{API}/proposals/decline/", {"ids": made[1:2]}).status_code == 204
    assert admin.post(f"{API}/proposals/accept/", {"ids": made[:3]}).json()["concepts"][0]["name"] == "в"
    admin.post("/ontology/proposals/", {"all": "kind", "with_classes": "on"}, format="multipart")
    assert {one.name for one in DocumentClass.objects.all()} == set("вгд")


def test_query_counts_do_not_grow_with_the_rows(office, town):
    admin = client_of(office.admin)
    Proposal.objects.create(source="term", origin="first", name="Яма", documents=1)
    addresses = [
        *(f"/ontology/{page}" for page in ("", "proposals/", "axes/", "choices/concepts/", "choices/classes/")),
        *(f"{API}/{kind}/" for kind in ("concepts", "axes", "classes", "proposals")),
        *(one.get_absolute_url() for one in (town.axis, town.heating, town.warmth)),
        f"/ontology/axes/{town.axis.pk}/unclassified/",
        f"/documents/{town.cold.pk}/concepts/",
        f"/api/v1/documents/{town.cold.pk}/concepts/",
    ]

    def count(address):
        with CaptureQueriesContext(connection) as queries:
            assert admin.get(address).status_code == 200
        return len(queries)

    before = {address: count(address) for address in addresses}
    for number in range(3):
        name = f"Ещё {number}"
        concept = save_concept(office.admin, {"labels": {"ru": [name, "батарея"]}, "is_a": [town.heating]})
        for axis in (town.axis, save_axis(office.admin, name)):
            save_class(office.admin, axis, name, {"high": [town.heating], "low": [concept]})
        Proposal.objects.create(source="term", origin=name, name=name, documents=1)
        register_document(office.clerk, {"summary": name})
    run_queued()
    assert {address: count(address) for address in addresses} == before


def test_the_editor_previews_and_drafts_and_the_card_explains(browse, office, town):
    page = browse(office.admin)
    axis = save_axis(office.admin, "Раздел")
    page.goto(f"/ontology/axes/{axis.pk}/new/")
    page.fill("[name=name]", "Котельные")
    choose(page, "high", "Дороги")
    page.wait_for_selector("#catch :text('На дорогах ямы')")
    choose(page, "examples", "батареи")
    page.click("[name=draft]")
    page.wait_for_selector("#catch :text('Холодные батареи')")
    page.click("#class-form button.primary")
    page.wait_for_selector(".notice.success")
    run_queued()
    page.goto(town.cold.get_absolute_url())
    assert "холодные батареи" in page.inner_text("#concepts")
    page.click("#concepts a:text('Котельные')")
    page.wait_for_url("**/*?class=*")
    page.wait_for_selector("main :text('Холодные батареи')")
    assert "На дорогах" not in page.inner_text("main")
