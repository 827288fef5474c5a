from typing import Any

from django import template

from dms.documents.models import Document, Journal
from dms.documents.permissions import can_prepare_reply
from dms.outgoing.permissions import can_attach_signature, can_write, decidable_visas
from dms.outgoing.selectors.approval import rounds_of, signature_of, tasks_accepted_with
from dms.outgoing.tables import BADGES
from dms.people.models import User
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.queue import SOURCES, queue_of
from dms.resolutions.selectors import to_answer

DRAFT_SOURCES = ("approval", "signature", "registration")

register = template.Library()
register.simple_tag(can_write)
register.simple_tag(tasks_accepted_with)


@register.filter
def badge(code: str) -> str:
    return BADGES.get(code, "badge")


@register.simple_tag
def approval_of(user: User, document: Document) -> dict[str, Any]:
    rounds = rounds_of(document)
    under_way = bool(rounds) and rounds[-1].under_way
    mine = decidable_visas(user).filter(round=rounds[-1]).first() if under_way else None
    return {
        "round": rounds[-1] if rounds else None,
        "revisions": document.revisions.count(),
        "signature": signature_of(document),
        "queue": mine and ("signature" if mine.signs else "approval"),
        "can_recall": under_way and can_write(user, document),
        "can_attach": not (under_way and rounds[-1].state == "approval") and can_attach_signature(user, document),
    }


@register.simple_tag
def is_to_answer(user: User, document: Document) -> bool:
    """The user has work on this letter, or owes its reply."""
    if document.state != Document.State.OPEN or not can_prepare_reply(user, document):
        return False
    permissions = TaskPermissions(user)
    if permissions.held_tasks(document).exists():
        return True
    return document.journal.type == Journal.Type.APPEALS and to_answer(permissions).filter(pk=document.pk).exists()


@register.simple_tag
def waiting_drafts(user: User) -> list[tuple[Any, int, str]]:
    """(title, how many, the address of the first) for each of the queue's sources of drafts that holds any."""
    by_source = ([place for place in queue_of(user) if place.source == name] for name in DRAFT_SOURCES)
    return [
        (SOURCES[places[0].source].title, len(places), places[0].get_absolute_url()) for places in by_source if places
    ]
