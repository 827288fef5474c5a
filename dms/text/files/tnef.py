"""`winmail.dat`, in which Outlook wraps a rich-text message and all its attachments."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dms.text.files.office import rtf_parts
from dms.text.files.plain import decode, html_parts
from dms.text.files.results import Member, Part

TNEF = b"\x78\x9f\x3e\x22"


def tnef_parts(data: bytes) -> Iterator[Part]:
    import tnefparse

    message = tnefparse.TNEF(data, do_checksum=False)
    if message.body:
        yield _text(message.body)
    elif message.htmlbody:
        yield from html_parts(_text(message.htmlbody))
    elif rtf := message.rtfbody:
        yield from rtf_parts(rtf)
    for attachment in message.attachments:
        name = _name(attachment)
        yield name
        yield Member(name, attachment.data)


def _text(value: str | bytes) -> str:
    return value.rstrip("\0") if isinstance(value, str) else decode(value.rstrip(b"\0"), "cp1251")


def _name(attachment: Any) -> str:
    try:
        return _text(attachment.long_filename()) or "attachment"
    except UnicodeDecodeError as failure:
        # The library takes a short name for UTF-8, though it is in the sender's code page.
        return _text(failure.object)


def unwrapped(data: bytes) -> list[Part]:
    """What is in it, if it is a whole `winmail.dat`."""
    if data.startswith(TNEF):
        # A broken one is named on the card when it is read as a file.
        with suppress(Exception):
            return list(tnef_parts(data))
    return []
