"""Outgoing letters: preparing a reply, linking it, and closing what it answers."""

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict, change
from dms.documents.actions.completion import mark_reopened
from dms.documents.actions.links import link_documents, unlink_documents
from dms.documents.actions.registration import save_draft
from dms.documents.card import Card, add_participants
from dms.documents.models import Document, Journal, Link, Participant
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.permissions import (
    can_edit_draft,
    can_prepare_reply,
    require_impartial,
    require_in_force,
)
from dms.documents.visibility import can_see, kept_journals, visible_to
from dms.notices.actions import notify
from dms.people.models import User
from dms.resolutions.actions.closing import complete_by_letter
from dms.resolutions.deadlines import is_appeal
from dms.resolutions.models import Task
from dms.resolutions.selectors import is_answered, replies_to_sender


@change()
def prepare_reply(actor: User, document: Document, *, interim: bool = False) -> Document:
    """A draft of an outgoing letter, with the recipient and the reference filled in; or the one already begun."""
    document.refresh_from_db()
    if not (can_prepare_reply(actor, document) and can_see(actor, document)):
        raise PermissionDenied(_("You cannot prepare a reply to this document."))
    require_in_force(document)
    link_type = Link.Type.INTERIM_REPLY if interim else Link.Type.REPLY
    drafts = visible_to(actor).filter(state=Document.State.DRAFT, correspondent=document.correspondent)
    for begun in drafts.filter(links__target=document, links__type=link_type):
        if begun.signed_at or can_edit_draft(actor, begun):
            return begun
    outgoing = Journal.objects.filter(type=Journal.Type.OUTGOING).order_by("id")
    journal = outgoing.filter(pk__in=kept_journals(actor)).first() or outgoing.first()
    if journal is None:
        raise Conflict(_("The office has no journal of outgoing letters."))
    number = document.sender_number or document.number
    day = document.sender_date if document.sender_number else timezone.localdate(document.registered_at)
    reference = _("In reply to No. %(number)s") % {"number": number}
    if day:
        reference += " " + _("of %(date)s") % {"date": f"{day:%d.%m.%Y}"}
    card = Card(
        journal=journal,
        summary=". ".join(filter(None, [reference, document.summary]))[:LONGEST_SUMMARY],
        correspondent=document.correspondent,
        co_applicants=list(document.co_applicants.all()),
        access=document.access,
    )
    draft = save_draft(actor, card)
    # The clerk who registered a restricted letter must be able to register its reply.
    add_participants(draft, [document.registrar], Participant.Reason.WORK)
    link_documents(actor, draft, link_type, document)
    return draft


def answered_by(letter: Document) -> list[Document]:
    return list(Document.objects.filter(pk__in=replies_to_sender().filter(source=letter).values("target")))


def reopen_if_unanswered(actor: User, document: Document, letter: Document) -> None:
    """After `letter` stopped being the reply: reopen an appeal, or another document that it had completed."""
    if letter.dispatched_at is None or document.state != Document.State.COMPLETED or is_answered(document):
        return
    if document.destroyed_at:
        return
    if is_appeal(document) or document.completed_at == max(letter.dispatched_at, document.registered_at):
        require_impartial(actor, document)
        event = mark_reopened(actor, document)
        leads = document.tasks.filter(parent=None, role=Task.Role.LEAD).exclude(state__in=Task.WITHDRAWN)
        notify([document.registrar_id, *leads.values_list("appointed", flat=True)], event)


@change()
def link(actor: User, source: Document, link_type: str, target: Document) -> Link:
    """Link two cards. A reply that is already dispatched completes what it answers."""
    target.refresh_from_db()
    made = link_documents(actor, source, link_type, target)
    if link_type == Link.Type.REPLY:
        require_impartial(actor, target)
    if source.dispatched_at and target in answered_by(source):
        complete_by_letter(actor, target, source.dispatched_at)
    return made


@change()
def unlink(actor: User, existing: Link) -> None:
    answered = [one for one in answered_by(existing.source) if one == existing.target]
    unlink_documents(actor, existing)
    for document in answered:
        reopen_if_unanswered(actor, document, existing.source)
