"""Outgoing letters: preparing a reply, dispatching it, and closing what it answers."""

from datetime import date, datetime, time

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.completion import mark_completed, mark_reopened
from dms.documents.actions.links import link_documents, unlink_documents
from dms.documents.actions.registration import save_draft
from dms.documents.card import Card, add_participants
from dms.documents.models import Body, Document, Journal, Link, Participant
from dms.documents.models.cards import LONGEST_SUMMARY
from dms.documents.permissions import require_clerk, require_in_force
from dms.documents.visibility import can_see, kept_journals
from dms.history.actions import Action
from dms.people.models import Role, User
from dms.resolutions.actions.closing import finish_open_tasks
from dms.resolutions.models import Task
from dms.text.names import one_line

DISPATCHED = Action("document.dispatched", gettext_lazy("Dispatched"))


def may_prepare_reply(user: User, document: Document) -> bool:
    return user.role != Role.ADMIN and document.journal.type in (Journal.Type.INCOMING, Journal.Type.APPEALS)


@change()
def prepare_reply(actor: User, document: Document, *, interim: bool = False) -> Document:
    """A draft of an outgoing letter, with the recipient and the reference filled in."""
    document.refresh_from_db()
    if not (may_prepare_reply(actor, document) and can_see(actor, document)):
        raise PermissionDenied(_("You cannot prepare a reply to this document."))
    require_in_force(document)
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
    link_documents(actor, draft, Link.Type.INTERIM_REPLY if interim else Link.Type.REPLY, document)
    return draft


@change()
def dispatch(actor: User, letter: Document, method: str = "", on: date | None = None) -> None:
    require_clerk(actor, letter)
    require_in_force(letter)
    if letter.journal.type != Journal.Type.OUTGOING:
        raise Conflict(_("Only an outgoing letter can be dispatched."))
    if letter.dispatched_at:
        raise Conflict(_("This letter has already been dispatched."))
    today = timezone.localdate()
    if on and not timezone.localdate(letter.registered_at) <= on <= today:
        raise ValidationError({"on": _("Give a date from registration up to today.")})
    day_end = timezone.make_aware(datetime.combine(on or today, time(23, 59, 59)))
    letter.dispatched_at = min(day_end, timezone.now())
    letter.save(update_fields=["dispatched_at"])
    Body.objects.filter(pk=letter.pk).update(dispatch_method=one_line(method)[:200])
    DISPATCHED.record(actor, letter.pk, note=one_line(method))
    _close(actor, letter, letter.dispatched_at)
    for link in letter.links.filter(type=Link.Type.REPLY):
        _close(actor, link.target, letter.dispatched_at)


def _close(actor: User, document: Document, at: datetime) -> None:
    """An appeal ends with its reply. Another document may have items that the letter does not settle."""
    is_appeal = document.journal.type == Journal.Type.APPEALS
    if document.state == Document.State.OPEN and (
        is_appeal or not document.tasks.filter(state__in=Task.UNFINISHED).exists()
    ):
        finish_open_tasks(actor, document)
        mark_completed(actor, document, max(at, document.registered_at))


def reopen_if_unanswered(actor: User, document: Document) -> None:
    replies = document.backlinks.filter(type=Link.Type.REPLY, source__dispatched_at__isnull=False)
    answered = replies.exclude(source__state=Document.State.ANNULLED).exists()
    if document.journal.type == Journal.Type.APPEALS and document.state == Document.State.COMPLETED and not answered:
        mark_reopened(actor, document)


@change()
def link(actor: User, source: Document, link_type: str, target: Document) -> Link:
    """Link two cards. A reply that is already dispatched closes what it answers."""
    target.refresh_from_db()
    made = link_documents(actor, source, link_type, target)
    if link_type == Link.Type.REPLY and source.dispatched_at:
        _close(actor, target, source.dispatched_at)
    return made


@change()
def unlink(actor: User, existing: Link) -> None:
    unlink_documents(actor, existing)
    if existing.type == Link.Type.REPLY and existing.source.dispatched_at:
        reopen_if_unanswered(actor, existing.target)
