from importlib import import_module

import pytest
from django.apps import apps

from dms.db.transaction import change
from dms.desk.actions.cards import annul_card, close_card, correct_card, register_and_assign, remove_access
from dms.desk.actions.replies import prepare_reply
from dms.documents.actions.merges import merge_correspondents
from dms.documents.actions.registration import delete_draft, save_draft
from dms.documents.models import Document, Journal
from dms.documents.search.index import stale_documents
from dms.documents.visibility import known_correspondents, visible_to
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent, Role
from tests.conftest import add_person, client_of


def test_a_draft_does_not_reveal_a_correspondent_that_its_author_does_not_know(office):
    applicant = Correspondent.objects.create(name="Иванова А.П.", address="ул. Мира, 1")
    draft = {"journal": "Исходящие", "draft": True}
    for fields in (
        {"correspondent": applicant.pk},
        {"correspondent": applicant.name},
        {"co_applicants": [applicant.pk]},
    ):
        assert client_of(office.outsider).post("/api/v1/documents/", draft | fields).status_code in (400, 403)
    assert not Document.objects.exists()


def test_an_executors_reply_form_keeps_every_applicant(office):
    first, second = (Correspondent.objects.create(name=name) for name in ("Иванова А.П.", "Петров Б.В."))
    card = {"summary": "Жалоба", "journal": Journal.objects.get(type="appeals"), "correspondent": first}
    appeal = register_and_assign(office.clerk, card | {"co_applicants": [second]}, [office.executor.party])
    form = client_of(office.executor).get(f"/documents/{prepare_reply(office.executor, appeal).pk}/edit/")
    assert f'<option value="{second.pk}" selected>' in form.text


def test_the_index_follows_an_annulment_and_a_new_address(office):
    sender = Correspondent.objects.create(name="Иванова А.П.")
    annul_card(
        office.clerk, register_and_assign(office.clerk, {"summary": "Письмо", "correspondent": sender}), "Ошибка"
    )
    assert stale_documents() == []
    sender.address = "ул. Мира, 1"
    save_entry(office.clerk, sender)
    assert stale_documents() == []


@pytest.mark.parametrize(
    "url",
    [
        "/documents/{}/history/",
        "/documents/print/",
        "/documents/?q=тайна",
        "/api/v1/documents/?q=тайна",
        "/api/v1/changes/",
        "/api/v1/changes/?document={}",
    ],
)
def test_every_view_of_a_restricted_text_is_logged_and_not_cached(office, url):
    document = register_and_assign(office.clerk, {"summary": "Тайна", "access": "restricted"})
    assert "no-store" in client_of(office.clerk).get(url.format(document.pk))["Cache-Control"]
    assert list(document.viewings.values_list("login", flat=True)) == ["clerk"]


def test_a_login_called_operator_keeps_its_name_in_history(office):
    clerk = add_person("operator", Role.CLERK)
    clerk.party.name = "Иванова А.П."
    document = register_and_assign(clerk, {"summary": "Письмо"})
    assert "Иванова А.П." in client_of(clerk).get(f"/documents/{document.pk}/history/").text


@pytest.fixture
def appeal(office):
    applicant = Correspondent(name="Тайнова А.П.", address="ул. Мира, 1")
    card = {"summary": "Жалоба", "journal": Journal.objects.get(type="appeals"), "correspondent": applicant}
    return register_and_assign(office.clerk, card, [office.executor.party])


def test_restricting_an_appeal_restricts_its_replies_for_good(office, appeal):
    sent = register_and_assign(office.clerk, {}, draft=prepare_reply(office.executor, appeal, interim=True))
    draft = prepare_reply(office.executor, appeal)
    correct_card(office.clerk, appeal, {"access": "confidential"}, None)
    for user in (office.admin, add_person("second", Role.CLERK)):
        assert not visible_to(user).exists()
    assert set(visible_to(office.clerk)) == set(visible_to(office.executor)) == {appeal, sent, draft}
    for reply in (sent, draft):
        answer = client_of(office.clerk).patch(f"/api/v1/documents/{reply.pk}/", {"access": "ordinary"})
        assert list(answer.json()) == ["access"]
    assert stale_documents() == []


def test_a_letter_linked_later_as_a_reply_is_restricted_and_history_names_it_only_to_insiders(office, appeal):
    second = add_person("second", Role.CLERK)
    letter = register_and_assign(second, {"summary": "Ответ", "journal": Journal.objects.get(type="outgoing")})
    correct_card(office.clerk, appeal, {"access": "restricted"}, None)
    linked = client_of(office.clerk).post(
        f"/api/v1/documents/{letter.pk}/links/", {"type": "reply", "target": appeal.pk}
    )
    assert linked.json()["access"] == "restricted"

    history, feed = f"/documents/{letter.pk}/history/", f"/api/v1/changes/?document={letter.pk}"
    assert f"Reply to {appeal.number}" in client_of(office.clerk).get(history).text
    assert f'"other_document":{appeal.pk}' in client_of(office.clerk).get(feed).text
    assert "Reply to (a document that is not available to you)" in client_of(second).get(history).text
    assert "other_document" not in client_of(second).get(feed).text


def test_an_applicant_known_only_from_restricted_cards_is_hidden_everywhere(office, appeal):
    pk, second = appeal.correspondent_id, add_person("second", Role.CLERK)
    merge_correspondents(office.clerk, save_entry(office.clerk, Correspondent(name="Тайнова А.")), appeal.correspondent)
    places = [
        (user, url)
        for user in (office.admin, second)
        for url in ("/correspondents/", "/api/v1/directories/correspondents/", f"/correspondents/{pk}/")
    ]
    places += [(office.admin, url) for url in ("/admin/people/correspondent/", "/api/v1/changes/")]

    def showing():
        return [(user, url) for user, url in places if "Тайнова" in client_of(user).get(url).text]

    assert showing() == places
    correct_card(office.clerk, appeal, {"access": "confidential"}, None)
    assert showing() == []
    assert "Тайнова" in client_of(office.clerk).get("/correspondents/").text
    other = Correspondent.objects.create(name="Другая")
    assert (
        client_of(second).post(f"/api/v1/directories/correspondents/{other.pk}/merge/", {"into": pk}).status_code == 400
    )
    assert "Тайнова" not in client_of(second).post(f"/correspondents/{other.pk}/merge/", {"into": pk}, "multipart").text

    register_and_assign(office.clerk, {"summary": "Благодарность", "co_applicants": [appeal.correspondent]})
    assert showing() == places


def test_an_upgrade_restricts_the_replies_that_were_left_open(office, appeal):
    reply = prepare_reply(office.executor, appeal)
    Document.objects.filter(pk=appeal.pk).update(access="restricted")
    with change():
        import_module("dms.documents.migrations.0008_restrict_replies").restrict_replies(apps, None)
    assert visible_to(office.clerk).get(pk=reply.pk).access == "restricted"
    assert "Restricted, like the document" in client_of(office.clerk).get(f"/documents/{reply.pk}/history/").text


def test_whoever_a_custodian_shuts_out_loses_the_reply_that_they_began(office, appeal):
    correct_card(office.clerk, appeal, {"access": "confidential"}, None)
    prepare_reply(office.executor, appeal)
    close_card(office.clerk, appeal, "Отозвано")
    office.admin.is_custodian = True
    remove_access(office.admin, appeal, office.executor.party)
    assert not visible_to(office.executor).exists()


@pytest.mark.parametrize(("access", "is_known"), [("ordinary", True), ("confidential", False)])
def test_deleting_a_restricted_draft_does_not_reveal_its_applicant(office, access, is_known):
    applicant, listed = Correspondent(name="Тайнова А.П."), Correspondent.objects.create(name="Водоканал")
    card = {"correspondent": applicant, "co_applicants": [listed], "access": access}
    delete_draft(office.clerk, save_draft(office.clerk, card))
    assert set(known_correspondents(office.admin)) == ({applicant, listed} if is_known else {listed})


@pytest.mark.parametrize("upgraded", [False, True])
def test_correcting_a_restricted_card_does_not_reveal_its_former_applicant(office, appeal, upgraded):
    if upgraded:
        Document.objects.update(access="confidential")
        import_module("dms.documents.migrations.0014_withhold_correspondents").withhold_correspondents(apps, None)
    else:
        correct_card(office.clerk, appeal, {"access": "confidential"}, None)
    correct_card(office.clerk, appeal, {"correspondent": Correspondent(name="Тайнова Анна Петровна")}, None)
    assert not known_correspondents(office.admin).exists()
