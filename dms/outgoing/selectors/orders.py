"""The items of an order or of minutes, as its text has them, and their repeats."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import Any

from django.db.models import QuerySet

from dms.documents.models import Document, Link
from dms.outgoing.models import RepeatingItem
from dms.outgoing.precedents.names import find_names, is_whole_mention
from dms.people.models import Party
from dms.people.permissions import present_parties
from dms.resolutions.actions.assignments import MOST_ITEMS
from dms.resolutions.models import LONGEST_NOTE

NUMBERED = re.compile(r"^[ \t]*\d{1,2}(?:\.\d{1,2})*[.)][ \t]+(?=\S)", re.MULTILINE)
DEADLINE = re.compile(r"\b(?:до|к|не позднее|срок\W{0,3})\s*(\d{1,2}\.\d{2}\.\d{4})", re.IGNORECASE)
PERIODS = {"еженедельно": "weekly", "ежемесячно": "monthly", "ежеквартально": "quarterly"}


def is_order(document: Document) -> bool:
    return bool(document.kind and document.kind.gives_orders)


def is_cancelled(order: Document) -> bool:
    """Annulled, or cancelled by another registered document."""
    cancellations = order.backlinks.filter(type=Link.Type.CANCELS).exclude(source__state__in=Document.NOT_IN_FORCE)
    return order.state == Document.State.ANNULLED or cancellations.exists()


def repeats_of(order: Document) -> QuerySet[RepeatingItem]:
    return RepeatingItem.objects.filter(task__document=order).select_related("task__appointed")


def items_in_text(order: Document) -> Iterator[dict[str, Any]]:
    """What each numbered paragraph that has no task yet seems to say, for a person to check."""
    staff = list(present_parties().filter(is_unit=False))
    given = set(order.tasks.values_list("text", flat=True))
    paragraphs = (one.strip()[:LONGEST_NOTE] for one in NUMBERED.split(order.body.text)[1:])
    for text in [one for one in paragraphs if one not in given][:MOST_ITEMS]:
        period = next((code for word, code in PERIODS.items() if word in text.lower()), "")
        yield {"text": text, "executors": _named_in(text, staff), "due_on": _deadline_in(text), "repeat": period}


def _named_in(text: str, staff: list[Party]) -> list[Party]:
    """A name that fits two employees names neither."""
    named = []
    for start, end in find_names(text, []):
        mention = text[start:end]
        alike = (one for one in staff if one.name[:2] in mention)
        fitting = [one for one in alike if is_whole_mention(mention, one.name)]
        named += fitting if len(fitting) == 1 else []
    return list(dict.fromkeys(named))


def _deadline_in(text: str) -> date | None:
    if len(days := DEADLINE.findall(text)) == 1:
        with suppress(ValueError):
            return date(*map(int, reversed(days[0].split("."))))
    return None
