"""One clerk works on an item at a time."""

from datetime import timedelta

from django.utils import timezone

from dms.db.transaction import change
from dms.inbox.models import Item
from dms.inbox.permissions import require_free, require_open
from dms.people.models import User

# An open page asks again every minute.
HELD_FOR = timedelta(minutes=3)


@change()
def hold_item(actor: User, item: Item, *, take_over: bool = False) -> None:
    """Whatever else the clerk held is let go."""
    (require_open if take_over else require_free)(actor, item)
    Item.objects.filter(held_by=actor).update(held_by=None, held_until=None)
    item.held_by, item.held_until = actor, timezone.now() + HELD_FOR
    item.save(update_fields=["held_by", "held_until"])
