"""E-mail in MIME form: EML and MHT."""

import email
from collections.abc import Iterator
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from mimetypes import guess_extension
from typing import Any

from dms.text.files.plain import decode, html_parts
from dms.text.files.results import Member, Part
from dms.text.files.tnef import unwrapped

BODY_TYPES = ("text/plain", "text/html")


class AnyCharsetHeaders(Compat32):
    """The standard policies lose raw 8-bit headers, and encoded words whose charset is misspelt."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        one_char_a_byte = value.encode("ascii", "surrogateescape").decode("latin-1").replace("\r", "").replace("\n", "")
        return "".join(
            decode(chunk.encode("latin-1") if isinstance(chunk, str) else chunk, charset or "cp1251")
            for chunk, charset in decode_header(one_char_a_byte)
        )


class FlatMessage(Message):
    """Keeps a forwarded message as bytes: the parser would open it without undoing its transfer encoding."""

    def get_content_maintype(self) -> str:
        return super().get_content_maintype().replace("message", "application")


def heading(subject: object, sender: object) -> str:
    return "".join(f"{name}: {value}\n" for name, value in (("Subject", subject), ("From", sender)) if value)


def eml_parts(data: bytes) -> Iterator[Part]:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), FlatMessage, policy=AnyCharsetHeaders())
    yield heading(message["Subject"], message["From"])
    yield from _parts_of(message)


def _parts_of(part: Any) -> Iterator[Part]:
    content_type, name = part.get_content_type(), part.get_filename("")
    if part.is_multipart():
        children = part.get_payload()
        if content_type == "multipart/alternative":
            # They say the same thing, and the last says it most fully.
            bodies = [one for one in children if one.is_multipart() or one.get_content_type() in BODY_TYPES]
            children = [one for one in children if one not in bodies[:-1]]
        for child in children:
            yield from _parts_of(child)
    elif content_type in BODY_TYPES and not name:
        text = decode(part.get_payload(decode=True), part.get_content_charset() or "cp1251")
        yield from html_parts(text) if content_type == "text/html" else [text]
    elif wrapped := unwrapped(data := part.get_payload(decode=True) or b""):
        yield from wrapped
    else:
        yield name
        if content_type == "message/rfc822":
            name = f"{name.removesuffix('.eml') or 'message'}.eml"
        pasted = "Content-ID" in part and content_type.startswith("image/")
        pasted &= part.get_content_disposition() != "attachment"
        yield Member(name or f"attachment{guess_extension(content_type) or ''}", data, pasted)
