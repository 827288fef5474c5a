"""Confidential and restricted documents: who looked at them, and letting someone in."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.actions.addressing import address_by_default
from dms.documents.card import add_participants
from dms.documents.models import Access, Document, Link, Participant, Viewing
from dms.documents.permissions import require_custodian
from dms.documents.search.index import reindex
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.people.models import Party, User

GRANTED = Action("document.access_granted", gettext_lazy("Access granted"))
WITHDRAWN = Action("document.access_withdrawn", gettext_lazy("Access withdrawn"))
RESTRICTED = Action("document.restricted", gettext_lazy("Restricted, like the document that it was made from"))


def log_access(user: User, document: Document, what: str) -> None:
    """`what` is "card", "history", "search", "export", or a file's name. Ordinary documents are not logged."""
    if document.access != Access.ORDINARY:
        log_accesses(user, Document.objects.filter(pk=document.pk), what)


def log_accesses(user: User, documents: QuerySet[Document], what: str) -> None:
    closed = documents.exclude(access=Access.ORDINARY).order_by().values_list("id", flat=True)
    Viewing.objects.bulk_create(
        Viewing(document_id=pk, login=user.username, name=str(user), what=what[:300]) for pk in closed
    )


@change()
def grant_access(actor: User, document: Document, party: Party) -> None:
    require_custodian(actor, document)
    add_participants(document, [party], Participant.Reason.GRANTED)
    GRANTED.record(actor, document.pk, party=party.pk, note=str(party))


@change()
def withdraw_access(actor: User, document: Document, party: Party, *, work_too: bool = False) -> None:
    """Takes back a grant, and with `work_too` the access that a task gave."""
    require_custodian(actor, document)
    reasons = [Participant.Reason.GRANTED, *([Participant.Reason.WORK] if work_too else [])]
    deleted, _counts = document.participants.filter(party=party, reason__in=reasons).delete()
    if deleted:
        shut_out_of_replies(document, Party.objects.filter(pk=party.pk))
        WITHDRAWN.record(actor, document.pk, party=party.pk, note=str(party))


def shut_out_of_replies(document: Document, parties: QuerySet[Party]) -> None:
    """For those of `parties` who no longer take part in the card: a reply that they began repeats its words."""
    replies = document.backlinks.filter(type__in=Link.REPLIES).values("source")
    outside = parties.exclude(pk__in=document.participants.values("party"))
    Participant.objects.filter(document__in=replies, party__in=outside).delete()


@change()
def restrict_copies(actor: User, original: Document) -> None:
    """A step of other changes: close what repeats the original's words at least as tightly as the original.

    That is its replies, their replies, and the annulled card that it had in another journal.
    """
    if original.access != Access.ORDINARY:
        address_by_default(original)
    replies = Link.objects.filter(target=original, type__in=Link.REPLIES).values("source")
    former = Link.objects.filter(source=original, type=Link.Type.REREGISTERED).values("target")
    too_open = Access.more_open_than(original.access)
    for copy in Document.objects.filter(Q(pk__in=replies) | Q(pk__in=former), access__in=too_open):
        RESTRICTED.record(actor, copy.pk, changes={"access": [copy.access, original.access]})
        copy.access, copy.version = original.access, copy.version + 1
        copy.save(update_fields=["access", "version"])
        # Someone must still be able to register and send a reply.
        clerk = actor.party if not actor.is_operator and can_see(actor, original) else None
        add_participants(copy, [original.registrar, clerk], Participant.Reason.WORK)
        reindex([copy.pk])
        restrict_copies(actor, copy)
