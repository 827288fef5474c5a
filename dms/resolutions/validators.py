"""Checks that several actions share: people's words, and who can be given work."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.people.models import Party
from dms.people.permissions import present_parties
from dms.resolutions.models import LONGEST_NOTE, Task
from dms.resolutions.permissions import complained_of, head_of
from dms.resolutions.selectors import item_tasks
from dms.text.names import clean

MOST_EXECUTORS = 200


def clean_note(typed: str, field: str, *, required: bool = True) -> str:
    text = clean(typed)
    if required and not text:
        raise ValidationError({field: _("This field is required.")})
    if len(text) > LONGEST_NOTE:
        raise ValidationError({field: _("Keep it within %(limit)d characters.") % {"limit": LONGEST_NOTE}})
    return text


def validate_executors(document: Document, parties: Sequence[Party], field: str) -> None:
    if len(parties) > MOST_EXECUTORS:
        raise ValidationError({field: _("Name at most %(most)d executors.") % {"most": MOST_EXECUTORS}})
    present, barred = present_parties().in_bulk([party.pk for party in parties]), complained_of(document)
    for party in parties:
        if party.pk not in present:
            raise ValidationError({field: _("%(name)s no longer works here.") % {"name": party.name}})
        if party.pk in barred:
            message = _("The complaint is about %(name)s, so it cannot go to them or to a unit that they head.")
            raise ValidationError({field: message % {"name": document.subject and document.subject.name}})


def validate_subject(document: Document) -> None:
    """After a card has named the official complained of."""
    if task := document.tasks.filter(appointed__in=complained_of(document), state__in=Task.UNFINISHED).first():
        message = _("The complaint is with %(name)s. Reassign or cancel that task first.")
        raise ValidationError({"subject": message % {"name": task.appointed.name}})


def validate_new_to_item(task: Task, parties: Sequence[Party], field: str, *, for_information: bool = False) -> None:
    """Nobody gets a second task on the item that `task` belongs to. A reader can still be given work."""
    unfinished = item_tasks(task).filter(appointed__in=parties, state__in=Task.UNFINISHED)
    if held := (unfinished if for_information else unfinished.filter(Task.WORK)).first():
        raise ValidationError({field: _("%(name)s already has a task on this item.") % {"name": held.appointed.name}})


def validate_downwards(parent: Task | None, parties: Sequence[Party], field: str) -> None:
    """Work under `parent` cannot go to those it came from, who would then answer to their own executor."""
    if parent is None:
        return
    givers, task = set(), parent
    while task:
        givers |= {head_of(task.author)} if task.author else set()
        task = task.parent  # type: ignore[assignment]
    for party in parties:
        if head_of(party) in givers - {head_of(parent.appointed)}:
            message = _("This work came from %(name)s, so it cannot be passed to them. Report on it, or return it.")
            raise ValidationError({field: message % {"name": party.name}})
