from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Kind, Rubric
from dms.history.models import Event, HistoryIsFinal
from dms.people.actions.directories import save_entry
from dms.people.models import Correspondent
from tests.conftest import client_of, same_queries_for_more


def test_names_differing_in_case_and_yo_are_one_name(office):
    save_entry(office.admin, Kind(name="Отчёт"))
    with pytest.raises(ValidationError, match="already exists"):
        save_entry(office.admin, Kind(name=" ОТЧЕТ"))
    with pytest.raises(PermissionDenied):
        save_entry(office.clerk, Kind(name="Справка"))


def test_the_admin_pages_refuse_a_loop_and_record_a_change(office):
    top = Rubric.objects.create(name="ЖКХ")
    child = Rubric.objects.create(name="Отопление", parent=top)
    admin, url = client_of(office.admin), f"/admin/documents/rubric/{top.pk}/change/"
    assert "placed under itself" in admin.post(url, {"name": "ЖКХ", "parent": child.pk}, format="multipart").text
    assert admin.post(url, {"name": "Коммунальное хозяйство"}, format="multipart").status_code == 302
    assert Event.objects.last().details["changes"] == {"name": ["ЖКХ", "Коммунальное хозяйство"]}


def test_the_admin_pages_add_a_login_without_recording_its_password(office):
    typed = {"username": "new", "role": "executor", "party": office.unit.pk}
    typed |= {"password1": "long-and-unusual", "password2": "long-and-unusual"}
    assert client_of(office.admin).post("/admin/people/user/add/", typed, format="multipart").status_code == 302
    assert office.unit.logins.get().check_password("long-and-unusual")
    assert Event.objects.last().details["changes"]["password"] == ["", ""]


def test_the_delete_page_does_not_name_a_restricted_card(office):
    kind = Kind.objects.create(name="Письмо")
    document = register_and_assign(office.clerk, {"summary": "Тайна", "kind": kind, "access": "restricted"})
    page = client_of(office.admin).post(f"/admin/documents/kind/{kind.pk}/delete/", {"post": "yes"}, format="multipart")
    assert "in use" in page.text
    assert document.number not in page.text


def test_a_national_classifier_entry_is_locked(office):
    entry = Rubric.objects.create(name="Уличное освещение", code="0003.0009.0099.0733")
    admin, url = client_of(office.admin), f"/api/v1/directories/rubrics/{entry.pk}/"
    assert admin.patch(url, {"name": "Фонари"}).status_code == 400
    assert admin.patch(url, {"responsible": "комитет жкх"}).json()["responsible"]["id"] == office.unit.pk
    local = admin.post("/api/v1/directories/rubrics/", {"name": "Фонари", "maps_to": entry.pk})
    assert local.json()["maps_to"]["name"] == "Уличное освещение"


def test_merging_moves_documents_and_keeps_the_old_spelling(office):
    extra = Correspondent.objects.create(name="Тепло ООО", address="ул. Мира, 1")
    survivor = Correspondent.objects.create(name="ООО «Котельная»")
    sent = register_and_assign(office.clerk, {"summary": "Письмо", "correspondent": extra})
    signed = register_and_assign(
        office.clerk, {"summary": "Письмо", "correspondent": survivor, "co_applicants": [extra]}
    )
    clerk = client_of(office.clerk)
    assert (
        clerk.post(f"/correspondents/{extra.pk}/merge/", {"into": survivor.pk}, format="multipart").status_code == 302
    )

    sent.refresh_from_db()
    assert (sent.correspondent, sent.correspondent.address) == (survivor, "ул. Мира, 1")
    assert not signed.co_applicants.exists()
    assert len(clerk.get("/api/v1/documents/?q=котельная").json()["results"]) == 2
    assert [one["id"] for one in clerk.get("/api/v1/directories/correspondents/").json()["results"]] == [survivor.pk]
    later = clerk.post("/api/v1/documents/", {"summary": "Ещё", "correspondent": "тепло ооо"}).json()
    assert later["correspondent"]["id"] == survivor.pk


def test_an_executor_knows_only_the_senders_of_their_own_documents(office):
    for name, executor in [("Свой", office.executor), ("Чужой", office.outsider)]:
        card = {"summary": "Письмо", "correspondent": Correspondent.objects.create(name=name)}
        register_and_assign(office.clerk, card, [executor.party])
    found = client_of(office.executor).get("/api/v1/directories/correspondents/").json()["results"]
    assert [one["name"] for one in found] == ["Свой"]


def test_paging_gives_every_entry_once(office):
    Correspondent.objects.bulk_create(Correspondent(name=f"Иванов~{index % 7}") for index in range(60))
    clerk, url, seen = client_of(office.clerk), "/api/v1/directories/correspondents/", []
    while url:
        page = clerk.get(url).json()
        seen, url = seen + [one["id"] for one in page["results"]], page["next"]
    assert sorted(seen) == sorted(Correspondent.objects.values_list("id", flat=True))
    assert clerk.get("/api/v1/directories/correspondents/?cursor=%00~x").json().keys() == {"cursor"}


def test_history_cannot_be_edited_or_deleted(office):
    register_and_assign(office.clerk, {"summary": "Письмо"})
    event = Event.objects.first()
    for attempt in (event.save, event.delete, Event.objects.all().delete, lambda: Event.objects.update(actor="X")):
        with pytest.raises(HistoryIsFinal):
            attempt()
    assert client_of(office.admin).get("/admin/history/event/").status_code == 404


@pytest.mark.parametrize("url", ["/correspondents/", "/api/v1/directories/correspondents/", "/api/v1/changes/"])
def test_lists_cost_the_same_queries_for_more_rows(office, url):
    def add():
        register_and_assign(
            office.clerk, {"summary": "Письмо", "correspondent": Correspondent.objects.create(name="Иванов")}
        )

    same_queries_for_more(client_of(office.clerk), url, add)


@pytest.mark.parametrize(
    ("typed", "meant", "exact"),
    [
        ("ким", ["Ким"], True),
        ("Абрамов А.В.", [], False),
        ("Петров", [], False),
        ("анна иванова", ["Иванова Анна Петровна"], False),
    ],
)
def test_typed_text_means_an_entry_only_by_its_whole_name_or_whole_words(office, typed, meant, exact):
    names = ["Ким", "Ким В.С.", "Абрамова А.В.", "Иванова Анна Петровна", *(f"Акимов {n}" for n in range(30))]
    Correspondent.objects.bulk_create(Correspondent(name=name) for name in names)
    found = client_of(office.clerk).get("/api/v1/directories/correspondents/", {"q": typed}).json()
    assert ([one["name"] for one in found["meant"]], found["exact"]) == (meant, exact)


def test_an_upgrade_folds_the_quotes_in_stored_keys_and_each_spelling_still_names_its_own_entry(office):
    angled, straight = (Correspondent.objects.create(name=name) for name in ("ООО «Тепло»", 'ООО "Тепло"'))
    Correspondent.objects.filter(pk=angled.pk).update(key="ооо «тепло»")
    import_module("dms.documents.migrations.0007_fold_quotes").fold_keys(apps, None)
    assert set(Correspondent.objects.values_list("key", flat=True)) == {'ооо "тепло"'}
    for entry in (angled, straight):
        card = client_of(office.clerk).post("/api/v1/documents/", {"summary": "Письмо", "correspondent": entry.name})
        assert card.json()["correspondent"]["id"] == entry.pk
