import pytest

from dms.documents.actions.corrections import correct_document
from dms.documents.actions.registration import register_document
from dms.documents.models import Rubric
from dms.jobs.runner import run_now
from dms.text.words import lemma
from rubrics.models import Reading, ReviewRules
from rubrics.schedule import reading_is_due
from rubrics.thesaurus import jobs
from tests.conftest import client_of, same_queries_for_more
from tests.rubrics.letters import letters, reviewed, steady


@pytest.fixture
def admin(office):
    reviewed(letters("light", "Свет", 15) + letters("roads", "Дороги", 15) + letters("water", "Вода", 15))
    return client_of(office.admin)


def read():
    while reading_is_due():
        run_now("rubrics.read")


def letter(office, summary, *rubrics, **card):
    filed = list(Rubric.objects.filter(name__in=rubrics))
    return register_document(office.clerk, {"summary": summary, "rubrics": filed, **card})


def membership(client, document):
    read()
    return client.get(f"/api/v1/documents/{document.pk}/membership/").json()


def nearest(client, document):
    return {near["rubric"]["name"]: near["degree"] for near in membership(client, document)["rubrics"]}


def test_new_and_changed_documents_get_their_nearest_rubrics(office, admin):
    document = letter(office, "На столбе погас фонарь, замените лампу.")
    assert admin.get(f"/api/v1/documents/{document.pk}/membership/").json()["state"] == "waiting"
    found = membership(admin, document)
    best = found["rubrics"][0]
    assert (found["state"], best["rubric"]["name"], len(best["mu"])) == ("parsed", "Свет", 5)
    assert best["degree"] > 0.7 > best["rho1"] == pytest.approx(1 - best["rho0"])
    assert "Свет" in admin.get(f"/documents/{document.pk}/membership/").content.decode()

    correct_document(office.clerk, document, {"summary": "На дороге яма, положите асфальт."}, None)
    assert next(iter(nearest(admin, document))) == "Дороги"
    for prefix in ("", "/api/v1"):
        assert client_of(office.outsider).get(f"{prefix}/documents/{document.pk}/membership/").status_code == 404


def test_a_slice_stops_when_its_time_is_up_having_parsed_the_newest(office, monkeypatch):
    reviewed(steady())
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    run_now("rubrics.read")
    assert list(Reading.objects.order_by("pk").values_list("parsed", flat=True)) == [False] * 130 + [True] * 50
    assert reading_is_due()


def test_the_queue_lists_what_fits_nowhere_or_looks_misfiled(office, admin):
    misfiled, stray = letter(office, "Фонарь, лампа, столб.", "Вода"), letter(office, "Пропал попугай.")
    letter(office, "Пропал павлин.", access="restricted")
    read()

    def queue():
        return {row["id"]: row["verdict"] for row in admin.get("/api/v1/rubrics/misfits/").json()["results"]}

    assert queue() == {misfiled.pk: "misfiled", stray.pk: "nowhere"}
    assert "попугай" in admin.get("/rubrics/misfits/?verdict=nowhere").content.decode()
    assert client_of(office.executor).get("/rubrics/misfits/").status_code == 403
    assert admin.post(f"/documents/{stray.pk}/membership/confirm/").status_code == 200
    correct_document(office.clerk, misfiled, {"rubrics": [Rubric.objects.get(name="Свет")]}, None)
    reviewed()
    read()
    assert queue() == {}


def test_words_are_pinned_banned_and_released_and_outlive_a_review(office, admin):
    parrot, lamp = letter(office, "Попугай"), letter(office, "Фонарь")
    words = f"/api/v1/rubrics/{Rubric.objects.get(name='Свет').pk}/words"
    assert (nearest(admin, parrot), list(nearest(admin, lamp))) == ({}, ["Свет"])
    admin.put(f"{words}/Попугаи/", {"weight": 0.9}, format="json")
    page = admin.put(f"{words}/фонарь/", {"weight": 0}, format="json").json()
    assert [(word["term"], word["origin"]) for word in page["words"] if word["origin"] != "learned"] == [
        ("попугай", "pinned"),
        ("фонарь", "banned"),
    ]
    reviewed()
    assert (list(nearest(admin, parrot)), nearest(admin, lamp)) == (["Свет"], {})
    assert admin.delete(f"{words}/фонарь/").status_code == 204
    assert list(nearest(admin, lamp)) == ["Свет"]

    assert "word" in admin.put(f"{words}/два слова вместе попугай/", {"weight": 1}, format="json").json()
    assert client_of(office.clerk).put(f"{words}/лампа/", {"weight": 1}, format="json").status_code == 403


@pytest.mark.parametrize(("one", "other"), [("ямы", "яме"), ("белки", "белка")])
def test_a_typed_word_counts_in_the_forms_that_are_read_as_another_lemma(office, admin, one, other):
    assert lemma(one) != lemma(other)
    documents = [letter(office, word) for word in (one, other)]
    admin.put(f"/api/v1/rubrics/{Rubric.objects.get(name='Свет').pk}/words/{one}/", {"weight": 0.9}, format="json")
    admin.post("/api/v1/rubrics/", {"name": "Новая", "keywords": other}, format="json")
    for document in documents:
        assert {"Свет", "Новая"} <= nearest(admin, document).keys()


def test_a_rubric_starts_from_key_words_alone(office, admin):
    document = letter(office, "Самокаты из проката стоят на улице.")
    assert "keywords" in admin.post("/api/v1/rubrics/", {"name": "Самокаты", "keywords": "и"}, format="json").json()
    made = admin.post("/rubrics/new/", {"name": "Самокаты", "keywords": "самокаты, прокат"}, format="multipart")
    assert made.status_code == 302
    assert nearest(admin, document)["Самокаты"] > ReviewRules.current().alpha


@pytest.mark.parametrize("url", ["/rubrics/misfits/", "/api/v1/rubrics/misfits/", "/rubrics/"])
def test_lists_take_a_fixed_number_of_queries(office, admin, url):
    def add():
        rubric = Rubric.objects.create(name=f"Рубрика {Rubric.objects.count()}", responsible=office.unit)
        letter(office, "Фонарь, лампа, столб.", rubric.name)
        read()

    same_queries_for_more(admin, url, add)
