"""Giving out work: resolutions and delegation."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.documents.card import add_participants
from dms.documents.models import Document, Participant
from dms.documents.search.index import reindex
from dms.documents.visibility import can_see
from dms.history.changes import Action, Conflict, change
from dms.people.models import Party, Role, User
from dms.people.roles import own_parties, present_parties, require_role
from dms.resolutions.models import Resolution, Task
from dms.text.names import clean

RESOLVED = Action("resolution.written", gettext_lazy("Resolution written"))
DELEGATED = Action("task.delegated", gettext_lazy("Task passed on"))


@dataclass(frozen=True)
class Item:
    """One instruction. The first executor leads; the others are co-executors."""

    executors: Sequence[Party]
    text: str = ""
    due_on: date | None = None


@change()
def write_resolution(actor: User, document: Document, items: Sequence[Item]) -> Resolution:
    require_role(actor, Role.CLERK, Role.MANAGER)
    if not can_see(actor, document):
        raise PermissionDenied
    author = None if actor.is_operator else actor.party
    resolution = Resolution.objects.create(document=document, author=author)
    for number, item in enumerate(items, start=1):
        _assign(document, item, document.due_on, resolution=resolution, author=author, item=number)
    RESOLVED.record(actor, document.pk, note="; ".join(one.name for item in items for one in item.executors))
    return resolution


@change()
def delegate_task(actor: User, task: Task, item: Item) -> list[Task]:
    task.refresh_from_db()
    if task.appointed_id not in own_parties(actor):
        raise PermissionDenied
    if task.state != Task.State.OPEN:
        raise Conflict(_("This task is no longer open."))
    place = {"resolution_id": task.resolution_id, "parent": task, "level": task.level + 1, "item": task.item}
    children = _assign(task.document, item, task.due_on, author=actor.party, **place)
    DELEGATED.record(actor, task.document_id, task=task.pk, note="; ".join(one.name for one in item.executors))
    return children


def _assign(document: Document, order: Item, latest: date | None, /, **place: Any) -> list[Task]:
    executors = list(dict.fromkeys(order.executors))
    if not executors or present_parties().filter(pk__in=[one.pk for one in executors]).count() < len(executors):
        raise ValidationError({"executors": _("Choose executors who still work here.")})
    tasks = Task.objects.bulk_create(
        Task(
            document=document,
            appointed=executor,
            role=Task.Role.CO if position else Task.Role.LEAD,
            text=clean(order.text),
            due_on=order.due_on or latest,
            **place,
        )
        for position, executor in enumerate(executors)
    )
    add_participants(document, [*executors, place["author"]], Participant.Reason.WORK)
    reindex([document.pk])
    return tasks
