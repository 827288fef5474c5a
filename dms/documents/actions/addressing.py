"""A journal's default addressee: who gets a letter that names nobody."""

from dms.documents.models import Access, Document, Journal, Participant
from dms.people.models import Party, Role
from dms.people.permissions import with_headed_units


def default_addressee(document: Document) -> Party | None:
    """Nobody on a closed card: being its addressee opens it, so a person must choose.

    One who has left, cannot write resolutions or is complained of gives way to the nearest manager above.
    """
    if document.access != Access.ORDINARY or document.journal.type == Journal.Type.OUTGOING:
        return None
    party, passed = document.journal.default_addressee, set()
    while party and party not in passed:
        if can_be_default(party) and not _is_complained_of(party, document):
            return party
        passed.add(party)
        party = party.manager
    return None


def can_be_default(party: Party) -> bool:
    return not party.has_left and party.logins.filter(is_active=True, role=Role.MANAGER).exists()


def _is_complained_of(party: Party, document: Document) -> bool:
    return document.subject_id is not None and document.subject_id in with_headed_units({party.pk})


def address_by_default(document: Document) -> None:
    """A step of other changes, after the card's journal, access or subject is set. A named addressee always stays."""
    addressees = Participant.objects.filter(document=document, reason=Participant.Reason.ADDRESSEE)
    party = default_addressee(document)
    addressees.filter(by_default=True).exclude(party=party).delete()
    if party and document.state == Document.State.OPEN and not addressees.exists():
        addressees.create(document=document, party=party, reason=Participant.Reason.ADDRESSEE, by_default=True)
