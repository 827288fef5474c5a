"""Who may do what to a card. Actions ask here, and so do pages, to choose their buttons.

Each `can_` presumes a card that the user sees; who sees what is in `visibility`.
"""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.documents.models import Access, Document, Journal, Participant
from dms.documents.visibility import can_see, is_journal_clerk, kept_journals
from dms.people.models import Role, User
from dms.people.permissions import own_parties


def is_complained_of(user: User, document: Document) -> bool:
    """The complaint is about this user, or about a unit that they head."""
    return document.subject_id is not None and document.subject_id in own_parties(user)


def can_manage(user: User, document: Document) -> bool:
    """Correct, link, close, annul, dispatch and re-register."""
    return is_journal_clerk(user, document.journal_id) and not is_complained_of(user, document)


def draft_journals(user: User) -> QuerySet[Journal]:
    """Clerks draft in the journals that they keep. Anyone drafts the office's own documents."""
    return Journal.objects.filter(pk__in=kept_journals(user)) | Journal.objects.filter(type__in=Journal.OWN_TYPES)


def can_edit_draft(user: User, draft: Document) -> bool:
    """Change or delete it, its links and its files. Others who take part in a draft only read it.

    So does a clerk who is to approve it. Once it is signed, only clerks fill in the rest of its card.
    """
    is_clerk = is_journal_clerk(user, draft.journal_id)
    if draft.signed_at:
        return is_clerk
    reasons = set(draft.participants.filter(party__in=own_parties(user)).values_list("reason", flat=True))
    return Participant.Reason.REGISTRAR in reasons or (is_clerk and Participant.Reason.APPROVAL not in reasons)


def can_change_links(user: User, document: Document) -> bool:
    return not document.signed_at and can_edit(user, document)


def can_edit(user: User, document: Document) -> bool:
    if document.state == Document.State.DRAFT:
        return can_edit_draft(user, document)
    return document.in_force and can_manage(user, document)


def can_reregister(user: User, document: Document) -> bool:
    return document.state == Document.State.OPEN and not document.dispatch_has_begun and can_manage(user, document)


def can_prepare_reply(user: User, document: Document) -> bool:
    answerable = document.journal.type in (Journal.Type.INCOMING, Journal.Type.APPEALS)
    return answerable and not document.destroyed_at and user.role != Role.ADMIN and not is_complained_of(user, document)


def can_set_results(user: User, document: Document) -> bool:
    allowed = user.role == Role.MANAGER or is_journal_clerk(user, document.journal_id)
    return document.journal.type == Journal.Type.APPEALS and allowed and not is_complained_of(user, document)


def can_manage_access(user: User, document: Document) -> bool:
    return user.is_custodian and document.access != Access.ORDINARY


def can_change_files(user: User, document: Document) -> bool:
    """A signed order or memo goes on taking the results of its tasks, beside the files that were signed."""
    if document.signed_at and not (document.in_force and document.journal.type == Journal.Type.INTERNAL):
        return False
    if document.state == Document.State.DRAFT:
        return can_edit_draft(user, document)
    return document.in_force and not document.dispatch_has_begun and not is_complained_of(user, document)


def require_intact(document: Document) -> None:
    if document.destroyed_at:
        raise Conflict(_("This document has been destroyed."))


def require_in_force(document: Document) -> None:
    require_intact(document)
    if document.state == Document.State.DRAFT:
        raise Conflict(_("This is still a draft."))
    if document.state == Document.State.ANNULLED:
        raise Conflict(_("This card has been annulled."))


def require_unsigned(document: Document) -> None:
    if Document.objects.filter(pk=document.pk, signed_at__isnull=False).exists():
        raise Conflict(_("This document has been signed, so it cannot be changed."))


def require_version(document: Document, version: int | None) -> None:
    if version is not None and version != document.version:
        raise Conflict(_("Someone else has changed this card since you opened it."))


def require_impartial(actor: User, document: Document) -> None:
    if is_complained_of(actor, document):
        raise PermissionDenied(_("This complaint is about you, so someone else must handle it."))


def require_clerk(actor: User, document: Document) -> None:
    """Also brings `document` up to date, as it was read before the lock was taken."""
    document.refresh_from_db()
    if not (can_see(actor, document) and can_manage(actor, document)):
        require_impartial(actor, document)
        raise PermissionDenied(_("Only a clerk of this journal can do this."))
    require_intact(document)


def require_editor(actor: User, document: Document) -> None:
    if document.state != Document.State.DRAFT:
        require_clerk(actor, document)
        require_in_force(document)
    elif not (can_see(actor, document) and can_edit_draft(actor, document)):
        require_unsigned(document)
        raise PermissionDenied(_("Only its author or a clerk of its journal can change a draft."))


def require_custodian(actor: User, document: Document) -> None:
    if not (actor.is_custodian and can_see(actor, document)):
        raise PermissionDenied(_("Only a custodian can change who has access."))
    if not can_manage_access(actor, document):
        raise ValidationError(_("This document is not restricted."))


def require_changeable_files(actor: User, document: Document) -> None:
    stored = Document.objects.get(pk=document.pk)
    if can_change_files(actor, stored):
        return
    require_impartial(actor, stored)
    require_intact(stored)
    require_unsigned(stored)
    if stored.state == Document.State.ANNULLED:
        raise Conflict(_("The files of an annulled document cannot be changed."))
    if stored.dispatch_has_begun:
        raise Conflict(_("This letter has been dispatched, so its files cannot be changed."))
    raise PermissionDenied(_("Only its author or a clerk of its journal can change a draft."))
