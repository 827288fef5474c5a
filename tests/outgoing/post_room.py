"""Letters to dispatch, and a mail server on loopback that can misbehave."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.models import Document, Journal
from dms.people.models import Correspondent
from tests.installation import free_port


def citizen(name="Петрова Анна Ивановна", **contacts):
    contacts = {"address": "305000, Курск, ул. Ленина, 1", "email": "anna@example.org"} | contacts
    return Correspondent.objects.create(name=name, is_citizen=True, **contacts)


def registered(office, journal="outgoing", **card):
    card = {"journal": Journal.objects.get(type=journal), "summary": "О крыше", "text": "Крышу починят."} | card
    return register_and_assign(office.clerk, card)


def appeal_with_reply(office, applicant, **card):
    appeal = registered(office, "appeals", correspondent=applicant, **card)
    draft = prepare_reply(office.clerk, appeal)
    return appeal, register_and_assign(office.clerk, {"text": "Крышу починят."}, draft=draft)


def state_of(document):
    return Document.objects.get(pk=document.pk).state


class Mailbox:
    """`at_recipient` and `at_data`, when set, are called with the connection and give the server's answer."""

    def __init__(self):
        self.messages, self.at_recipient, self.at_data = [], None, None

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.at_recipient(server) if self.at_recipient else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = self.at_data(server) if self.at_data else "250 OK"
        if answer.startswith("250"):
            self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return answer


def hang_up(server):
    server.transport.abort()
    return "250 OK"


@pytest.fixture
def mailbox(settings, monkeypatch):
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    monkeypatch.setattr("dms.outgoing.actions.emailing.can_make_pdf", lambda: False)
    server = Controller(Mailbox(), settings.EMAIL_HOST, settings.EMAIL_PORT, server_hostname="localhost")
    server.start()
    yield server.handler
    server.stop()
