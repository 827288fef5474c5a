"""Erasing one file for good: a clerk and an administrator decide it together, in either order."""

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.archive.actions.filing import checked_reason, require_guard
from dms.archive.apps import ERASE
from dms.archive.erasure.files import erase_file
from dms.archive.models import FileErasure, Hold, Placement
from dms.archive.permissions import can_confirm, can_take_part, require, require_settled_logins
from dms.archive.selectors import held_documents
from dms.db.transaction import Conflict, change
from dms.documents.models import Document
from dms.documents.signals import draft_changed
from dms.files.models import Attachment
from dms.history.actions import Action
from dms.jobs.queue import enqueue
from dms.notices.actions import notify
from dms.people.models import Role, User

ASKED = Action("archive.erasure_asked", gettext_lazy("Erasure of a file requested"))
DECLINED = Action("archive.erasure_declined", gettext_lazy("Erasure of a file called off"))
ERASED = Action("archive.file_erased", gettext_lazy("File erased"))


def _require_not_held(document: Document) -> None:
    if Document.objects.filter(held_documents(), pk=document.pk).exists():
        raise Conflict(_("The document is on hold, so nothing of it can be erased."))


@change()
def ask_erasure(actor: User, file: Attachment, reason: str) -> FileErasure:
    """Any version will do, and so will one that has been removed from its card."""
    require(not actor.is_operator)
    stored = Attachment.objects.filter(pk=file.pk, erasure=None).first()
    require_guard(actor, (stored or file).document)
    _require_not_held((stored or file).document)
    if stored is None:
        raise Conflict(_("This file has been erased, or waits for the second decision."))
    erasure = FileErasure.objects.create(
        document=stored.document, file=stored, reason=checked_reason(reason), asked_by=actor, asked_as=actor.role
    )
    event = ASKED.record(actor, stored.document_id, erasure=erasure.pk, note=erasure.reason)
    # All who can call it off, and not only those who can confirm it.
    keepers = User.objects.filter(is_active=True, role__in=[Role.CLERK, Role.ADMIN])
    notify([user.party_id for user in keepers if can_take_part(user, erasure)], event)
    return erasure


def _waiting(actor: User, erasure: FileErasure) -> FileErasure:
    stored = FileErasure.objects.filter(pk=erasure.pk, confirmed_at=None).exclude(file=None).first()
    require_guard(actor, (stored or erasure).document)
    if stored is None:
        raise Conflict(_("This has already been decided."))
    return stored


@change()
def decline_erasure(actor: User, erasure: FileErasure) -> None:
    erasure = _waiting(actor, erasure)
    DECLINED.record(actor, erasure.document_id, erasure=erasure.pk)
    erasure.delete()


@change()
def confirm_erasure(actor: User, erasure: FileErasure) -> FileErasure:
    erasure = _waiting(actor, erasure)
    document, file = erasure.document, erasure.file
    assert file is not None
    if not can_confirm(actor, erasure):
        raise PermissionDenied(_("A file is erased by two different people: a clerk and an administrator."))
    require_settled_logins(actor, erasure)
    _require_not_held(document)
    erase_file(file)
    erasure.file, erasure.confirmed_by, erasure.confirmed_at = None, actor, timezone.now()
    erasure.save()
    ERASED.record(actor, document.pk, erasure=erasure.pk, note=f"{erasure.asked_by}; {actor}")
    if document.state == Document.State.DRAFT and file.current and not document.signed_at:
        draft_changed.send(Document, actor=actor, draft=document)
    enqueue(ERASE)
    return erasure


def follow_card(former: Document, successor: Document, **signal: object) -> None:
    """Receives `card_reregistered`: requests go with their files, and a hold with the document."""
    FileErasure.objects.filter(document=former).update(document=successor)
    Hold.objects.filter(document=former).update(document=successor)
    Placement.objects.filter(document=former).update(document=successor)
