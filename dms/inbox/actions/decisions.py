"""What becomes of an item: a card of its own, a file on another card, or a refusal. And taking that back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.desk.actions.cards import register_and_assign
from dms.documents.actions.corrections import required_reason
from dms.documents.actions.links import link_documents
from dms.documents.card import Card
from dms.documents.models import Access, Document, Journal, Link
from dms.documents.permissions import require_changeable_files, require_clerk, require_in_force
from dms.files.actions.attachments import attach_content, distinct_names, remove_file
from dms.files.selectors import files_of
from dms.history.actions import Action
from dms.inbox.actions.arrival import queue_item
from dms.inbox.filling import EXPECTED, OFFER_OF, incoming_journal, is_sure, offered_card, suggested
from dms.inbox.models import LONGEST_REASON, Item
from dms.inbox.permissions import can_restore, require_free, require_inbox_clerk
from dms.inbox.selectors import answered_letter, likely_duplicates
from dms.people.models import Party, User
from dms.text.letters.grammar import is_persons_name

REGISTERED = Action("inbox.registered", gettext_lazy("Taken from the inbox"))
ATTACHED = Action("inbox.attached", gettext_lazy("Files added from the inbox"))
JOINED_BY_STAMP = Action("inbox.stamp_found", gettext_lazy("A scan with this card's stamp arrived"))
REJECTED = Action("inbox.rejected", gettext_lazy("Rejected in the inbox"))
RESTORED = Action("inbox.restored", gettext_lazy("Returned to the inbox"))


@change()
def register_item(
    actor: User,
    item: Item,
    card: Card,
    executors: Sequence[Party] = (),
    *,
    answers: Document | None = None,
    seen_duplicates: Collection[int] | None = None,
    at: datetime | None = None,
) -> Document:
    """Register the card that a person has confirmed. `answers` is our own letter, to which it is linked."""
    require_free(actor, item)
    journal = card.get("journal") or incoming_journal(actor)
    if journal is None:
        raise ValidationError({"journal": _("Choose the journal.")})
    if seen_duplicates is not None and any(
        one.pk not in seen_duplicates for one in likely_duplicates(actor, item, card)
    ):
        raise Conflict(_("This may be a duplicate. Attach it to that card, or confirm that it is another letter."))
    if (sender := card.get("correspondent")) and sender.pk is None:
        sender.is_citizen = journal.type == Journal.Type.APPEALS or is_persons_name(sender.name)
    document = register_and_assign(actor, card | {"journal": journal}, executors, at=at)
    REGISTERED.record(actor, document.pk, item=item.pk, source=item.source)
    _move_to_card(actor, item, document, Item.State.REGISTERED)
    if answers:
        link_documents(actor, document, Link.Type.RESPONSE, answers)
    return document


@dataclass
class SureCard:
    item: Item
    card: Card
    executors: Sequence[Party]
    answers: Document | None


def sure_card(user: User, item: Item) -> SureCard:
    """All that `register_sure_item` would write; or a `Conflict` that says why the item needs opening."""
    require_free(user, item)
    card, chosen = offered_card(user, item), suggested(user, item)
    if not (is_sure(item) and all(chosen.values()) and card.keys() >= {*EXPECTED} and incoming_journal(user)):
        raise Conflict(_("Dyak is not sure of every field."))
    if duplicates := likely_duplicates(user, item, card):
        raise Conflict(_("It may be a duplicate of %(number)s.") % {"number": duplicates[0].number})
    for name, offer in OFFER_OF.items():
        # Nobody will hold these against the letter.
        if name in card and not item.offers[offer]["sure"]:
            del card[name]  # type: ignore[misc]
    card |= {"kind": next(iter(chosen.get("kind", ())), None), "rubrics": chosen.get("rubrics", [])}
    return SureCard(item, card, chosen.get("executors", []), answered_letter(user, item))


@change()
def register_sure_item(actor: User, item: Item) -> Document:
    sure = sure_card(actor, item)
    return register_item(actor, item, sure.card, sure.executors, answers=sure.answers)


@change()
def attach_item(actor: User, item: Item, document: Document) -> None:
    require_free(actor, item)
    require_clerk(actor, document)
    require_in_force(document)
    require_changeable_files(actor, document)
    if item.offered("access") == Access.RESTRICTED and document.access == Access.ORDINARY:
        raise Conflict(_("This letter is marked for official use only. Restrict the card before attaching it."))
    (JOINED_BY_STAMP if actor.is_operator else ATTACHED).record(actor, document.pk, item=item.pk, source=item.source)
    _move_to_card(actor, item, document, Item.State.ATTACHED)


def _move_to_card(actor: User, item: Item, document: Document, state: Item.State) -> None:
    present = dict(files_of(document).filter(current=True).values_list("name", "content"))
    files = [file for file in item.files.select_related("content") if file.content_id not in present.values()]
    # A scanner calls everything scan.pdf, which must not become a new version of the card's own scan.pdf.
    names = distinct_names(document, [*present, *(file.name for file in files)])[len(present) :]
    attached = [attach_content(actor, document, name, file.content) for name, file in zip(names, files, strict=True)]
    item.attachments.set(attached)
    item.document = document
    close_item(actor, item, state)
    item.files.all().delete()
    _forget(item)


def _forget(item: Item) -> None:
    """Of the item and all that it was made from, only the messages as they came are kept."""
    Item.objects.filter(pk=item.pk).update(title="", note="", offers={}, suggestions=None, stamps=[])
    item.files.filter(is_message=False).delete()
    for origin in item.origins.all():
        _forget(origin)


def close_item(actor: User, item: Item, state: Item.State) -> None:
    item.state, item.held_by, item.held_until = state, None, None
    item.decided_by, item.decided_at = None if actor.is_operator else actor, timezone.now()
    item.save()


@change()
def reject_item(actor: User, item: Item, reason: str) -> None:
    require_free(actor, item)
    item.reason = required_reason(reason)[:LONGEST_REASON]
    close_item(actor, item, Item.State.REJECTED)
    REJECTED.record(actor, item=item.pk)


@change()
def restore_item(actor: User, item: Item) -> None:
    """Put it back in the queue. Files that it added to a card in force are taken off that card."""
    require_inbox_clerk(actor)
    item.refresh_from_db()
    if item.is_open:
        raise Conflict(_("This item is in the queue already."))
    if document := item.document:
        require_clerk(actor, document)
    if not can_restore(actor, item):
        raise PermissionDenied(_("This item cannot be returned to the queue."))
    for attachment in item.attachments.select_related("content", "document"):
        is_message = item.is_mail and attachment.content.sha256 == item.sha256
        item.files.create(name=attachment.name, content=attachment.content, is_message=is_message)
        item.title = item.title or attachment.name
        if attachment.document.in_force:
            remove_file(actor, attachment)
    RESTORED.record(actor, item.document_id, item=item.pk)
    item.attachments.clear()
    if document and document.access == Access.ORDINARY:
        item.document = None
    item.state, item.reason, item.is_restored = Item.State.WAITING, "", True
    item.decided_by = item.decided_at = None
    item.save()
    queue_item(item)
