"""Outlook's MSG: a compound file with a stream for each property, as [MS-OXMSG] lays it out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from dms.text.files.mail import heading
from dms.text.files.office import rtf_parts
from dms.text.files.plain import decode, html_parts
from dms.text.files.results import Member, Part, Problem, Unreadable

SUBJECT, SENDER_NAME, SENDER_ADDRESS, BODY, RTF_BODY, HTML_BODY = "0037", "0C1A", "0C1F", "1000", "1009", "1013"
DISPLAY_NAME, CONTENT, SHORT_NAME, LONG_NAME, CONTENT_ID = "3001", "3701", "3704", "3707", "3712"
UNICODE, EIGHT_BIT, BINARY, OBJECT = "001F", "001E", "0102", "000D"


@dataclass(frozen=True)
class Storage:
    """The properties of a message or of an attachment."""

    file: Any
    path: str = ""

    def stream(self, tag: str, kind: str) -> bytes:
        path = f"{self.path}__substg1.0_{tag}{kind}"
        return bytes(self.file.openstream(path).read()) if self.file.exists(path) else b""

    def text(self, tag: str) -> str:
        # The code pages that a message names are often those it was sent in, not those it is stored in.
        eight_bit = (self.stream(tag, EIGHT_BIT) or self.stream(tag, BINARY)).rstrip(b"\0")
        return self.stream(tag, UNICODE).decode("utf-16-le", "replace").rstrip("\0") or decode(eight_bit, "cp1251")

    def attachments(self) -> list["Storage"]:
        depth = self.path.count("/")
        names = {path[depth] for path in self.file.listdir() if "/".join(path).startswith(f"{self.path}__attach_")}
        return [Storage(self.file, f"{self.path}{name}/") for name in sorted(names)]


def msg_parts(message: Storage) -> Iterator[Part]:
    yield heading(message.text(SUBJECT), f"{message.text(SENDER_NAME)} {message.text(SENDER_ADDRESS)}".strip())
    if (body := message.text(BODY)).strip():
        yield body
    elif html := message.text(HTML_BODY):
        yield from html_parts(html)
    elif rtf := message.stream(RTF_BODY, BINARY):
        from compressed_rtf import decompress

        yield from rtf_parts(decompress(rtf))
    for attachment in message.attachments():
        name = attachment.text(LONG_NAME) or attachment.text(SHORT_NAME) or attachment.text(DISPLAY_NAME)
        yield name
        inner = Storage(message.file, f"{attachment.path}__substg1.0_{CONTENT}{OBJECT}/")
        if message.file.exists(f"{inner.path}__properties_version1.0"):
            yield from msg_parts(inner)
        else:
            pasted = bool(attachment.text(CONTENT_ID)) and name.lower().startswith("image")
            yield Member(name or "attachment", partial(_content, attachment), pasted)


def _content(attachment: Storage) -> bytes:
    if data := attachment.stream(CONTENT, BINARY):
        return data
    raise Unreadable(Problem.EMBEDDED_OBJECT)
