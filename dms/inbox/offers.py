"""What a letter says of itself, as offers for its card."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import PurePath
from typing import Any

from dms.documents.senders import find_correspondent
from dms.documents.visibility import open_correspondents
from dms.files.letters import read_letter
from dms.files.models import Content
from dms.resolutions.models import TermRule
from dms.resolutions.workdays import Calendar
from dms.text.letters.results import Letter, Offer, fullest, over_note

MESSAGE_SUFFIXES = (".eml", ".msg")
MOST_ENCLOSURES = 10

Offers = dict[str, dict[str, Any]]


def read_offers(contents: Sequence[Content], received_on: date) -> Offers:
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
    if within := letter.pop("due_within", None):
        length, unit = within.value.split()
        due_on = Calendar().due(TermRule(length=int(length), unit=unit), received_on)
        letter.setdefault("due_on", replace(within, value=due_on.isoformat()))
    offers = {name: _stored(offer) for name, offer in letter.items()}
    if match:
        offers["correspondent"]["id"] = match.correspondent.pk
    return offers


def enclosure_mark(contents: Sequence[Content], offers: Offers) -> Offers:
    """An access mark on a file that the offers did not come from. It may take seconds a file."""
    read = {offer["content"] for offer in offers.values()}
    for content in [] if "access" in offers else contents[:MOST_ENCLOSURES]:
        if content.pk not in read and (mark := _read(content).get("access")):
            return {"access": _stored(mark)}
    return {}


def _stored(offer: Offer) -> dict[str, Any]:
    return {"value": offer.value, "sure": offer.sure, "content": offer.file, "page": offer.page, "box": offer.box}


def _read(content: Content, *, with_attachments: bool = True) -> Letter:
    letter = read_letter(content, with_attachments=with_attachments)
    return {name: replace(offer, file=content.pk) for name, offer in letter.items()}
