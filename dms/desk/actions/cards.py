"""Changes to a card that also touch its deadline and its tasks."""

from collections.abc import Collection, Sequence
from datetime import datetime

from django.utils.translation import gettext as _

from dms.db.transaction import Conflict, change
from dms.desk.actions.replies import answered_by, reopen_if_unanswered
from dms.desk.signals import card_annulled
from dms.documents.actions.access import withdraw_access
from dms.documents.actions.completion import mark_reopened
from dms.documents.actions.corrections import annul_document, correct_document, required_reason
from dms.documents.actions.registration import register_document
from dms.documents.card import Card
from dms.documents.models import Document, Journal
from dms.documents.permissions import require_clerk
from dms.documents.selectors import duplicates_of
from dms.documents.signals import card_closed
from dms.files.actions.attachments import Files, attach_contents
from dms.people.models import Party, User
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.closing import cancel_open_tasks, complete_document, revoke_former_executors
from dms.resolutions.deadlines import apply_deadline, revise_deadline
from dms.resolutions.selectors import parties_at_work
from dms.resolutions.validators import validate_subject
from dms.text.names import clean


@change()
def register_and_assign(
    actor: User,
    card: Card,
    executors: Sequence[Party] | None = None,
    *,
    files: Files = (),
    seen_duplicates: Collection[int] | None = None,
    draft: Document | None = None,
    version: int | None = None,
    at: datetime | None = None,
) -> Document:
    """Register a document with its files, set its deadline and give it to its first executors.

    Without `executors`, a draft goes to those chosen on it. With `seen_duplicates`, even empty, the letter is
    refused if it looks like a duplicate of any other card.
    """
    if executors is None:
        executors = draft.chosen_executors if draft else []
    document = register_document(actor, card, draft=draft, version=version, at=at)
    if seen_duplicates is not None and any(one.pk not in seen_duplicates for one in duplicates_of(actor, document)):
        raise Conflict(_("This may be a duplicate. Check the warning, and register again if it is not."))
    attach_contents(actor, document, files)
    apply_deadline(actor, document)
    if executors:
        write_resolution(actor, document, [Item(executors)])
    return document


@change()
def correct_card(actor: User, document: Document, card: Card, version: int | None) -> None:
    """Correct a card, and its deadline when the kind, the urgency or the date changed."""
    document.refresh_from_db()
    kind, urgency, due_on = document.kind_id, document.urgency_id, document.due_on
    correct_document(actor, document, card, version)
    if card.get("subject"):
        validate_subject(document)
    revoke_former_executors(document)
    if (kind, urgency, due_on) != (document.kind_id, document.urgency_id, document.due_on):
        revise_deadline(actor, document, due_on)


@change()
def annul_card(actor: User, document: Document, reason: str) -> None:
    """Annul a card and call off the work on it. An appeal that it had answered is open again."""
    annul_document(actor, document, reason)
    cancel_open_tasks(actor, document, reason)
    for answered in answered_by(document):
        reopen_if_unanswered(actor, answered, document)
    card_annulled.send(Document, actor=actor, document=document)


@change()
def close_card(actor: User, document: Document, reason: str = "") -> None:
    """A clerk puts the document away. An appeal is closed without a reply only for a stated reason."""
    require_clerk(actor, document)
    if document.state != Document.State.OPEN:
        raise Conflict(_("This document is not in progress."))
    note = required_reason(reason) if document.journal.type == Journal.Type.APPEALS else clean(reason)
    complete_document(actor, document, note=note)
    card_closed.send(Document, actor=actor, document=document)


@change()
def reopen_card(actor: User, document: Document, reason: str) -> None:
    require_clerk(actor, document)
    if document.state not in (Document.State.COMPLETED, Document.State.ARCHIVED):
        raise Conflict(_("This document is not closed."))
    mark_reopened(actor, document, required_reason(reason))


@change()
def remove_access(actor: User, document: Document, party: Party) -> None:
    """A custodian shuts someone out. Whoever still has unfinished work on the card loses only a grant."""
    withdraw_access(actor, document, party, work_too=party.pk not in parties_at_work(document.tasks.all()))
