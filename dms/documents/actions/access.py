"""Confidential and restricted documents: who looked at them, and letting someone in."""

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.documents.card import add_participants
from dms.documents.models import Access, Document, Participant, Viewing
from dms.documents.permissions import require_custodian
from dms.history.actions import Action
from dms.people.models import Party, User

GRANTED = Action("document.access_granted", gettext_lazy("Access granted"))
WITHDRAWN = Action("document.access_withdrawn", gettext_lazy("Access withdrawn"))


def log_access(user: User, document: Document, what: str) -> None:
    """`what` is "card", "search", "export", or a file's name. Ordinary documents are not logged."""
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
def withdraw_access(actor: User, document: Document, party: Party) -> None:
    """Takes back a grant. Those who take part in the work keep their access."""
    require_custodian(actor, document)
    deleted, _counts = document.participants.filter(party=party, reason=Participant.Reason.GRANTED).delete()
    if deleted:
        WITHDRAWN.record(actor, document.pk, party=party.pk, note=str(party))
