from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from dms.documents.visibility import visible_to
from dms.inbox.models import Item
from dms.inbox.permissions import require_inbox_clerk
from dms.people.models import User


def visible_items(user: User) -> QuerySet[Item]:
    """An item that is on a card is seen only by those who see the card."""
    require_inbox_clerk(user)
    return Item.objects.filter(Q(document=None) | Exists(visible_to(user).filter(pk=OuterRef("document"))))


def visible_item(user: User, pk: int) -> Item:
    return get_object_or_404(visible_items(user).select_related("held_by__party", "document"), pk=pk)
