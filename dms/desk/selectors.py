"""What the card's pages read from both documents and their tasks."""

from collections.abc import Iterator
from dataclasses import dataclass

from dms.desk.actions.replies import answered_by
from dms.documents.models import Document, Link, Participant
from dms.documents.visibility import visible_to
from dms.people.models import Party, User
from dms.resolutions.actions.closing import is_completed_by_letter
from dms.resolutions.models import Task
from dms.resolutions.selectors import parties_at_work


@dataclass
class DispatchOutcome:
    """What sending a letter will do to a document that it is linked to as a reply."""

    document: Document
    to_sender: bool
    completes: bool
    unfinished: list[Task]


def dispatch_outcomes(user: User, letter: Document) -> Iterator[DispatchOutcome]:
    answered, linked = answered_by(letter), letter.links.filter(type=Link.Type.REPLY).values("target")
    for document in visible_to(user).filter(pk__in=linked, state=Document.State.OPEN):
        to_sender = document in answered
        unfinished = list(document.tasks.filter(Task.LIVE_WORK).select_related("appointed"))
        yield DispatchOutcome(document, to_sender, to_sender and is_completed_by_letter(document), unfinished)


def removable_parties(document: Document) -> list[Party]:
    """Those whose access a custodian can withdraw: it was granted, or came with work that has ended."""
    busy, reasons = parties_at_work(document.tasks.all()), Participant.Reason
    removable = [
        one.party
        for one in document.participants.all()
        if one.reason == reasons.GRANTED or (one.reason == reasons.WORK and one.party_id not in busy)
    ]
    return list(dict.fromkeys(removable))
