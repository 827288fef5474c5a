"""Handing queued letters to the mail server.

Until the message itself is handed over, any failure is safe to retry. So a copy is marked as being sent just before
that step, and whatever then breaks off without the server's answer is left to a person.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from email.utils import make_msgid, parseaddr
from smtplib import SMTP, SMTPResponseException
from typing import Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.core.mail.message import sanitize_address
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.models import Access, Document
from dms.files.actions.attachments import distinct_names, put_on_card, store_file
from dms.files.models import Content
from dms.files.selectors import files_of
from dms.files.storage import path_of
from dms.history.actions import Action
from dms.jobs.kinds import Progress, unwatched
from dms.notices.actions import notify
from dms.outgoing.actions.dispatch import COPY_SENT, settle
from dms.outgoing.letterheads.rendering import can_make_pdf, letter_name, render_letter
from dms.outgoing.letterheads.values import letter_of
from dms.outgoing.models import Dispatch, Signature
from dms.outgoing.selectors.approval import signature_of
from dms.outgoing.selectors.dispatch import emailed_letter
from dms.people.models import operator
from dms.people.selectors import office_details
from dms.resolutions.deadlines import dotted
from dms.text.names import one_line

logger = logging.getLogger(__name__)

NOT_SENT = Action("dispatch.failed", gettext_lazy("An e-mail needs attention"))

# The pause after each attempt. When the last is over, or the server refuses for good, the clerk is told.
PAUSES = [timedelta(minutes=minutes) for minutes in (1, 5, 15, 60, 180)]
GIVEN_UP_AFTER = timedelta(minutes=10)

State = Dispatch.State
Problem = Dispatch.Problem
Rendered = tuple[str, Content]


def due_emails() -> QuerySet[Dispatch]:
    return Dispatch.objects.filter(state__in=Dispatch.ON_ITS_WAY, next_try_at__lte=timezone.now())


def send_emails(progress: Progress = unwatched) -> None:
    for pk in list(due_emails().values_list("id", flat=True)):
        if copy := _begin_attempt(pk):
            _attempt(copy)


@change()
def _begin_attempt(pk: int) -> Dispatch | None:
    """The attempt is counted first, so that one which kills the worker is not made for ever."""
    copy = due_emails().filter(pk=pk).first()
    if copy is None:
        return None
    if copy.state == State.SENDING:
        _give_up(copy, State.UNKNOWN, Problem.INTERRUPTED)
    elif copy.attempts > len(PAUSES):
        _give_up(copy, State.FAILED, Problem.UNPREPARED)
    elif _may_go(copy):
        copy.next_try_at = timezone.now() + [*PAUSES, GIVEN_UP_AFTER][copy.attempts]
        copy.attempts += 1
        copy.save()
        return copy
    return None


def _may_go(copy: Dispatch) -> bool:
    letter = copy.document
    if letter.access == Access.ORDINARY and letter.in_force:
        return True
    _give_up(copy, State.FAILED, Problem.RESTRICTED if letter.in_force else Problem.ANNULLED)
    return False


def _attempt(copy: Dispatch) -> None:
    try:
        rendered = _render(copy)
        message = _message(copy, rendered)
    except (Conflict, OSError):
        logger.warning("Could not prepare e-mail %s", copy.pk)
        return _note_failure(copy, Problem.UNPREPARED)
    handing_over = False
    try:
        with _connection() as server:
            server.ehlo_or_helo_if_needed()
            _expect(server.mail(sanitize_address(settings.DEFAULT_FROM_EMAIL, "utf-8")))
            _expect(server.rcpt(sanitize_address(copy.address, "utf-8")))
            if not (handing_over := _claim(copy)):
                return None
            _expect(server.data(message))
    except SMTPResponseException as refusal:
        reply = refusal.smtp_error
        words = f"{refusal.smtp_code} {reply.decode(errors='replace') if isinstance(reply, bytes) else reply}"
        if handing_over and not 400 <= refusal.smtp_code < 600:
            return _note_failure(copy, Problem.INTERRUPTED)
        return _note_failure(copy, Problem.REFUSED, words, for_good=refusal.smtp_code >= 500)
    except OSError:
        return _note_failure(copy, Problem.INTERRUPTED if handing_over else Problem.UNREACHABLE)
    return _note_success(copy, rendered)


@contextmanager
def _connection() -> Iterator[SMTP]:
    """Django's own `send` would not tell at which step a connection was lost."""
    backend = EmailBackend()
    try:
        backend.open()
        assert backend.connection
        yield backend.connection
    finally:
        with suppress(OSError):
            backend.close()


def _expect(reply: tuple[int, bytes]) -> None:
    if not 200 <= reply[0] < 300:
        raise SMTPResponseException(*reply)


def _render(copy: Dispatch) -> Rendered | None:
    """The typed text on the letterhead, unless the card has it already: as a signed scan, or from an earlier copy."""
    letter, signature = copy.document, signature_of(copy.document)
    if not letter.body.text or emailed_letter(letter) or (signature and signature.method == Signature.Method.PAPER):
        return None
    suffix = "pdf" if can_make_pdf() else "docx"
    taken = files_of(letter).values_list("name", flat=True).distinct()
    name = distinct_names(letter, [*taken, letter_name(letter, suffix)])[-1]
    return name, store_file(copy.clerk, name, ContentFile(render_letter(letter, suffix)))


def _message(copy: Dispatch, rendered: Rendered | None) -> bytes:
    letter, office = copy.document, office_details()
    # In Russian whatever the clerk's language, like the letterhead.
    title = f"№ {letter.number} от {dotted(timezone.localdate(letter.registered_at))}"
    domain = sanitize_address(parseaddr(settings.DEFAULT_FROM_EMAIL)[1], "utf-8").rpartition("@")[2]
    message = EmailMessage(
        one_line(f"Письмо {title}. {letter_of(letter).values['heading']}")[:200],
        "\n".join(filter(None, [f"Направляем письмо {title}.\n", office.name, office.address, office.phone])),
        to=[copy.address],
        reply_to=[office.email] if office.email else [],
        headers={"Message-ID": make_msgid(domain=domain)},
    )
    files = [(one.name, one.content) for one in files_of(letter).filter(current=True).order_by("id")]
    for name, content in [rendered, *files] if rendered else files:
        # Any type that Django knows as text or as a message would be re-encoded, which breaks a signature.
        message.attach(name, path_of(content.sha256).read_bytes(), content.inline_type or "application/octet-stream")
    return bytes(message.message().as_bytes(linesep="\r\n"))


def _same_attempt(copy: Dispatch, *states: str) -> Dispatch | None:
    """None once a clerk or another worker has moved the copy on."""
    return Dispatch.objects.filter(pk=copy.pk, attempts=copy.attempts, state__in=states).first()


@change()
def _claim(copy: Dispatch) -> bool:
    stored = _same_attempt(copy, State.QUEUED)
    if not (stored and _may_go(stored)):
        return False
    stored.state, stored.next_try_at = State.SENDING, timezone.now() + GIVEN_UP_AFTER
    stored.save()
    return True


@change()
def _note_success(copy: Dispatch, rendered: Rendered | None) -> None:
    if stored := _same_attempt(copy, State.SENDING, State.UNKNOWN):
        stored.state, stored.sent_on, stored.next_try_at = State.SENT, timezone.localdate(), None
        stored.problem = stored.server_reply = ""
        stored.letter_file = rendered and put_on_card(stored.clerk, stored.document, *rendered)
        stored.save()
        COPY_SENT.record(stored.clerk, stored.document_id, note=str(stored))
        settle(stored.clerk, stored.document)


@change()
def _note_failure(copy: Dispatch, problem: Problem, reply: str = "", *, for_good: bool = False) -> None:
    stored = _same_attempt(copy, *Dispatch.ON_ITS_WAY)
    if stored is None:
        return
    if problem == Problem.INTERRUPTED:
        _give_up(stored, State.UNKNOWN, problem)
    elif for_good or stored.attempts > len(PAUSES):
        _give_up(stored, State.FAILED, problem, reply)
    else:
        stored.state, stored.next_try_at = State.QUEUED, copy.next_try_at
        stored.problem, stored.server_reply = problem, one_line(reply)[:300]
        stored.save()


def _give_up(copy: Dispatch, state: State, problem: Problem, reply: str = "") -> None:
    copy.state, copy.next_try_at, copy.problem, copy.server_reply = state, None, problem, one_line(reply)[:300]
    copy.save()
    event = NOT_SENT.record(operator(), copy.document_id, note=f"{copy}. {copy.explanation}", problem=problem)
    notify([copy.clerk.party_id, copy.document.registrar_id], event)
    settle(copy.clerk, Document.objects.get(pk=copy.document_id))


def on_office_restored(sender: Any, **signal: Any) -> None:
    for copy in Dispatch.objects.filter(state__in=Dispatch.ON_ITS_WAY):
        _give_up(copy, State.UNKNOWN, Problem.RESTORED)
