"""Creating cards: drafts, and registration under a number."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.addressing import address_by_default
from dms.documents.card import Card, add_participants, set_columns, write_related
from dms.documents.models import Body, Document, DraftExecutor, Journal, Participant
from dms.documents.numbers import give_number
from dms.documents.permissions import draft_journals, require_editor, require_unsigned, require_version
from dms.documents.search.index import reindex, unindex
from dms.documents.signals import draft_changed, draft_registering
from dms.documents.validation import require_as_signed, require_content, validate_card, validate_registered_at
from dms.documents.visibility import can_see, is_journal_clerk, kept_journals
from dms.history.actions import Action
from dms.people.models import Party, Role, User
from dms.people.permissions import require_role
from dms.text.names import clean

REGISTERED = Action("document.registered", gettext_lazy("Registered"))
DRAFT_SAVED = Action("document.draft_saved", gettext_lazy("Draft saved"))
DRAFT_DELETED = Action("document.draft_deleted", gettext_lazy("Draft deleted"))


def default_journal(actor: User) -> Journal:
    journals = kept_journals(actor)
    journal = journals.filter(type=Journal.Type.INCOMING).first() or journals.first()
    if journal is None:
        raise PermissionDenied(_("You do not keep any journal."))
    return journal


def _outgoing_journal() -> Journal:
    journal = Journal.objects.filter(type=Journal.Type.OUTGOING).order_by("id").first()
    if journal is None:
        raise PermissionDenied(_("You do not keep any journal."))
    return journal


def _new_document(actor: User, card: Card) -> Document:
    party = None if actor.is_operator else actor.party
    department = party and (party if party.is_unit else party.unit)
    journal = card.get("journal") or default_journal(actor)
    return Document(journal=journal, registrar=party, operator=party, department=department)


def _editable_draft(actor: User, draft: Document) -> Document:
    if not can_see(actor, draft):
        raise PermissionDenied
    draft = Document.objects.get(pk=draft.pk)
    if draft.state != Document.State.DRAFT:
        raise Conflict(_("This document is not a draft: it is registered as %(number)s.") % {"number": draft.number})
    require_editor(actor, draft)
    return draft


def _store(document: Document, card: Card) -> None:
    is_new = document.pk is None
    document.save()
    if is_new:
        card = card.copy()
        Body.objects.create(document=document, text=clean(card.pop("text", "")))
    write_related(document, card)
    reindex([document.pk])


@change()
def register_document(
    actor: User, card: Card, *, draft: Document | None = None, version: int | None = None, at: datetime | None = None
) -> Document:
    """Give a new card, or a draft with `card` laid over it, the journal's next number."""
    require_role(actor, Role.CLERK)
    document = _editable_draft(actor, draft) if draft else _new_document(actor, card)
    require_as_signed(document, card)
    document.registered_at = at or timezone.now()
    validate_registered_at(document.registered_at)
    document.year = timezone.localdate(document.registered_at).year
    set_columns(actor, document, card)
    validate_card(document, card)
    if not is_journal_clerk(actor, document.journal_id):
        raise PermissionDenied(_("You do not keep this journal."))
    require_content(document, card)

    author = document.registrar
    if draft:
        require_version(document, version)
        document.version += 1
        document.registrar = author if actor.is_operator else actor.party
        document.draft_executors.all().delete()
    document.state = Document.State.OPEN
    give_number(document)
    _store(document, card)
    address_by_default(document)
    # Whoever drafted a letter goes on seeing it.
    add_participants(document, {author, document.registrar}, Participant.Reason.REGISTRAR)
    if draft:
        draft_registering.send(Document, actor=actor, draft=document)
    REGISTERED.record(actor, document.pk, note=document.number)
    return document


def register_copy(actor: User, original: Document, journal: Journal) -> Document:
    """A step of re-registration: the same card under another journal's number, with the same people in it."""
    if not is_journal_clerk(actor, journal.pk):
        raise PermissionDenied(_("You do not keep this journal."))
    copy = Document.objects.get(pk=original.pk)
    copy.pk, copy.journal, copy.batch, copy.version = None, journal, None, 1
    give_number(copy)
    # An outside system's id names one card, the one in force.
    Document.objects.filter(pk=original.pk).update(external_id="")
    copy.save()
    Body.objects.create(document=copy, text=original.body.text)
    copy.co_applicants.set(original.co_applicants.all())
    for related in (original.filings, original.former_filings, original.values, original.participants):
        rows: list[Any] = list(related.order_by("id"))
        for row in rows:
            row.pk, row.document = None, copy
        related.model.objects.bulk_create(rows)
    address_by_default(copy)
    REGISTERED.record(actor, copy.pk, note=copy.number)
    return copy


@change()
def save_draft(
    actor: User,
    card: Card,
    executors: Sequence[Party] | None = None,
    *,
    draft: Document | None = None,
    version: int | None = None,
) -> Document:
    """Keep a card without a number. Without `executors`, it keeps those that it had."""
    if not (draft or card.get("journal") or kept_journals(actor).exists()):
        card = {**card, "journal": _outgoing_journal()}
    document = _editable_draft(actor, draft) if draft else _new_document(actor, card)
    if draft:
        require_as_signed(document, card)
        require_version(document, version)
        document.version += 1
    document.state, document.registered_at = Document.State.DRAFT, timezone.now()
    document.year = timezone.localdate().year
    set_columns(actor, document, card)
    validate_card(document, card)
    if not draft_journals(actor).filter(pk=document.journal_id).exists():
        raise PermissionDenied(_("You do not keep this journal."))
    _store(document, card)
    add_participants(document, [document.registrar], Participant.Reason.REGISTRAR)
    if executors is not None:
        _choose_executors(actor, document, executors)
    DRAFT_SAVED.record(actor, document.pk)
    draft_changed.send(Document, actor=actor, draft=document)
    return document


def _choose_executors(actor: User, draft: Document, executors: Sequence[Party]) -> None:
    if executors and not is_journal_clerk(actor, draft.journal_id):
        raise PermissionDenied(_("Only a clerk of this journal chooses the executors."))
    draft.draft_executors.all().delete()
    DraftExecutor.objects.bulk_create(DraftExecutor(document=draft, party=one) for one in dict.fromkeys(executors))


@change()
def delete_draft(actor: User, draft: Document) -> None:
    draft = _editable_draft(actor, draft)
    require_unsigned(draft)
    draft_changed.send(Document, actor=actor, draft=draft)
    DRAFT_DELETED.record(actor, draft.pk)
    unindex([draft.pk])
    draft.delete()
