"""Putting right a card that was registered in the wrong journal."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.corrections import annul_document
from dms.documents.actions.links import move_links
from dms.documents.actions.registration import register_copy
from dms.documents.models import Document, Journal, Link, Participant
from dms.documents.permissions import can_reregister, require_clerk
from dms.documents.search.index import reindex
from dms.documents.signals import card_reregistered
from dms.documents.validation import require_as_signed
from dms.files.models import Attachment
from dms.history.actions import Action
from dms.notices.models import Notice
from dms.people.models import User
from dms.resolutions.deadlines import DeadlineRules, revise_deadline
from dms.resolutions.models import DraftResolution, Extension, Resolution, Task, Term

REREGISTERED = Action("document.reregistered", gettext_lazy("Taken over from another journal"))


@change()
def reregister_card(actor: User, document: Document, journal: Journal) -> Document:
    """Annul the card and give its contents, files, links and work to a new one. The date of registration stays."""
    require_clerk(actor, document)
    if not can_reregister(actor, document):
        raise Conflict(_("Only a document that is in progress and has not been dispatched can be re-registered."))
    if journal == document.journal:
        raise ValidationError({"journal": _("The card is in this journal already.")})
    if journal.type != Journal.Type.OUTGOING and document.links.filter(type__in=Link.REPLIES).exists():
        message = _("A reply stays in a journal of outgoing letters: only from there can it be sent.")
        raise ValidationError({"journal": message})
    require_as_signed(document, {"journal": journal})

    successor = register_copy(actor, document, journal)
    move_links(document, successor)
    for model in (Attachment, Resolution, DraftResolution, Task, Extension, Notice):
        model.objects.filter(document=document).update(document=successor)
    card_reregistered.send(Document, former=document, successor=successor)
    # Whoever is later shut out of the new card must not go on reading the old one.
    document.participants.filter(reason__in=[Participant.Reason.WORK, Participant.Reason.GRANTED]).delete()
    REREGISTERED.record(actor, successor.pk, note=f"{document.journal}, {document.number}", former_document=document.pk)
    _carry_deadline(actor, document, successor)
    reason = _("Re-registered in the journal “%(journal)s”.") % {"journal": journal}
    annul_document(actor, document, reason)
    reindex([successor.pk])
    return successor


def _carry_deadline(actor: User, former: Document, successor: Document) -> None:
    """A date that a person set stays, unless the law allows less. Otherwise the new journal's rules set it."""
    by_rules = any(counted.due_on == former.due_on for counted in Term.objects.filter(document=former))
    legal = DeadlineRules(successor).legal()
    if former.due_on and not by_rules and not (legal and former.due_on > legal.due_on):
        return
    successor.due_on = None
    revise_deadline(actor, successor, former.due_on)
