"""Background work: looking into the sources, reading what has arrived, and asking for suggestions."""

import logging
from typing import Any

from django.db import InterfaceError, OperationalError
from django.db.models import F, QuerySet

from dms.db.transaction import change
from dms.inbox.actions.arrival import LANES
from dms.inbox.actions.reading import mark_ready, read_item
from dms.inbox.filling import incoming_journal, letter_text, offered_card
from dms.inbox.models import Item, Source
from dms.inbox.suggestions import SUGGESTERS
from dms.jobs.kinds import Progress
from dms.jobs.queue import enqueue
from dms.people.models import operator

logger = logging.getLogger(__name__)


def _waiting() -> QuerySet[Item]:
    return Item.objects.filter(state=Item.State.WAITING)


def _without_suggestions() -> QuerySet[Item]:
    return Item.objects.filter(state=Item.State.READY, suggestions__isnull=True)


def read_items(progress: Progress, lane: int) -> None:
    """The oldest first, but a scanner's hundreds do not hold up a letter that comes another way."""
    waiting = _waiting().alias(lane=F("id") % LANES).filter(lane=lane).order_by("id")
    while item := waiting.exclude(source=Source.FOLDER).first() or waiting.first():
        try:
            read_item(item)
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            logger.exception("Could not read item %d of the inbox", item.pk)
        # What could not be read is still a letter, which a clerk can register by hand.
        mark_ready(item)


def suggest_for_items(progress: Progress) -> None:
    while item := _without_suggestions().order_by("id").first():
        card = offered_card(operator(), item) | {"text": letter_text(item)}
        if journal := incoming_journal(operator()):
            card["journal"] = journal
        found: dict[str, Any] = {}
        try:
            for suggest in SUGGESTERS:
                found |= suggest(card)
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            logger.exception("Could not suggest for item %d of the inbox", item.pk)
            found = {"kind": []}
        with change():
            _without_suggestions().filter(pk=item.pk).update(suggestions=found)


def has_unread() -> bool:
    return _waiting().exists() or _without_suggestions().exists()


def resume_reading(progress: Progress) -> None:
    """For items whose jobs failed, or were not in the backup that they came back from."""
    for lane in range(LANES):
        enqueue("inbox.read", lane=lane)
    enqueue("inbox.suggest")
