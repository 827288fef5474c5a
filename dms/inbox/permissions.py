"""Who works in the inbox, and who may touch an item now."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils.translation import gettext as _

from dms.db.request_cache import request_cached
from dms.db.transaction import Conflict
from dms.documents.models import Document, Journal
from dms.documents.permissions import can_manage
from dms.documents.visibility import kept_journals
from dms.inbox.models import Item
from dms.people.models import Role, User

RECEIVING = (Journal.Type.INCOMING, Journal.Type.APPEALS)


def can_use_inbox(user: User) -> bool:
    """Clerks who keep a journal that letters come into."""
    if user.is_operator:
        return True
    return user.is_active and user.role == Role.CLERK and (user.keeps_every_journal or _keeps_receiving(user))


@request_cached
def _keeps_receiving(user: User) -> bool:
    return kept_journals(user).filter(type__in=RECEIVING).exists()


def can_restore(user: User, item: Item) -> bool:
    """What was rejected, attached to the wrong card, or registered on a card that has been annulled."""
    if item.document is None or item.state not in (Item.State.REGISTERED, Item.State.ATTACHED):
        return item.state == Item.State.REJECTED
    is_mistake = item.state == Item.State.ATTACHED or item.document.state == Document.State.ANNULLED
    return is_mistake and can_manage(user, item.document) and item.attachments.filter(document=item.document).exists()


def can_undo_regrouping(part: Item) -> bool:
    """While everything that was made together with it is still in the queue."""
    origin = part.origins.first()
    return origin is not None and not origin.parts.filter(~Q(state__in=Item.OPEN) | Q(is_restored=True)).exists()


def can_stamp(user: User, document: Document) -> bool:
    return document.in_force and document.journal.type in RECEIVING and can_manage(user, document)


def require_inbox_clerk(actor: User) -> User:
    if not can_use_inbox(actor):
        raise PermissionDenied(_("Only clerks who register incoming letters work in the inbox."))
    return actor


def require_open(actor: User, item: Item) -> None:
    """Also brings `item` up to date, as it was read before the lock was taken."""
    require_inbox_clerk(actor)
    item.refresh_from_db()
    if not item.is_open:
        raise Conflict(_("This item has already been dealt with."))


def require_free(actor: User, item: Item) -> None:
    require_open(actor, item)
    if item.holder and item.holder != actor and not actor.is_operator:
        raise Conflict(_("%(name)s is working on this item.") % {"name": item.holder})
