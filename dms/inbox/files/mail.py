"""Telling a message from any other file, and taking it apart."""

import io
from contextlib import suppress
from email.parser import BytesHeaderParser
from pathlib import Path, PurePath
from typing import Any

from dms.text.files.extraction import MIME, ORNAMENT_BYTES
from dms.text.files.formats import OLE
from dms.text.files.legibility import repaired
from dms.text.files.mail import eml_parts
from dms.text.files.outlook import Storage, msg_parts
from dms.text.files.results import Member, Unreadable

HEADER_BYTES = 256 * 1024
MOST_ATTACHMENTS = 100
LONGEST_NOTE = 100_000


def is_message(name: str, head: bytes) -> bool:
    suffix = PurePath(name).suffix.lower()
    # Word saves pages as MIME too, under these names.
    return suffix in (".eml", ".msg") or (suffix not in (".mht", ".mhtml", ".doc") and bool(MIME.match(head)))


def message_id(head: bytes) -> bytes:
    """Empty when the message has none."""
    headers = BytesHeaderParser().parsebytes(head.removeprefix(b"\xef\xbb\xbf"))
    found = next((value for name, value in headers.raw_items() if name.lower() == "message-id"), "")
    return "".join(found.split()).strip("<>").encode("ascii", "surrogateescape")


def unpack(path: str, folder: str) -> dict[str, Any]:
    """The message's `note` and the `names` of its attachments, which are written to the folder as 0, 1, 2..."""
    import olefile

    data = Path(path).read_bytes()
    parts = msg_parts(Storage(olefile.OleFileIO(io.BytesIO(data)))) if data.startswith(OLE) else eml_parts(data)
    texts, names = list[str](), list[str]()
    for part in parts:
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, Member):
            # An attachment's name comes as a text just before it. A picture inside the body has none.
            if not part.pasted or texts[-1] == part.name:
                texts.pop()
            if len(names) < MOST_ATTACHMENTS and (content := _content_of(part)):
                Path(folder, str(len(names))).write_bytes(content)
                names.append(part.name)
    return {"note": "\n".join(map(_legible, texts))[:LONGEST_NOTE], "names": names}


def _legible(text: str) -> str:
    """What cannot be restored is left for the clerk to see."""
    with suppress(Unreadable):
        return repaired(text)
    return text


def _content_of(attachment: Member) -> bytes:
    """Empty for a logo in a signature, and for what cannot be taken out. Both stay in the message."""
    try:
        content = attachment.data() if callable(attachment.data) else attachment.data
    except Unreadable:
        return b""
    return b"" if attachment.pasted and len(content) < ORNAMENT_BYTES else content
