import pytest

from dms.documents.actions.registration import register_document
from dms.documents.models import Counter, Journal
from dms.history.models import Event

ROWS = "Рег. №;Дата\nВх-146;03.01.2027\nвх-147а;03.01.2027\nВх-900;03.01.2026\n"


@pytest.fixture
def save_journal(office, client, time_machine):
    time_machine.move_to("2027-03-01")
    client.force_login(office.admin)
    journal = Journal.objects.get(type="incoming")
    form = {"name": journal.name, "type": journal.type, "pattern": "Вх-{n}"}
    return lambda **more: client.post(f"/admin/documents/journal/{journal.pk}/change/", form | more, follow=True)


@pytest.mark.parametrize("pattern_first", [True, False])
def test_numbers_go_on_whenever_the_pattern_is_set(office, bring, save_journal, pattern_first):
    steps = [save_journal, lambda: bring(ROWS)]
    for step in steps if pattern_first else reversed(steps):
        step()
    assert "Вх-148" in save_journal().content.decode()
    assert register_document(office.clerk, {"summary": "Next"}).number == "Вх-148"


def test_an_admin_raises_the_counter_and_cannot_lower_it(office, save_journal):
    save_journal(next_count=200)
    assert Event.objects.last().details["note"] == "Входящие: Вх-200"
    assert "cannot be below 200" in save_journal(next_count=199).content.decode()
    assert register_document(office.clerk, {"summary": "Next"}).number == "Вх-200"


def test_the_list_of_journals_shows_each_next_number(client, bring, save_journal):
    bring(ROWS)
    save_journal()
    page = client.get("/admin/documents/journal/").text
    assert all(number in page for number in ("Вх-148", "01-14/1", "ОГ-1"))
    Counter.objects.update(last=145)
    assert "Вх-147" in client.get("/admin/documents/journal/").text


def test_numbers_with_leading_zeros_go_on_with_them(office, bring, save_journal):
    bring("Рег. №;Дата\nВх-0008;03.01.2027\n")
    save_journal(pattern="Вх-{nnnn}")
    assert register_document(office.clerk, {"summary": "Next"}).number == "Вх-0009"
    save_journal(pattern="Вх-{nnnn}", next_count=12345)
    assert register_document(office.clerk, {"summary": "Next"}).number == "Вх-12345"
    assert "once for the counter" in save_journal(pattern="{n}/{nnnn}").text
