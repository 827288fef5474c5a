"""Drafting a letter about an appeal."""

from dms.documents.actions.links import link_documents
from dms.documents.card import Card, add_participants
from dms.documents.models import Document, Link, Participant
from dms.files.actions.attachments import Files
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.people.models import User


def draft_letter(
    actor: User, appeal: Document, card: Card, files: Files = (), link_type: str = Link.Type.NOTICE
) -> Document:
    """A step of other changes. Its link completes nothing, and keeps the letter as restricted as the appeal."""
    draft = start_draft(actor, GENRES["letter"], {**card, "access": appeal.access}, files)
    # The clerk who registered a restricted appeal must be able to register and send it.
    add_participants(draft, [appeal.registrar], Participant.Reason.WORK)
    link_documents(actor, draft, link_type, appeal)
    return draft
