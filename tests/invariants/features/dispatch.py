"""Dispatch to each recipient, with a mail server that fails at random."""

from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import patch

from dms.documents.models import Document
from dms.outgoing.actions import emailing
from dms.outgoing.actions.dispatch import dispatch, stop_emails
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import Sending, unserved_recipients
from dms.people.models import Correspondent
from tests.invariants.simulation import invariant, step
from tests.invariants.snapshot import watch

watch(Dispatch)


def work_the_mail(_nobody, server):
    with (
        patch.object(emailing, "_connection", lambda: nullcontext(server)),
        patch.object(emailing, "_render", lambda copy: None),
        patch.object(emailing, "_message", lambda copy, rendered: copy),
    ):
        emailing.send_emails()


@step(3)
def send_to_each_recipient(office):
    letter = office.pick(office.now.documents("outgoing", state="open", dispatched_at=None))
    recipients = dict.fromkeys([*unserved_recipients(letter), *office.some(office.now.all(Correspondent), 0, 1)])
    sendings = [Sending(one, office.pick(["email", "email", "post"]), "to@example.org") for one in recipients]
    with patch("dms.outgoing.actions.dispatch.email_obstacle", lambda _: ""):
        office.do(office.someone(office.now.clerks(letter), letter), dispatch, letter, recipients=sendings)


@step(3)
def work_the_mail_queue(office):
    office.pick(emailing.due_emails())
    taken = office.memory.setdefault("e-mailed", [])

    def take(copy):
        assert Document.objects.get(pk=copy.document_id).access == "ordinary", "A restricted letter was e-mailed"
        if office.chance(0.2):
            return office.pick([451, 550]), b"No"
        taken.append((copy.document_id, copy.correspondent_id))
        if office.chance(0.2):
            raise ConnectionResetError
        return 250, b"OK"

    office.do(
        None,
        work_the_mail,
        SimpleNamespace(
            ehlo_or_helo_if_needed=lambda: None, mail=lambda _: (250, b""), rcpt=lambda _: (250, b""), data=take
        ),
    )


@step(0.5)
def stop_an_email(office):
    letter = office.now[Document][office.pick(office.now.all(Dispatch, state="queued")).document_id]
    office.do(office.someone(office.now.clerks(letter), letter), stop_emails, letter)


@invariant
def nobody_is_emailed_twice_unasked(office):
    taken = office.memory.get("e-mailed", [])
    assert len(taken) == len(set(taken))


@invariant
def a_letter_is_dispatched_only_when_every_copy_has_gone(office):
    if office.did(dispatch, work_the_mail, stop_emails):
        for old, letter in office.changes(Document):
            if letter.dispatched_at and not old.dispatched_at:
                copies = office.now.all(Dispatch, document_id=letter.pk)
                assert {one.state for one in copies} == {"sent"}
                emailed = {(letter.pk, one.correspondent_id) for one in copies if one.method == "email"}
                assert emailed <= set(office.memory.get("e-mailed", []))
