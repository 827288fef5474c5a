from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from dms.documents.card import Card
from dms.documents.models import Document, Journal
from dms.documents.selectors import possible_duplicates
from dms.documents.visibility import prepared_on_visible, visible_to
from dms.files.models import Attachment
from dms.inbox.models import Item, ItemFile
from dms.inbox.permissions import require_inbox_clerk
from dms.people.models import User

MOST_DUPLICATES = 5


def visible_items(user: User) -> QuerySet[Item]:
    """An item that is on a card is seen only by those who see the card."""
    require_inbox_clerk(user)
    return _items_beside(visible_to(user))


def _items_beside(visible: QuerySet[Document]) -> QuerySet[Item]:
    return Item.objects.filter(Q(document=None) | Exists(visible.filter(pk=OuterRef("document"))))


def open_count(user: User) -> int:
    """For the menu of every page."""
    require_inbox_clerk(user)
    return sum(_open_by_state(user))


@prepared_on_visible
def _open_by_state(visible: QuerySet[Document]) -> QuerySet[Any, int]:
    by_state = _items_beside(visible).filter(state__in=Item.OPEN).order_by().values("state")
    return by_state.annotate(count=Count("*")).values_list("count", flat=True)


def visible_item(user: User, pk: int) -> Item:
    return get_object_or_404(visible_items(user).select_related("held_by__party", "document"), pk=pk)


def open_items(user: User) -> QuerySet[Item]:
    """In the order of the queue."""
    return visible_items(user).filter(state__in=Item.OPEN).order_by("received_at", "id")


def visible_file(user: User, item_id: int, pk: int) -> ItemFile:
    """Of a stack that has been split, only the message that it came in."""
    files = ItemFile.objects.select_related("content", "item").filter(item__in=visible_items(user))
    file = get_object_or_404(files, pk=pk, item=item_id)
    if file.item.state == Item.State.REGROUPED and not (file.is_message and _sees_all_parts(user, file.item)):
        raise Http404
    return file


def _sees_all_parts(user: User, stack: Item) -> bool:
    """Its letters may be on restricted cards by now."""
    parts = list(stack.parts.all())
    sees_each = visible_items(user).filter(origins=stack).count() == len(parts)
    return sees_each and all(_sees_all_parts(user, part) for part in parts if part.state == Item.State.REGROUPED)


def stack_messages(user: User, part: Item) -> list[ItemFile]:
    """The messages that the item was cut from, as far as the user may see all that they hold."""
    found = []
    for origin in part.origins.all():
        if _sees_all_parts(user, origin):
            found += [*origin.files.filter(is_message=True), *stack_messages(user, origin)]
    return found


def next_item(user: User, after: Item | None = None) -> Item | None:
    """The next that nobody else holds, going round the queue. One that is still being read comes last."""
    free = open_items(user).filter(Q(held_by=user) | Q(held_until=None) | Q(held_until__lte=timezone.now()))
    later = Q()
    if after:
        free = free.exclude(pk=after.pk)
        later = Q(received_at__gt=after.received_at) | Q(received_at=after.received_at, pk__gt=after.pk)
    ready = free.filter(state=Item.State.READY)
    return ready.filter(later).first() or ready.first() or free.first()


def stamped_cards(user: User, item: Item) -> list[Document]:
    ids = [pk for _file, _page, pk in item.stamps]
    return list(visible_to(user).filter(pk__in=ids).exclude(state__in=Document.NOT_IN_FORCE)) if ids else []


def likely_duplicates(user: User, item: Item, card: Card) -> list[Document]:
    """Cards with the same sender, number and date, with the same letter's file, or whose stamp is on the letter."""
    sender = card.get("correspondent")
    known = sender if sender and sender.pk else None
    found = possible_duplicates(user, known, card.get("sender_number", ""), card.get("sender_date"))
    if letter := item.files.first():
        holding = Attachment.objects.filter(content=letter.content_id, removed=False).values("document")
        found += visible_to(user).filter(pk__in=holding).exclude(state__in=Document.NOT_IN_FORCE)[:MOST_DUPLICATES]
    return list(dict.fromkeys([*stamped_cards(user, item), *found]))


def answered_letter(user: User, item: Item) -> Document | None:
    """Our own letter that «на № … от …» names, if it names just one."""
    number, day = item.offered("reply_to_number"), item.offered("reply_to_date")
    if not number:
        return None
    outgoing = list(Journal.objects.filter(type=Journal.Type.OUTGOING))
    letters = visible_to(user).filter(journal__in=outgoing, number=number).exclude(state__in=Document.NOT_IN_FORCE)
    # Numbers begin again each year, and an answer comes within one.
    this_year = timezone.localdate(item.received_at).year
    years = [int(day[:4])] if day else [this_year - 1, this_year]
    found = list(letters.filter(year__in=years)[:2])
    return found[0] if len(found) == 1 else None
