from datetime import date

import pytest
import time_machine
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.desk.actions.reregistration import reregister_card
from dms.desk.appeal_cues import reads_like_an_appeal
from dms.desk.history import history_of
from dms.documents.models import CustomField, Document, Journal, Rubric
from dms.documents.search.index import stale_documents
from dms.documents.visibility import visible_to
from dms.files.actions.attachments import attach_file
from dms.people.models import Correspondent, Role
from tests.conftest import add_person, client_of

APPEALS = {"journal": "Обращения граждан"}


@pytest.fixture(autouse=True)
def _second_of_march():
    with time_machine.travel("2027-03-02T09:00Z"):
        yield


def test_everything_moves_to_the_new_card_and_the_clock_does_not_restart(office):
    CustomField.objects.create(name="Район")
    card = {"summary": "Ямы", "text": "Во дворе", "external_id": "x-1", "custom": {"Район": "Южный"}}
    card |= {"rubrics": [Rubric.objects.create(name="Дороги")], "correspondent": Correspondent(name="Иванова")}
    card |= {"co_applicants": [Correspondent.objects.create(name="Петров")], "addressees": [office.manager.party]}
    old = register_and_assign(office.clerk, card, [office.executor.party])
    attach_file(office.clerk, old, "скан.txt", ContentFile(b"scan"))
    reply = prepare_reply(office.executor, old)
    url = f"/api/v1/documents/{old.pk}/"
    with time_machine.travel("2027-03-05T09:00Z"):
        clerk = client_of(office.clerk)
        before = clerk.get(url).json()
        after = clerk.post(f"{url}reregister/", APPEALS).json()
        assert clerk.post(f"{url}reregister/", APPEALS).status_code == 409

    assert {name for name in before if before[name] != after[name]} == {"id", "number", "journal", "due_on", "links"}
    assert (after["number"], before["due_on"], after["due_on"]) == ("ОГ-1", "2027-04-02", "2027-04-01")
    assert [(link["type"], link["document"]) for link in after["links"]] == [
        ("reply", reply.pk),
        ("reregistered", old.pk),
    ]
    new = visible_to(office.executor).get(pk=after["id"])
    assert [(task.state, task.due_on) for task in new.tasks.all()] == [("open", date(2027, 4, 1))]
    assert [file.name for file in new.attachments.all()] == ["скан.txt"]
    old.refresh_from_db()
    assert (old.state, old.number, old.tasks.count()) == ("annulled", "01-12/1", 0)
    assert stale_documents() == []
    assert set(visible_to(office.executor)) == {new, reply}
    assert "File attached" in [line.label for line in history_of(office.executor, new)]

    correct_card(office.clerk, new, {"access": "restricted"}, None)
    assert not visible_to(office.admin).exists()


@pytest.mark.parametrize(("typed", "kept"), [(date(2027, 3, 10),) * 2, (date(2027, 6, 1), date(2027, 4, 1))])
def test_a_typed_deadline_stays_unless_the_law_allows_less(office, typed, kept):
    old = register_and_assign(office.clerk, {"summary": "Ямы", "due_on": typed})
    reregister_card(office.clerk, old, Journal.objects.get(type="appeals"))
    assert Document.objects.get(state="open").due_on == kept


def test_a_clerk_must_keep_both_journals(office):
    old, limited = register_and_assign(office.clerk, {"summary": "Ямы"}), add_person("limited", Role.CLERK)
    limited.keeps_every_journal = False
    limited.save()
    limited.journals.add(old.journal)
    assert client_of(limited).post(f"/api/v1/documents/{old.pk}/reregister/", APPEALS).status_code == 403
    assert Document.objects.get().state == "open"


def test_a_reply_never_leaves_the_outgoing_journals(office):
    draft = prepare_reply(office.clerk, register_and_assign(office.clerk, {"summary": "Запрос"}))
    moved = client_of(office.clerk).patch(f"/api/v1/documents/{draft.pk}/", {"journal": "Внутренние"})
    assert list(moved.json()) == ["journal"]
    assert "Внутренние" not in client_of(office.clerk).get(f"/documents/{draft.pk}/edit/").text
    with pytest.raises(ValidationError, match="stays in a journal of outgoing"):
        reregister_card(
            office.clerk, register_and_assign(office.clerk, {}, draft=draft), Journal.objects.get(type="internal")
        )


@pytest.mark.parametrize(
    ("text", "appeal"),
    [
        ("Я живу на улице Мира. Вторую неделю нет горячей воды.", True),
        ("Мы, жители дома 5, просим убрать свалку.", True),
        ("Прошу заделать яму у школы.", True),
        ("Прошу Вас представить отчёт за квартал.", False),
        ("Направляем обращение, поступившее от жителей села.\nДиректор Я. Ким", False),
        ("Совет п о с т а н о в л я е т", False),
        ("", False),
    ],
)
def test_a_citizens_letter_is_told_by_its_wording(text, appeal):
    assert reads_like_an_appeal(text) is appeal
