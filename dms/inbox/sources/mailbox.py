"""The IMAP mailbox. Nothing is deleted from it, and a message is marked as read only after it is stored.

Dyak follows the mailbox by UID rather than by that mark, so it misses nothing that a person opens there first.
"""

import imaplib
import re
import ssl
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.utils import timezone
from django.utils.translation import gettext as _
from imap_tools import AND, BaseMailBox, MailBox, MailBoxStartTls, MailBoxUnencrypted
from imap_tools.errors import MailboxFolderSelectError, MailboxLoginError

from dms.files.storage import require_size
from dms.inbox.actions.arrival import receive_item
from dms.inbox.models import Source, SourceState
from dms.inbox.sources.state import cause_of, has_mailbox, looking_into, save_state
from dms.jobs.kinds import Progress
from dms.people.models import operator

TIMEOUT_SECONDS = 60
SIZE, ARRIVED = re.compile(rb"RFC822\.SIZE (\d+)"), re.compile(rb'INTERNALDATE "([^"]+)"')


def collect_mail(progress: Progress) -> None:
    # The job may have been queued before the setting was removed.
    if not has_mailbox():
        return
    with looking_into(Source.MAILBOX) as state:
        mailbox = _connect()
        try:
            _sign_in(mailbox)
            _note_new_messages(mailbox, state)
            for uid in list(state.cursor["pending"]):
                _take_or_put_off(mailbox, state, uid)
        finally:
            with suppress(Exception):
                mailbox.logout()


def _connect() -> BaseMailBox:
    server = settings.IMAP_SERVER
    if server.scheme == "imap" and server.is_loopback:
        return MailBoxUnencrypted(server.host, server.port, TIMEOUT_SECONDS)
    secured = MailBox if server.scheme == "imaps" else MailBoxStartTls
    # Without a context of its own, imaplib would accept any certificate.
    return secured(server.host, server.port, TIMEOUT_SECONDS, ssl_context=ssl.create_default_context())


def _sign_in(mailbox: BaseMailBox) -> None:
    server = settings.IMAP_SERVER
    login = mailbox.login if (server.user + server.password).isascii() else mailbox.login_utf8
    try:
        login(server.user, server.password, server.path or "INBOX")
    except MailboxFolderSelectError:
        raise ValidationError(_("The mailbox has no folder “%(name)s”.") % {"name": server.path}) from None
    except imaplib.IMAP4.abort:
        raise
    except (MailboxLoginError, imaplib.IMAP4.error):
        raise ValidationError(_("The mail server refused the login or the password.")) from None


def _note_new_messages(mailbox: BaseMailBox, state: SourceState) -> None:
    """Add them to the cursor's `pending`, and save that before anything is marked."""
    server, cursor = settings.IMAP_SERVER, state.cursor
    place = f"{server.user}@{server.host}/{server.path or 'INBOX'}"
    validity = int(mailbox.client.response("UIDVALIDITY")[1][-1])
    if cursor.get("place") != place:
        cursor = {"place": place, "since": timezone.now().isoformat()}
    if cursor.get("validity") != validity:
        # UIDs mean nothing now. Read mail from before Dyak's first look is history; the rest is offered again.
        last = max(_search(mailbox, "UID *"), default=0)
        since = datetime.fromisoformat(cursor["since"])
        # The server compares whole days, in a zone of its own.
        recent = _search(mailbox, AND(date_gte=since.date() - timedelta(days=1), seen=True, deleted=False))
        arrived = {uid for uid in recent if (found := _details(mailbox, uid)) and found[1] >= since}
        pending = {uid for uid in _search(mailbox, "UNSEEN UNDELETED") | arrived if uid <= last}
        cursor |= {"validity": validity, "last": last, "pending": sorted(pending)}
        state.left = {}
    # "N:*" matches the newest message even when that is below N.
    new = sorted(uid for uid in _search(mailbox, f"UID {cursor['last'] + 1}:* UNDELETED") if uid > cursor["last"])
    state.cursor = cursor | {"last": max([cursor["last"], *new]), "pending": [*cursor["pending"], *new]}
    if state.cursor["pending"]:
        save_state(state)


def _search(mailbox: BaseMailBox, criteria: Any) -> set[int]:
    return set(map(int, mailbox.uids(criteria, charset=None)))


def _fetch(mailbox: BaseMailBox, uid: int, what: str) -> list[Any]:
    status, answer = mailbox.client.uid("FETCH", str(uid), what)
    if status != "OK":
        raise ValidationError(_("The mail server did not give out this message."))
    return [one for one in answer if one]


def _details(mailbox: BaseMailBox, uid: int) -> tuple[int, datetime] | None:
    """Its size and when it arrived; None if it is gone."""
    answer = b" ".join(_fetch(mailbox, uid, "(RFC822.SIZE INTERNALDATE)"))
    size, arrived = SIZE.search(answer), ARRIVED.search(answer)
    if not (size and arrived):
        return None
    return int(size[1]), datetime.strptime(arrived[1].decode().strip(), "%d-%b-%Y %H:%M:%S %z")


def _take_or_put_off(mailbox: BaseMailBox, state: SourceState, uid: int) -> None:
    pending, name = state.cursor["pending"], f"UID {uid}"
    # It goes to the back first: should it break the connection, the next look begins with the others.
    pending.remove(uid)
    pending.append(uid)
    try:
        _take(mailbox, uid)
    except ValidationError as refusal:
        state.left[name] = cause_of(refusal)
    else:
        pending.remove(uid)
        state.left.pop(name, None)


def _take(mailbox: BaseMailBox, uid: int) -> None:
    details = _details(mailbox, uid)
    if details is None:
        return
    size, arrived = details
    try:
        require_size(size)
    except ValidationError as refusal:
        raise ValidationError(f"{timezone.localtime(arrived):%d.%m.%Y %H:%M}: {cause_of(refusal)}") from None
    message = next((one[1] for one in _fetch(mailbox, uid, "(BODY.PEEK[])") if isinstance(one, tuple)), b"")
    receive_item(operator(), Source.MAILBOX, "message.eml", ContentFile(message), arrived)
    mailbox.client.uid("STORE", str(uid), "+FLAGS.SILENT", r"(\Seen)")
