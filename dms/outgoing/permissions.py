"""Who may send, recall, approve and sign. Each `can_` presumes a draft that the user sees."""

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.documents.models import Access, Document, Link
from dms.documents.permissions import can_edit_draft, require_editor, require_impartial, require_unsigned
from dms.documents.visibility import is_journal_clerk
from dms.outgoing.models import Visa
from dms.people.models import User
from dms.people.permissions import own_parties, substituted_parties


def is_own_draft(document: Document) -> bool:
    """A draft of the office's own document, rather than a half-filled card of one that came in."""
    return document.state == Document.State.DRAFT and document.journal.is_own


def can_write(user: User, document: Document) -> bool:
    """Change its text, send it for approval, and recall it."""
    return is_own_draft(document) and not document.signed_at and can_edit_draft(user, document)


def require_own_draft(document: Document) -> None:
    """Also brings `document` up to date, as it was read before the lock was taken."""
    document.refresh_from_db()
    if not is_own_draft(document):
        raise Conflict(_("This is not a draft of the office's own document."))
    require_unsigned(document)


def require_impartial_to_reply(actor: User, draft: Document) -> None:
    for link in draft.links.filter(type__in=Link.REPLIES).select_related("target"):
        require_impartial(actor, link.target)


def require_writer(actor: User, document: Document) -> None:
    require_own_draft(document)
    require_editor(actor, document)
    require_impartial_to_reply(actor, document)


def decidable_visas(user: User) -> QuerySet[Visa]:
    """The visas that wait for this user: their own, their units', and on ordinary drafts those that they stand in for.

    Nobody approves their own draft or handles a reply to a complaint about themselves. An author signs only if named.
    """
    own = own_parties(user)
    theirs = Q(party__in=own) & (Q(signs=True) | ~Q(round__author__in=own))
    if absent := substituted_parties(user):
        theirs |= Q(party__in=absent, round__document__access=Access.ORDINARY) & ~Q(round__author__in=own)
    replies = Link.objects.filter(source=OuterRef("round__document"), type__in=Link.REPLIES)
    about_them = Q(Exists(replies.filter(target__subject__in=own))) | Q(round__document__subject__in=own)
    return Visa.objects.filter(theirs, waiting=True).exclude(about_them)


def can_attach_signature(user: User, document: Document) -> bool:
    """A scan or a signature file: a clerk of the journal brings it, or the signer."""
    if not is_own_draft(document) or document.signed_at:
        return False
    signs = decidable_visas(user).filter(round__document=document, signs=True)
    return is_journal_clerk(user, document.journal_id) or signs.exists()


def require_signature_bearer(actor: User, document: Document) -> None:
    require_own_draft(document)
    if not can_attach_signature(actor, document):
        raise PermissionDenied(_("A signed copy is attached by a clerk of this journal or by the signer."))
