"""A program registers documents and follows what happens to them."""

import pytest
import time_machine
from rest_framework.test import APIClient

from dms.documents.models import CustomField, Document, Kind, Rubric
from dms.people.actions.tokens import issue_token, revoke_token
from dms.people.models import ApiToken, Correspondent
from tests.conftest import client_of, same_queries_for_more

DOCUMENTS = "/api/v1/documents/"


@pytest.fixture
def api(office):
    return APIClient(headers={"Authorization": f"Token {issue_token(office.clerk, office.clerk)}"})


def test_a_token_is_stored_as_a_hash_and_can_be_revoked(office):
    token = issue_token(office.clerk, office.clerk)
    api = APIClient(headers={"Authorization": f"Token {token}"})
    assert token not in repr(list(ApiToken.objects.values()))
    assert api.get(DOCUMENTS).status_code == 200
    revoke_token(office.clerk, ApiToken.objects.get())
    assert api.get(DOCUMENTS).status_code == 401


def test_a_retry_uses_no_number_and_another_body_is_a_conflict(api):
    key = {"Idempotency-Key": "letter-1"}
    first, retry = (api.post(DOCUMENTS, {"summary": "Письмо"}, headers=key) for _ in range(2))
    assert (first.status_code, retry.status_code, retry.json()["id"]) == (201, 201, first.json()["id"])
    assert api.post(DOCUMENTS, {"summary": "Другое"}, headers=key).status_code == 409
    assert api.post(DOCUMENTS, {"summary": "Другое"}).json()["number"] == "01-12/2"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("sender_date", "31.02.2027"),
        ("due_on", "2027-02-31"),
        ("due_on", "2001-01-01"),
        ("received_on", "2999-01-01"),
        ("registered_at", "9999-12-31T23:59:59Z"),
        ("summary", " "),
        ("summary", "a\x00b"),
        ("kind", "Небывалый"),
        ("rubrics", [10**30]),
        ("access", "secret"),
        ("acess", "restricted"),
        ("custom", {"Небывалое": "1"}),
        ("executors", ["Никто"]),
    ],
)
def test_bad_input_names_its_field_and_saves_nothing(api, field, value):
    answer = api.post(DOCUMENTS, {"summary": "Письмо", "correspondent": "Новый", field: value})
    assert (answer.status_code, list(answer.json())) == (400, [field])
    assert not Document.objects.exists()
    assert not Correspondent.objects.exists()


@time_machine.travel("2027-12-31T21:31Z")
def test_the_year_is_the_offices(api):
    api.post(DOCUMENTS, {"summary": "Старый год", "registered_at": "2027-12-31T20:30Z"})
    answer = api.post(DOCUMENTS, {"summary": "Новый год", "registered_at": "2027-12-31T21:30Z"}).json()
    assert (answer["number"], answer["registered_at"]) == ("01-12/1", "2028-01-01T00:30:00+03:00")


def test_a_whole_card_comes_back_as_sent(api, office):
    Kind.objects.create(name="Письмо")
    roads, lights = Rubric.objects.create(name="Дороги"), Rubric.objects.create(name="Освещение")
    CustomField.objects.create(name="Район")
    sent = {"summary": "О фонарях", "text": "Не горят", "kind": "письмо", "rubrics": [lights.pk, "Дороги"]}
    sent |= {
        "correspondent": "ООО «Тепло»",
        "sender_number": "б/н",
        "addressees": ["Manager"],
        "custom": {"район": "Южный"},
    }
    card = api.get(f"{DOCUMENTS}{api.post(DOCUMENTS, sent).json()['id']}/").json()
    assert [rubric["id"] for rubric in card["rubrics"]] == [lights.pk, roads.pk]
    assert (card["text"], card["sender_number"], card["custom"]) == ("Не горят", "", {"Район": "Южный"})
    assert (card["registrar"]["name"], card["addressees"][0]["name"]) == ("Clerk", "Manager")


def test_a_stale_correction_is_a_conflict(api):
    url = f"{DOCUMENTS}{api.post(DOCUMENTS, {'summary': 'Письмо', 'text': 'Текст'}).json()['id']}/"
    corrected = api.patch(url, {"summary": "Первая правка", "version": 1}).json()
    assert (corrected["version"], corrected["text"]) == (2, "Текст")
    assert api.patch(url, {"summary": "Вторая правка", "version": 1}).status_code == 409
    assert api.patch(url, {"journal": "Исходящие"}).json().keys() == {"journal"}
    assert api.delete(url).status_code == 409
    assert api.get(url).json()["summary"] == "Первая правка"


def test_a_draft_gets_its_number_on_registration(api):
    kept, dropped = (api.post(DOCUMENTS, {"summary": "Черновик", "draft": True}).json() for _ in range(2))
    assert (kept["number"], kept["state"]) == ("", "draft")
    assert api.delete(f"{DOCUMENTS}{dropped['id']}/").status_code == 204
    assert api.post(f"{DOCUMENTS}{kept['id']}/register/", {"executors": ["Executor"]}).json()["number"] == "01-12/1"
    assert api.post(f"{DOCUMENTS}{kept['id']}/register/").status_code == 409


def test_polling_from_a_cursor_misses_no_change(api, office):
    seen, cursor, made = [], 0, []
    for _round in range(3):
        made += [api.post(DOCUMENTS, {"summary": "Письмо"}).json()["id"] for _ in range(3)]
        more = True
        while more:
            page = api.get(f"/api/v1/changes/?limit=2&cursor={cursor}").json()
            seen, cursor, more = seen + page["results"], page["cursor"], page["next"]
    assert [event["document"] for event in seen if event["action"] == "document.registered"] == made
    assert client_of(office.outsider).get("/api/v1/changes/").json()["results"] == []


@pytest.mark.parametrize("url", [DOCUMENTS + "{}/", "/documents/{}/", "/documents/{}/history/"])
def test_a_card_costs_the_same_queries_with_more_on_it(office, url):
    clerk, rubrics = client_of(office.clerk), []
    pk = clerk.post(DOCUMENTS, {"summary": "Письмо", "executors": ["Executor"]}).json()["id"]

    def add():
        rubrics.append(Rubric.objects.create(name=f"Рубрика {len(rubrics)}").pk)
        clerk.patch(f"{DOCUMENTS}{pk}/", {"rubrics": rubrics})
        other = clerk.post(DOCUMENTS, {"summary": "Копия"}).json()["id"]
        clerk.post(f"{DOCUMENTS}{other}/links/", {"type": "duplicate", "target": pk})

    same_queries_for_more(clerk, url.format(pk), add)


@pytest.mark.parametrize(
    "dates",
    [
        {"registered_at": "0001-01-01T00:00:00"},
        {"registered_at": "0001-01-01T00:00:00+14:00"},
        {"registered_at": "9999-12-31T23:59:59-12:00"},
        {"sender_date": "0026-03-01"},
        {"received_on": "0026-03-01"},
        {"due_on": "9999-12-31"},
        {"sender_date": "2026-03-05", "registered_at": "2026-03-01T10:00:00"},
        {"received_on": "2026-03-01", "sender_date": "2026-03-05"},
    ],
)
def test_an_impossible_date_is_refused_by_name(api, dates):
    answer = api.post("/api/v1/documents/", {"summary": "Письмо"} | dates)
    assert answer.status_code == 400
    assert next(iter(dates)) in answer.json()


@pytest.mark.parametrize("depth", [40, 900, 100_000])
def test_deeply_nested_json_is_refused(api, depth):
    body = '{"custom": ' + "[" * depth + "]" * depth + "}"
    answer = api.post("/api/v1/documents/", body, content_type="application/json")
    assert (answer.status_code, answer.json()) == (400, {"detail": "The JSON is nested more than 32 deep."})


def test_a_draft_goes_to_the_executors_chosen_on_it(api, office):
    draft = api.post("/api/v1/documents/", {"summary": "Письмо", "draft": True, "executors": ["Outsider", "Executor"]})
    url = f"/api/v1/documents/{draft.json()['id']}/"
    kept = api.patch(url, {"summary": "Запрос"}).json()["draft_executors"]
    assert [one["name"] for one in kept] == ["Outsider", "Executor"]
    assert client_of(office.outsider).get(url).status_code == 404
    assert api.post(f"{url}register/").json()["draft_executors"] == []
    assert list(Document.objects.get().tasks.values_list("appointed__name", "role")) == [
        ("Outsider", "lead"),
        ("Executor", "co"),
    ]


def test_quotes_make_no_second_correspondent_and_a_program_may_ask_for_the_duplicate_check(api):
    letter = {"summary": "Письмо", "sender_number": "7"}
    first = api.post("/api/v1/documents/", letter | {"correspondent": "ООО «Тепло»"}).json()
    again = letter | {"correspondent": 'ООО "Тепло"'}
    assert api.post("/api/v1/documents/", again | {"seen_duplicates": []}).status_code == 409
    second = api.post("/api/v1/documents/", again | {"seen_duplicates": [first["id"]]}).json()
    assert (second["number"], second["correspondent"]) == ("01-12/2", first["correspondent"])
