"""What a manager is offered for a document: a clerk's draft or a suggested route, stock phrases and dates."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice, takewhile

from django.utils import timezone

from dms.documents.models import Access, Document
from dms.people.models import Party, User
from dms.people.permissions import present_parties
from dms.resolutions.actions.assignments import Item
from dms.resolutions.models import DraftAppointee, Resolution
from dms.resolutions.permissions import complained_of, head_of
from dms.resolutions.selectors import visible_tasks
from dms.resolutions.workdays import DAY, Calendar
from dms.text.names import fold, one_line

logger = logging.getLogger(__name__)

MOST_PHRASES = 4
LONGEST_PHRASE = 120
PHRASES_FROM_RESOLUTIONS = 100
# In working days from today.
QUICK_DEADLINES = (1, 3, 5, 10)


@dataclass(frozen=True)
class SuggestedRoute:
    # The top one first.
    parties: Sequence[int]
    sure: bool


# Filled by add-ons. Each is given the user who asks, and the document.
ROUTE_PROVIDERS: list[Callable[[User, Document], SuggestedRoute | None]] = []


@dataclass(frozen=True)
class Draft:
    item: Item
    prepared_by: Party | None = None
    suggested: bool = False
    sure: bool = True


def prepared_draft(document: Document) -> Draft | None:
    named = DraftAppointee.objects.filter(draft__document=document).select_related("party", "draft__prepared_by")
    if not (rows := list(named)):
        return None
    # Two entries of one employee may have been merged since.
    executors = list(dict.fromkeys(row.party for row in rows if not row.in_route))
    route = list(dict.fromkeys(row.party for row in rows if row.party not in executors))
    draft = rows[0].draft
    item = Item(executors, draft.text, draft.due_on, for_information=draft.for_information, route=route)
    return Draft(item, draft.prepared_by)


def suggested_draft(document: Document, manager: Party, reader: User) -> Draft | None:
    for provider in ROUTE_PROVIDERS:
        try:
            suggested = provider(reader, document)
        except Exception as failure:
            # A failing model must not stop the queue. Its message may quote the letter, so it is not logged.
            logger.warning("No route could be suggested: %s", type(failure).__name__)
            continue
        if suggested and (route := _usable_route(document, manager, suggested.parties)):
            return Draft(Item(route[:1], route=route[1:]), suggested=True, sure=suggested.sure)
    return None


def _usable_route(document: Document, manager: Party, ids: Sequence[int]) -> list[Party]:
    """Without the manager, and only as far down as each can be given the work."""
    able = present_parties().exclude(pk__in=complained_of(document)).in_bulk(ids)
    route = [able[pk] for pk in takewhile(able.__contains__, ids) if pk != manager.pk]
    return route[:1] + [party for party in route[1:] if head_of(party) != manager.pk]


def stock_phrases(manager: Party, reader: User) -> list[str]:
    """The manager's commonest recent instructions, from ordinary documents that the reader sees."""
    latest = Resolution.objects.filter(author=manager).order_by("-id")[:PHRASES_FROM_RESOLUTIONS]
    theirs = visible_tasks(reader).filter(resolution__in=latest, level=1, document__access=Access.ORDINARY)
    recent = theirs.order_by("-id").values_list("document", "text", "resolution__text")
    uses = dict.fromkeys((document, one_line(text or general)) for document, text, general in recent)
    phrases = [phrase for _document, phrase in uses if 0 < len(phrase) <= LONGEST_PHRASE]
    latest_spelling = {fold(phrase): phrase for phrase in reversed(phrases)}
    return [latest_spelling[key] for key, _count in Counter(map(fold, phrases)).most_common(MOST_PHRASES)]


def quick_deadlines(document: Document) -> list[date]:
    """A few near working days that come before the document's own deadline."""
    today, calendar = timezone.localdate(), Calendar()
    days = (today + DAY * ahead for ahead in range(1, 366))
    working = list(islice(filter(calendar.is_working, days), max(QUICK_DEADLINES)))
    offered = [day for number, day in enumerate(working, 1) if number in QUICK_DEADLINES]
    return [day for day in offered if not (document.due_on and today <= document.due_on <= day)]
