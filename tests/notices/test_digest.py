import email
import email.policy

import pytest
from aiosmtpd.controller import Controller
from django.core.exceptions import ValidationError
from django.core.management import call_command

from dms.jobs.models import Job
from dms.jobs.queue import sweep
from dms.jobs.runner import run_now
from dms.notices.selectors import mark_all_read
from dms.people.models import User
from tests.control.scenes import give, on
from tests.installation import free_port


class Mailbox:
    """Takes letters, except those to the addresses in `refused` and `cut_off`."""

    def __init__(self):
        self.letters, self.refused, self.cut_off = [], {}, set()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.cut_off:
            server.transport.close()
        envelope.rcpt_tos.append(address)
        return self.refused.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings, office):
    for name in ("executor", "colleague"):
        User.objects.filter(username=name).update(email=f"{name}@office.test")
    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.hostname, server.port
    settings.SITE_URL = "https://office.test"
    yield server.handler
    server.stop()


def send():
    return run_now("notices.digest")


def test_a_digest_has_numbers_and_links_but_no_content(office, smtp):
    with on("02.03"):
        late, soon = give(office, office.executor.party, "04.03"), give(office, office.executor.party, "12.03")
        mark_all_read(office.executor)
        new = give(office, office.executor.party, "30.03")
    with on("10.03"):
        assert send() == 1
    [letter] = smtp.letters
    assert (letter["To"], letter["Subject"]) == ("executor@office.test", "Dyak: your digest for 10.03.2027")
    sections = {"New notices": new, "My overdue tasks": late, "My tasks due within a week": soon}
    assert [line for line in letter.get_content().splitlines() if line] == [
        line
        for heading, task in sections.items()
        for line in (f"{heading}: 1", f"  {task.document}  https://office.test/documents/{task.document_id}/")
    ]


def test_what_was_imported_overdue_is_not_mailed(office, smtp, tmp_path):
    journal = tmp_path / "journal.csv"
    rows = ["Старое-1,01.02.2027,Executor,26.02.2027,", "Новое-2,01.03.2027,Executor,05.03.2027,"]
    journal.write_text("\n".join(["number,registered_at,executors,due_on,completed_at", *rows]))
    with on("02.03"):
        call_command("import", str(journal))
    with on("10.03"):
        send()
    heading, line = smtp.letters[0].get_content().strip().splitlines()
    assert (heading, line.split()[0]) == ("My overdue tasks: 1", "Новое-2")


def test_one_a_day_and_each_notice_once(office, smtp):
    with on("02.03", 6):
        give(office, office.executor.party, "30.03")
        assert send() == 0
    with on("02.03", 8):
        assert send() == 1
        second = give(office, office.executor.party, "30.03")
        assert send() == 0
    with on("03.03"):
        assert send() == 1
    with on("04.03"):
        assert send() == 0
    assert smtp.letters[1].get_content().split()[:4] == ["New", "notices:", "1", second.document.number]


@pytest.mark.parametrize("refusal", ["450 Try later", "421 Closing the connection"])
def test_a_refused_address_holds_nobody_up_and_is_tried_again(office, smtp, refusal):
    smtp.refused["executor@office.test"] = refusal
    with on("02.03"):
        give(office, office.executor.party, "30.03")
        give(office, office.colleague.party, "30.03")
        assert send() == 1
        smtp.refused.clear()
        assert send() == 1
    assert [letter["To"] for letter in smtp.letters] == ["colleague@office.test", "executor@office.test"]


def test_a_letter_cut_off_holds_nobody_up_and_its_notices_come_next_day(office, smtp):
    smtp.cut_off.add("executor@office.test")
    with on("02.03"):
        task = give(office, office.executor.party, "30.03")
        give(office, office.colleague.party, "30.03")
        assert send() == 1
        smtp.cut_off.clear()
        assert send() == 0
    with on("03.03"):
        assert send() == 1
    assert task.document.number in smtp.letters[1].get_content()


def test_nothing_is_lost_while_the_server_is_down(office, smtp, settings):
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    with on("02.03"):
        give(office, office.executor.party, "30.03")
        with pytest.raises(ValidationError, match="refused"):
            send()
        settings.EMAIL_PORT = port
        assert send() == 1


@pytest.mark.parametrize("has_smtp", [True, False])
def test_it_is_scheduled_only_when_smtp_is_set(smtp, settings, has_smtp):
    if not has_smtp:
        settings.EMAIL_HOST = ""
    with on("02.03"):
        sweep()
    assert Job.objects.filter(kind="notices.digest").exists() == has_smtp
