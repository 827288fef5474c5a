import pytest
from django.utils import timezone

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Document, Kind
from dms.jobs.runner import run_queued
from dms.people.models import Correspondent, Party
from dms.people.selectors import office_details
from dms.resolutions.workdays import Calendar
from dms.site.demo.drawing import can_draw
from dms.site.demo.mail import invented_rows
from dms.site.demo.papers import attach_letters
from dms.site.demo.queue import fill_queue
from dms.site.demo.town import LOGINS, found_town, set_logins, town
from tests.conftest import client_of


@pytest.fixture
def logins(db):
    found_town()
    return set_logins("pw")


def test_mail_is_registered_due_and_finished_on_working_days_under_the_heads_words(db):
    calendar = Calendar()
    for card in (row.values for row in invented_rows()):
        moments = filter(None, [card["registered_at"], card["completed_at"]])
        assert all(map(calendar.is_working, [card["due_on"], *map(timezone.localdate, moments)]))
        assert all(task["author"] and task["text"] for task in card["task_tree"]["tasks"])


def test_the_offices_details_pass_its_own_form(logins):
    office_details().full_clean()


def test_the_deputy_has_the_heads_queue_and_the_executor_a_report_back(logins):
    for form in town()["forms"]:
        Kind.objects.get_or_create(name=form["kind"])
    fill_queue(logins)
    assert client_of(logins["deputy"]).get("/queue/").context["count"] == 6
    assert "Back for rework" in client_of(logins["executor"]).get("/tasks/").text
    assert all(Calendar().is_working(timezone.localdate(one.registered_at)) for one in Document.objects.all())


def test_a_demo_that_lacks_an_employee_starts_without_their_login(db):
    found_town()
    Party.objects.filter(position="заместитель главы администрации").delete()
    assert set(LOGINS) - set(set_logins("pw")) == {"deputy"}


def test_a_cards_letter_says_what_the_card_does(office):
    if not can_draw():
        pytest.skip("No font with Cyrillic is installed")
    card = {"summary": "О мосте", "text": "Мост на ул. Мира шатается. Почините.", "sender_number": "7-12/44"}
    document = register_and_assign(office.clerk, card | {"correspondent": Correspondent(name="Городская дума")})
    attach_letters()
    run_queued()
    text = " ".join(document.attachments.get().content.text().split())
    for words in ("ГОРОДСКАЯ ДУМА", "7-12/44", "Мост на ул. Мира шатается."):
        assert words in text
