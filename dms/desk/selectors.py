"""What the card's pages read from both documents and their tasks."""

from dms.documents.models import Document, Participant
from dms.people.models import Party
from dms.resolutions.selectors import parties_at_work


def removable_parties(document: Document) -> list[Party]:
    """Those whose access a custodian can withdraw: it was granted, or came with work that has ended."""
    busy, reasons = parties_at_work(document.tasks.all()), Participant.Reason
    removable = [
        one.party
        for one in document.participants.all()
        if one.reason == reasons.GRANTED or (one.reason == reasons.WORK and one.party_id not in busy)
    ]
    return list(dict.fromkeys(removable))
