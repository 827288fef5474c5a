"""The office's rules for work that arrives unfinished. These change cards in their stored form, inside a change."""

from collections.abc import Iterable, Mapping
from copy import copy
from datetime import datetime
from functools import cache

from django.utils import timezone
from django.utils.translation import gettext as _

from dms.documents.models import Document, Journal
from dms.exchange.importer.stored import Values, stamp, tree_of, unstamp
from dms.people.models import Party
from dms.people.permissions import present_parties
from dms.resolutions.deadlines import DeadlineRules
from dms.resolutions.models import Task, Term


def set_appeal_deadlines(cards: Mapping[int, Values]) -> list[Term]:
    """The law gives an open appeal its deadline, whether or not the file does. Returns how each was counted."""
    journals, terms = Journal.objects.filter(type=Journal.Type.APPEALS).in_bulk(), []

    @cache
    def counted(journal: int, kind: int | None, urgency: int | None, registered: str) -> Term | None:
        at = unstamp(registered)
        assert isinstance(at, datetime)
        appeal = Document(journal=journals[journal], kind_id=kind, urgency_id=urgency, registered_at=at)
        return DeadlineRules(appeal).document_deadline()

    for pk, card in cards.items():
        if card["journal"] not in journals or card["card_state"] != Document.State.OPEN or card["due_on"]:
            continue
        if term := copy(counted(card["journal"], card["kind"], card["urgency"], card["registered_at"])):
            term.document_id, card["due_on"] = pk, stamp(term.due_on)
            terms.append(term)
    return terms


def leavers() -> set[int]:
    return set(Party.objects.exclude(left_on=None).exclude(pk__in=present_parties()).values_list("id", flat=True))


def cancel_leavers_tasks(cards: Iterable[Values]) -> None:
    """The task stays in the tree, cancelled, and what the leaver had passed on moves up to take its place."""
    gone = leavers()
    for card in cards if gone else ():
        tree = tree_of(card)
        for position, task in enumerate(tree["tasks"]):
            if task["appointed"] in gone and task["state"] in Task.UNFINISHED:
                for child in (one for one in tree["tasks"] if one["parent"] == position):
                    role = task["role"] if child["role"] == Task.Role.LEAD else child["role"]
                    child |= {"parent": task["parent"], "author": task["author"], "item": task["item"], "role": role}
                task |= {"state": Task.State.CANCELLED.value, "closed_at": stamp(timezone.now())}
                task["reason"] = _("The executor had left when this was imported.")
                card["task_tree"] = tree
