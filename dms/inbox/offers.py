"""What a letter says of itself, as offers for its card."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from dms.documents.senders import find_correspondent
from dms.documents.visibility import open_correspondents
from dms.files.letters import read_letter
from dms.files.models import Content
from dms.text.letters.results import Letter, fullest, over_note

MESSAGE_SUFFIXES = (".eml", ".msg")


def read_offers(contents: Sequence[Content]) -> dict[str, dict[str, Any]]:
    """For an item's files, a message last: {name: {"value", "sure", "content", "page", "box"}} of what was found.

    The correspondent has an "id" too, if the directory has it.
    """
    *files, last = contents
    if files and PurePath(last.name).suffix.lower() in MESSAGE_SUFFIXES:
        letter = over_note(fullest(map(_read, files)), _read(last, with_attachments=False))
    else:
        letter = fullest(map(_read, contents))
    # Every clerk sees the item, so it may not name someone who is known only from restricted cards.
    if match := find_correspondent(letter, open_correspondents()):
        letter["correspondent"] = replace(match.evidence, value=match.correspondent.name)
    offers: dict[str, dict[str, Any]] = {
        name: {"value": offer.value, "sure": offer.sure, "content": offer.file, "page": offer.page, "box": offer.box}
        for name, offer in letter.items()
    }
    if match:
        offers["correspondent"]["id"] = match.correspondent.pk
    return offers


def _read(content: Content, *, with_attachments: bool = True) -> Letter:
    letter = read_letter(content, with_attachments=with_attachments)
    return {name: replace(offer, file=content.pk) for name, offer in letter.items()}
