"""Background work: reading what has arrived."""

from django.db.models import F

from dms.db.transaction import change
from dms.inbox.actions.arrival import LANES
from dms.inbox.models import Item
from dms.inbox.offers import read_offers
from dms.jobs.kinds import Progress


def read_items(progress: Progress, lane: int) -> None:
    waiting = Item.objects.filter(state=Item.State.WAITING).alias(lane=F("id") % LANES).filter(lane=lane)
    while item := waiting.order_by("id").first():
        offers = read_offers([file.content for file in item.files.select_related("content")])
        with change():
            waiting.filter(pk=item.pk).update(offers=offers, state=Item.State.READY)
