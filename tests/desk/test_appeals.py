"""Citizens' appeals, from registration to the dispatched reply."""

import pytest
import time_machine

from dms.documents.models import Document, Rubric
from dms.people.models import Correspondent
from dms.resolutions.models import Task
from tests.conftest import client_of

DOCUMENTS = "/api/v1/documents/"


@pytest.fixture(autouse=True)
def _second_of_march():
    with time_machine.travel("2027-03-02T09:00Z"):
        yield


@pytest.fixture
def clerk(office):
    Rubric.objects.bulk_create([Rubric(name="Дороги"), Rubric(name="Освещение")])
    return client_of(office.clerk)


def citizen(address):
    return Correspondent.objects.create(name="Иванова А.П.", address=address, is_citizen=True).pk


def appeal(clerk, **fields):
    card = {"journal": "Обращения граждан", "summary": "Ямы и темнота", "rubrics": ["Дороги", "Освещение"]}
    answer = clerk.post(DOCUMENTS, card | {"executors": ["Executor"]} | fields)
    assert answer.status_code == 201, answer.json()
    return answer.json()


def act(client, document, action, **body):
    answer = client.post(f"{DOCUMENTS}{document['id']}/{action}/", body)
    assert answer.status_code in (200, 201), answer.json()
    return answer.json()


def state_of(document):
    return Document.objects.get(pk=document["id"]).state


def answered(clerk, author, document, **options):
    return act(clerk, act(clerk, act(author, document, "reply", **options), "register"), "dispatch", method="Почта")


def test_an_appeal_is_due_in_thirty_days_with_the_calculation_shown(clerk):
    registered = appeal(clerk)
    assert (registered["number"], registered["due_on"], len(registered["rubrics"])) == ("ОГ-1", "2027-04-01", 2)
    page = clerk.get(f"/documents/{registered['id']}/").text
    assert "01.04.2027" in page
    assert "30 calendar days" in page


def test_the_same_person_is_recognised_and_a_namesake_is_not(clerk, office):
    person = citizen("ул. Мира, 1")
    first = appeal(clerk, correspondent=person)
    reply = answered(clerk, client_of(office.executor), first)
    again, namesake = appeal(clerk, correspondent=person), appeal(clerk, correspondent=citizen("ул. Садовая, 2"))
    assert (again["other_appeals"], namesake["other_appeals"]) == ([first["id"]], [])
    for page in (
        clerk.get(f"/documents/{again['id']}/"),
        clerk.post("/documents/sender-hints/", {"correspondent": person}, format="multipart"),
    ):
        assert f'href="/documents/{first["id"]}/"' in page.text
        assert f'href="/documents/{reply["id"]}/"' in page.text
    ambiguous = clerk.post(DOCUMENTS, {"summary": "Письмо", "correspondent": "Иванова А.П."})
    assert ambiguous.json().keys() == {"correspondent"}


def test_anonymous_and_collective_appeals(clerk):
    assert "not named" in clerk.get(f"/documents/{appeal(clerk)['id']}/").text
    first, second = citizen("ул. Мира, 1"), citizen("ул. Мира, 2")
    collective = appeal(clerk, correspondent=first, co_applicants=[second])
    assert appeal(clerk, correspondent=second)["other_appeals"] == [collective["id"]]


def test_only_the_dispatched_final_reply_closes_an_appeal(clerk, office):
    person, executor = citizen("ул. Мира, 1"), client_of(office.executor)
    registered = appeal(clerk, correspondent=person)
    answered(clerk, executor, registered, interim=True)
    assert state_of(registered) == "open"

    draft = act(executor, registered, "reply")
    assert draft["correspondent"]["id"] == person
    assert draft["summary"].startswith("In reply to No. ОГ-1 of 02.03.2027")
    assert executor.post(f"{DOCUMENTS}{draft['id']}/register/").status_code == 403
    letter = act(clerk, draft, "register")
    assert state_of(registered) == "open"
    act(clerk, letter, "dispatch")
    assert state_of(registered) == "completed"
    assert not Task.objects.filter(state__in=Task.UNFINISHED).exists()

    act(clerk, letter, "annul", reason="Отправлено не тому")
    assert state_of(registered) == "open"


def test_the_reply_to_a_restricted_appeal_is_restricted_and_reaches_its_clerk(clerk, office):
    registered = appeal(clerk, access="restricted")
    letter = answered(clerk, client_of(office.executor), registered)
    assert (letter["access"], state_of(registered)) == ("restricted", "completed")


def test_a_link_to_a_hidden_card_does_not_show(clerk, office):
    hidden, seen = appeal(clerk, access="restricted", executors=[]), appeal(clerk)
    assert act(clerk, seen, "links", type="repeat", target=hidden["id"])["links"][0]["number"] == "ОГ-1"
    executor = client_of(office.executor)
    assert executor.get(f"{DOCUMENTS}{seen['id']}/").json()["links"] == []
    for url in (f"/documents/{seen['id']}/", f"/documents/{seen['id']}/history/", "/api/v1/changes/"):
        assert "ОГ-1" not in executor.get(url).text


def test_each_rubric_has_its_own_result_which_survives_a_correction(clerk):
    registered = appeal(clerk)
    act(clerk, registered, "results", results=[{"rubric": "Дороги", "result": "acted_on"}])
    corrected = clerk.patch(f"{DOCUMENTS}{registered['id']}/", {"rubrics": ["Освещение", "Дороги"]}).json()
    assert [(one["rubric"]["name"], one["result"]) for one in corrected["results"]] == [
        ("Освещение", ""),
        ("Дороги", "acted_on"),
    ]


def test_closing_without_a_reply_needs_a_reason_and_can_be_undone(clerk):
    registered = appeal(clerk)
    assert clerk.post(f"{DOCUMENTS}{registered['id']}/close/").json().keys() == {"reason"}
    assert act(clerk, registered, "close", reason="Нет обратного адреса")["state"] == "completed"
    assert act(clerk, registered, "reopen", reason="Адрес нашёлся")["state"] == "open"


def test_annulment_cancels_the_work_and_keeps_the_card(clerk):
    registered = appeal(clerk)
    url = f"/documents/{registered['id']}/"
    assert "Give the reason." in clerk.post(f"{url}annul/", {"reason": " "}, format="multipart").text
    assert (
        "Ошибка ввода" in clerk.post(f"{url}annul/", {"reason": "Ошибка ввода"}, format="multipart", follow=True).text
    )
    assert set(Task.objects.values_list("state", flat=True)) == {"cancelled"}
    assert clerk.patch(f"{DOCUMENTS}{registered['id']}/", {"summary": "Другое"}).status_code == 409


def test_a_complaint_cannot_turn_out_to_be_about_its_own_executor(clerk):
    url = f"{DOCUMENTS}{appeal(clerk)['id']}/"
    assert clerk.patch(url, {"subject": "Executor"}).json().keys() == {"subject"}
    assert clerk.patch(url, {"subject": "Colleague"}).json()["subject"]["name"] == "Colleague"
