from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.utils import timezone

from dms.db.transaction import Conflict, change
from dms.desk.actions.cards import annul_card, correct_card
from dms.files.actions.attachments import attach_file
from dms.jobs.runner import run_queued
from dms.jobs.signals import office_restored
from dms.notices.models import Notice
from dms.outgoing.actions import emailing
from dms.outgoing.actions.dispatch import dispatch, dispatch_to_all, stop_emails
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import Sending, to_dispatch
from tests.conftest import client_of
from tests.outgoing.post_room import appeal_with_reply, citizen, hang_up, mailbox, registered, state_of  # noqa: F401

pytestmark = pytest.mark.usefixtures("mailbox")


@pytest.fixture
def server(request):
    return request.getfixturevalue("mailbox")


@pytest.fixture
def queued(office, server):
    appeal, letter = appeal_with_reply(office, citizen(), delivery="email", sender_email="home@example.org")
    dispatch_to_all(office.clerk, letter)
    return appeal, letter


@pytest.fixture
def hours_pass(time_machine):
    def work():
        for _ in range(8):
            time_machine.move_to(timezone.now() + timedelta(hours=4))
            emailing.send_emails()

    return work


def outcome():
    return Dispatch.objects.values_list("state", "problem").get()


def test_a_letter_is_dispatched_only_when_the_server_has_taken_it(office, server, queued, hours_pass):
    appeal, letter = queued
    assert (state_of(appeal), list(to_dispatch(office.clerk))) == ("open", [letter])
    run_queued()
    hours_pass()
    [message] = server.messages
    assert (message["To"], letter.number in message["Subject"]) == ("home@example.org", True)
    [sent], kept = message.iter_attachments(), letter.dispatches.get().letter_file
    assert (sent.get_filename(), len(sent.get_content())) == (kept.name, kept.content.size)
    assert (state_of(appeal), list(to_dispatch(office.clerk))) == ("completed", [])


def test_each_recipient_gets_a_message_of_their_own_with_the_very_same_files(office, server):
    recipients = [citizen(), citizen("Ким В.С.", email="kim@почта.example")]
    letter = registered(office, correspondent=recipients[0], summary="Тема\nBcc: spy@example.org")
    attach_file(office.clerk, letter, "акт.txt", ContentFile(data := "Акт\n.\n".encode("cp1251")))
    dispatch(office.clerk, letter, recipients=[Sending(one, "email") for one in recipients])
    emailing.send_emails()
    first, second = (
        {one.get_filename(): one.get_content() for one in each.iter_attachments()} for each in server.messages
    )
    assert (first, len(first), first["акт.txt"]) == (second, 2, data)
    assert not any(one["Bcc"] for one in server.messages)


@pytest.mark.parametrize("fault", [hang_up, lambda server: "451 Try later"])
def test_a_failure_before_the_message_is_handed_over_is_retried(server, queued, hours_pass, fault):
    server.at_recipient = fault
    emailing.send_emails()
    assert outcome()[0] == "queued"
    server.at_recipient = None
    hours_pass()
    assert (outcome(), len(server.messages)) == (("sent", ""), 1)


@pytest.mark.parametrize(("answer", "attempts"), [("550 No such user", 1), ("452 Disk full", 6)])
def test_a_refusal_is_shown_and_the_letter_can_then_go_by_post(office, server, queued, hours_pass, answer, attempts):
    (appeal, letter), server.at_data = queued, lambda server: answer
    hours_pass()
    assert (outcome(), Dispatch.objects.get().attempts, state_of(appeal)) == (("failed", "refused"), attempts, "open")
    assert Notice.objects.filter(user=office.clerk, action="dispatch.failed").count() == 1
    for address in ("/dispatch/", letter.get_absolute_url()):
        assert answer in client_of(office.clerk).get(address).text
    dispatch_to_all(office.clerk, letter, "post")
    assert state_of(appeal) == "completed"


def test_after_a_dropped_connection_only_a_person_sends_again(office, server, queued, hours_pass):
    (appeal, letter), server.at_data = queued, hang_up
    hours_pass()
    assert (outcome(), len(server.messages), state_of(appeal)) == (("unknown", "interrupted"), 1, "open")
    with pytest.raises(Conflict, match="may have gone"):
        dispatch_to_all(office.clerk, letter)
    with pytest.raises(Conflict, match="may have gone"):
        dispatch(office.clerk, letter, recipients=[Sending(letter.correspondent, "email")])
    server.at_data = None
    dispatch(office.clerk, letter, recipients=[Sending(letter.correspondent, "email", again=True)])
    hours_pass()
    assert (len(server.messages), state_of(appeal)) == (2, "completed")


@pytest.mark.parametrize(("step", "after"), [("_claim", ("sent", "")), ("_note_success", ("unknown", "interrupted"))])
def test_a_killed_worker_sends_no_second_copy(server, queued, hours_pass, monkeypatch, step, after):
    def die(*arguments):
        raise SystemExit

    with monkeypatch.context() as patched, pytest.raises(SystemExit):
        patched.setattr(emailing, step, die)
        emailing.send_emails()
    hours_pass()
    assert (outcome(), len(server.messages)) == (after, 1)


@pytest.mark.parametrize("problem", ["restricted", "annulled", "stopped", "restored"])
def test_what_happens_to_a_queued_letter_keeps_it_in(office, server, queued, hours_pass, problem):
    appeal, letter = queued
    with change():
        {
            "restricted": lambda: correct_card(office.clerk, appeal, {"access": "restricted"}, None),
            "annulled": lambda: annul_card(office.clerk, letter, "Ошибка"),
            "stopped": lambda: stop_emails(office.clerk, letter),
            "restored": lambda: office_restored.send(None),
        }[problem]()
    hours_pass()
    assert (outcome()[1], server.messages, state_of(appeal)) == (problem, [], "open")


def test_a_letter_restricted_while_its_message_is_being_made_does_not_go(office, server, queued, monkeypatch):
    def restrict_meanwhile(*arguments):
        correct_card(office.clerk, queued[1], {"access": "confidential"}, None)
        return b"Subject: x\r\n\r\n"

    monkeypatch.setattr(emailing, "_message", restrict_meanwhile)
    emailing.send_emails()
    assert (outcome(), server.messages) == (("failed", "restricted"), [])


def test_a_restricted_letter_is_not_queued(office):
    letter = registered(office, correspondent=citizen(), access="restricted")
    with pytest.raises(ValidationError, match="never e-mailed"):
        dispatch_to_all(office.clerk, letter, "email")


def test_a_letter_is_frozen_while_it_is_on_its_way(office, queued):
    letter = queued[1]
    with pytest.raises(ValidationError, match="dispatched"):
        correct_card(office.clerk, letter, {"text": "Другое"}, None)
    with pytest.raises(Conflict, match="being e-mailed"):
        dispatch(office.clerk, letter, "Почта")
    stop_emails(office.clerk, letter)
    correct_card(office.clerk, letter, {"text": "Другое"}, None)


def test_the_released_call_never_sends_anything(office, server):
    letter = registered(office, correspondent=citizen())
    answer = client_of(office.clerk).post(
        f"/api/v1/documents/{letter.pk}/dispatch/", {"method": "email"}, format="json"
    )
    emailing.send_emails()
    assert (answer.data["state"], answer.data["dispatch_method"], server.messages) == ("completed", "email", [])
