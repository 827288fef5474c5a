"""What a stored file says of itself as a letter."""

import json
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.senders import find_correspondent, without_own_details
from dms.documents.validation import EARLIEST_YEAR
from dms.documents.visibility import known_correspondents
from dms.files.models import Content
from dms.files.pages.pictures import made_folder
from dms.files.storage import pages_folder, path_of
from dms.people.models import Role, User
from dms.text.files.isolation import call_in_subprocess, nameless
from dms.text.files.limits import DEEPEST_NESTING, SHORT_SECONDS
from dms.text.files.results import Unreadable
from dms.text.letters.reading import MOST_CHARACTERS, read_text
from dms.text.letters.results import Letter, Offer

# The inbox reads a letter once, and on a busy server a scan can take longer than a short file may.
LETTER_SECONDS = 4 * SHORT_SECONDS


class Proposal(NamedTuple):
    """For a field of the registration form."""

    field: str
    value: str
    label: str
    # Whether it goes into an empty field by itself, or waits to be pressed.
    fills: bool


def read_letter(content: Content, *, with_attachments: bool = True) -> Letter:
    """It takes a second or two, so it is for a job."""
    return _usable(_from_json(_read(content, with_attachments, LETTER_SECONDS)))


def keep_letter(content: Content) -> None:
    """For `form_proposals`, as a page cannot wait for the reading."""
    partly = made_folder(content) / f"{uuid4().hex}.part"
    partly.write_text(json.dumps(_read(content, with_attachments=True, seconds=SHORT_SECONDS)))
    partly.replace(_kept(content))


def form_proposals(user: User, content: Content) -> list[Proposal]:
    letter, proposals = _kept_letter(content), []
    if match := find_correspondent(letter, known_correspondents(user)):
        sender = match.correspondent
        proposals.append(Proposal("correspondent", str(sender.pk), str(sender), match.evidence.sure))
    elif "correspondent" in letter and user.role == Role.CLERK:
        name = letter["correspondent"].value
        proposals.append(Proposal("correspondent", f"new:{name}", name, fills=False))
    for field in ("summary", "sender_number"):
        if offer := letter.get(field):
            proposals.append(Proposal(field, offer.value, offer.value, fills=True))
    for field, label in (("sender_date", "%(day)s"), ("due_on", _("Due by %(day)s"))):
        if offer := letter.get(field):
            day = f"{date.fromisoformat(offer.value):%d.%m.%Y}"
            proposals.append(Proposal(field, offer.value, label % {"day": day}, fills=field != "due_on"))
    return proposals


def _kept_letter(content: Content) -> Letter:
    """Of a file that was read before it was dropped on a form, there is only the text to go by."""
    with suppress(FileNotFoundError):
        return _usable(_from_json(json.loads(_kept(content).read_text())))
    return _usable(read_text(content.text(MOST_CHARACTERS)))


def _kept(content: Content) -> Path:
    return pages_folder(content.sha256) / "letter.json"


def _read(content: Content, with_attachments: bool, seconds: int) -> Any:
    task = str(path_of(content.sha256).absolute()), nameless(content.name), DEEPEST_NESTING if with_attachments else 0
    with suppress(Unreadable):
        return call_in_subprocess("dms.text.letters.files:read_path", *task, seconds=seconds)
    return {}


def _from_json(stored: dict[str, Any]) -> Letter:
    return {name: Offer.from_json(offer) for name, offer in stored.items()}


def _usable(letter: Letter) -> Letter:
    """Without a date that is yet to come or a deadline that has passed, which a card would refuse."""
    today, earliest = timezone.localdate(), date(EARLIEST_YEAR, 1, 1)
    spans = {"sender_date": (earliest, today), "reply_to_date": (earliest, today), "due_on": (today, date.max)}
    return {
        name: offer
        for name, offer in without_own_details(letter).items()
        if name not in spans or spans[name][0] <= date.fromisoformat(offer.value) <= spans[name][1]
    }
