"""Draft resolutions: a clerk prepares one, and a manager approves it from the queue."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.corrections import correct_document
from dms.documents.models import Document
from dms.documents.permissions import require_clerk
from dms.history.actions import Action
from dms.history.selectors import latest_cursor
from dms.people.models import Party, User
from dms.resolutions.actions.assignments import Item, validate_item, write_resolution
from dms.resolutions.models import DraftAppointee, DraftResolution, Resolution
from dms.resolutions.permissions import TaskPermissions, complained_of, manager_logins, require_approver
from dms.resolutions.selectors import awaits_resolution, to_resolve
from dms.resolutions.validators import clean_note

DRAFTED = Action("resolution.drafted", gettext_lazy("Draft resolution prepared"))
DRAFT_WITHDRAWN = Action("resolution.draft_withdrawn", gettext_lazy("Draft resolution withdrawn"))


def require_drafter(actor: User, document: Document) -> None:
    require_clerk(actor, document)
    if not awaits_resolution(document):
        raise Conflict(_("This document does not wait for a resolution."))


@change()
def prepare_draft(actor: User, document: Document, item: Item, addressee: Party | None = None) -> None:
    """Replaces any earlier draft. `addressee` is a manager to add to the card's addressees, so that it reaches them."""
    require_drafter(actor, document)
    permissions = TaskPermissions(actor)
    validate_item(permissions, document, item)
    if addressee and addressee not in document.addressees:
        if addressee.pk in complained_of(document) or not manager_logins().filter(party=addressee).exists():
            raise ValidationError({"addressee": _("Choose a manager who has a login and is not complained of.")})
        correct_document(actor, document, {"addressees": [*document.addressees, addressee]}, None)
    DraftResolution.objects.filter(document=document).delete()
    draft = DraftResolution.objects.create(
        document=document,
        prepared_by=permissions.party,
        text=clean_note(item.text, "text", required=False),
        due_on=item.due_on,
        for_information=item.for_information,
    )
    DraftAppointee.objects.bulk_create(
        DraftAppointee(draft=draft, party=party, in_route=party in item.route)
        for party in (*item.executors, *item.route)
    )
    DRAFTED.record(actor, document.pk)


@change()
def withdraw_draft(actor: User, document: Document) -> None:
    require_clerk(actor, document)
    if DraftResolution.objects.filter(document=document).delete()[0]:
        DRAFT_WITHDRAWN.record(actor, document.pk)


@change()
def approve_draft(actor: User, document: Document, item: Item, seen: int) -> Resolution:
    """Write the resolution that the manager had on screen, unless anything has happened to the document since.

    `seen` is the document's history cursor when it was shown.
    """
    document.refresh_from_db()
    if not to_resolve(require_approver(actor, document)).filter(pk=document.pk).exists():
        raise Conflict(_("This document does not wait for your resolution."))
    if seen != latest_cursor(document.pk):
        raise Conflict(_("The document or its draft changed after you opened it. Nothing was sent: look at it again."))
    return write_resolution(actor, document, [item])
