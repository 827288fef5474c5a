import socket
from datetime import timedelta
from urllib.parse import quote
from uuid import uuid4

import pytest
from django.utils import timezone
from imap_tools.utils import encode_folder

from dms.inbox.models import Item, SourceState
from dms.inbox.sources import mailbox as source
from dms.jobs.kinds import unwatched
from dms.site import environment
from tests.conftest import client_of
from tests.inbox.dovecot import PASSWORD, Dovecot
from tests.inbox.scenes import message

FOLDER = "Канцелярия"


@pytest.fixture(scope="module")
def dovecot():
    server = Dovecot()
    yield server
    server.stop()


class Mailbox:
    def __init__(self, dovecot, settings, monkeypatch):
        self.dovecot, self.settings, self.monkeypatch, self.login = dovecot, settings, monkeypatch, uuid4().hex
        self.client, self.folder = dovecot.client(self.login), encode_folder(FOLDER)
        self.client.create(self.folder)
        self.point_at("imap", dovecot.port)

    def point_at(self, scheme, port, password=PASSWORD):
        url = f"{scheme}://{self.login}:{quote(password, safe='')}@127.0.0.1:{port}/{FOLDER}"
        self.monkeypatch.setenv("DYAK_IMAP_URL", url)
        self.settings.IMAP_SERVER = environment.imap_server()

    def deliver(self, name, *, body="Текст", seen=False, days_ago=0):
        at = timezone.now() - timedelta(days_ago) + timedelta(seconds=2)
        self.client.append(self.folder, r"(\Seen)" if seen else None, at, message(body, message_id=name))

    def unread(self):
        return int(self.client.status(self.folder, "(UNSEEN)")[1][0].split()[-1].strip(b")"))


@pytest.fixture
def mailbox(office, dovecot, settings, monkeypatch):
    made = Mailbox(dovecot, settings, monkeypatch)
    yield made
    made.client.logout()


def collect():
    source.collect_mail(unwatched)
    return Item.objects.count(), SourceState.objects.get().error


def test_unread_mail_is_taken_first_and_then_all_that_comes(mailbox):
    mailbox.deliver("history", seen=True, days_ago=1)
    mailbox.deliver("unread", days_ago=2)
    assert collect() == (1, "")
    assert timezone.now() - Item.objects.get().received_at > timedelta(1)
    mailbox.deliver("opened-by-a-person", seen=True)
    mailbox.deliver("new")
    assert collect() == collect() == (3, "")
    assert mailbox.unread() == 0


def test_a_changed_uidvalidity_loses_and_doubles_nothing(mailbox):
    assert collect() == (0, "")
    for name in "abc":
        mailbox.deliver(name)
    assert collect() == (3, "")
    before = SourceState.objects.get().cursor["validity"]
    mailbox.client.delete(mailbox.folder)
    mailbox.client.create(mailbox.folder)
    mailbox.deliver("missed-and-read", seen=True)
    mailbox.deliver("a")
    mailbox.deliver("missed")
    mailbox.deliver("history", seen=True, days_ago=1)
    assert collect() == (5, "")
    assert SourceState.objects.get().cursor["validity"] != before


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_kill_loses_and_doubles_nothing(mailbox, monkeypatch, is_stored):
    receive = source.receive_item

    def killed(*arguments):
        if is_stored:
            receive(*arguments)
        raise SystemExit

    mailbox.deliver("a")
    mailbox.deliver("b")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(source, "receive_item", killed)
        collect()
    assert mailbox.unread() == 2
    assert collect() == (2, "")


def test_a_message_that_always_drops_the_connection_blocks_no_other(mailbox, monkeypatch):
    take = source._take

    def dropping(connection, uid):
        if uid == 1:
            connection.client.sock.shutdown(socket.SHUT_RDWR)
        take(connection, uid)

    mailbox.deliver("a")
    mailbox.deliver("b")
    with monkeypatch.context() as patch:
        patch.setattr(source, "_take", dropping)
        assert collect()[1]
        mailbox.deliver("c")
        collect()
        assert collect()[0] == 2
    assert collect() == (3, "")


def test_a_message_past_the_limit_stays_unread_and_is_reported(office, mailbox, settings):
    settings.MAX_FILE_BYTES = 2000
    mailbox.deliver("huge", body="Текст " * 1000)
    mailbox.deliver("small")
    assert collect() == (1, "")
    assert mailbox.unread() == 1
    assert client_of(office.admin).get("/api/v1/status/").json()["sources"][0]["left"] == 1
    settings.MAX_FILE_BYTES = 2**20
    assert collect() == (2, "")
    assert SourceState.objects.get().left == {}


def test_a_wrong_password_shows_on_the_status_page(office, mailbox, dovecot):
    mailbox.point_at("imap", dovecot.port, "wrong-one")
    collect()
    page = client_of(office.admin).get("/status/").text
    assert "refused the login" in page and "wrong-one" not in page


@pytest.mark.parametrize("scheme", ["imaps", "imap"])
def test_away_from_loopback_only_a_trusted_certificate_will_do(mailbox, dovecot, monkeypatch, scheme):
    monkeypatch.setattr(environment.Address, "is_loopback", False)
    mailbox.point_at(scheme, dovecot.tls_port if scheme == "imaps" else dovecot.port)
    mailbox.deliver("a")
    count, error = collect()
    assert count == 0 and "certificate" in error
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    assert collect() == (1, "")
