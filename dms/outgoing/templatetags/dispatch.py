"""What the card shows of letterheads, dispatch and repeating items."""

from typing import Any

from django import template

from dms.documents.models import Document, Journal
from dms.documents.permissions import can_manage
from dms.outgoing.actions.orders import can_stop_repeats
from dms.outgoing.dispatch_tables import badge_of
from dms.outgoing.letterheads.rendering import can_make_pdf
from dms.outgoing.models import Dispatch
from dms.outgoing.selectors.dispatch import can_dispatch
from dms.outgoing.selectors.orders import is_cancelled, is_order, repeats_of
from dms.people.models import User
from dms.resolutions.permissions import TaskPermissions

register = template.Library()
register.simple_tag(can_dispatch)
register.simple_tag(can_make_pdf)
register.filter(badge_of)


@register.simple_tag
def dispatch_panel(user: User, letter: Document) -> dict[str, Any]:
    is_letter = letter.journal.type == Journal.Type.OUTGOING and bool(letter.number)
    copies = list(letter.dispatches.exclude(method="")) if is_letter else []
    return {
        "copies": copies,
        "is_clerk": bool(copies) and can_manage(user, letter),
        "is_queued": any(one.state == Dispatch.State.QUEUED for one in copies),
    }


@register.simple_tag
def order_panel(user: User, order: Document) -> dict[str, Any] | None:
    if not order.in_force or not (is_order(order) or order.journal.is_own):
        return None
    cancelled, repeats = is_cancelled(order), repeats_of(order)
    return {
        "cancelled": cancelled,
        "can_assign": is_order(order) and not cancelled and TaskPermissions(user).can_resolve(order),
        "repeats": [(one, one.next_on and can_stop_repeats(user, one)) for one in repeats],
    }
