import pytest

from dms.desk.actions.cards import annul_card, register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.models import Document, Journal
from dms.documents.search.index import stale_documents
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
    "url", ["/documents/{}/history/", "/documents/print/", "/documents/?q=тайна", "/api/v1/documents/?q=тайна"]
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
