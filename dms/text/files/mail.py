"""E-mail: EML and Outlook's MSG."""

import email
import email.policy
from collections.abc import Iterator
from email.message import Message
from typing import Any

from dms.text.files.plain import decode, html_text
from dms.text.files.results import Member, Problem, Unreadable


def _heading(subject: object, sender: object) -> str:
    return "".join(f"{name}: {value}\n" for name, value in (("Subject", subject), ("From", sender)) if value)


def eml_parts(data: bytes) -> Iterator[str | Member]:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    yield _heading(message["Subject"], message["From"])
    yield from _parts_of(message)


def _parts_of(part: Any) -> Iterator[str | Member]:
    content_type = part.get_content_type()
    if content_type == "message/rfc822":
        yield Member("forwarded.eml", part.get_payload(0).as_bytes())
    elif part.is_multipart():
        children: list[Message] = part.get_payload()
        # Alternatives say the same thing, and the last says it most fully.
        for child in children[-1:] if content_type == "multipart/alternative" else children:
            yield from _parts_of(child)
    elif content_type in ("text/plain", "text/html") and not part.get_filename():
        text = part.get_content() if part.get_content_charset() else decode(part.get_payload(decode=True))
        yield html_text(text) if content_type == "text/html" else text
    else:
        yield part.get_filename("")
        yield Member(part.get_filename(""), part.get_payload(decode=True))


def msg_parts(data: bytes) -> Iterator[str | Member]:
    from oxmsg import Message as OutlookMessage

    message = OutlookMessage.load(data)
    yield _heading(message.subject, message.sender)
    yield message.body or html_text(message.html_body or "")
    for attachment in message.attachments:
        yield attachment.file_name or ""
        yield Member(attachment.file_name or "", attachment.file_bytes or b"")
    if any(attachment.file_bytes is None for attachment in message.attachments):
        raise Unreadable(Problem.EMBEDDED_OBJECT)
