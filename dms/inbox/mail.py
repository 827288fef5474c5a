"""Telling a message from any other file, and taking it apart. Nothing here needs Django."""

from email.parser import BytesHeaderParser
from pathlib import PurePath

from dms.text.files.extraction import MIME

HEADER_BYTES = 256 * 1024


def is_message(name: str, head: bytes) -> bool:
    suffix = PurePath(name).suffix.lower()
    # Word saves pages as MIME too, under these names.
    return suffix in (".eml", ".msg") or (suffix not in (".mht", ".mhtml", ".doc") and bool(MIME.match(head)))


def message_id(head: bytes) -> bytes:
    """Empty when the message has none."""
    headers = BytesHeaderParser().parsebytes(head.removeprefix(b"\xef\xbb\xbf"))
    found = next((value for name, value in headers.raw_items() if name.lower() == "message-id"), "")
    return "".join(found.split()).strip("<>").encode("ascii", "surrogateescape")
