"""Links between cards, and the cards that may deserve one."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.access import restrict_copies
from dms.documents.models import Document, Journal, Link
from dms.documents.permissions import require_editor, require_unsigned
from dms.documents.signals import draft_changed
from dms.documents.visibility import can_see
from dms.history.actions import Action
from dms.people.models import User

LINKED = Action("document.linked", gettext_lazy("Link added"))
UNLINKED = Action("document.unlinked", gettext_lazy("Link removed"))


@change()
def link_documents(actor: User, source: Document, link_type: str, target: Document) -> Link:
    require_editor(actor, source)
    require_unsigned(source)
    if not can_see(actor, target):
        raise PermissionDenied
    if target == source or not target.in_force:
        raise ValidationError({"target": _("Choose another registered document.")})
    if link_type in Link.REPLIES and source.journal.type != Journal.Type.OUTGOING:
        raise ValidationError({"type": _("Only an outgoing letter can be a reply.")})
    if Link.objects.filter(Q(source=source, target=target) | Q(source=target, target=source)).exists():
        raise ValidationError({"target": _("These documents are already linked.")})
    link = Link.objects.create(source=source, target=target, type=link_type)
    _record(LINKED, actor, link)
    if link_type in Link.REPLIES:
        restrict_copies(actor, Document.objects.get(pk=target.pk))
        source.refresh_from_db(fields=["access", "version"])
    return link


@change()
def unlink_documents(actor: User, link: Link) -> None:
    require_editor(actor, link.source)
    require_unsigned(link.source)
    if link.type == Link.Type.REREGISTERED:
        raise Conflict(_("The link to a card's earlier registration stays."))
    _record(UNLINKED, actor, link)
    link.delete()


def move_links(former: Document, successor: Document) -> None:
    """A step of re-registration: the new card takes over every link, and gains one to the old card."""
    former.links.update(source=successor)
    former.backlinks.update(target=successor)
    Link.objects.create(source=successor, target=former, type=Link.Type.REREGISTERED)


def _record(action: Action, actor: User, link: Link) -> None:
    # Only the other card's id: whoever shows history names that card to those who may see it.
    action.record(actor, link.source_id, type=link.type, other_document=link.target_id, outgoing=True)
    action.record(actor, link.target_id, type=link.type, other_document=link.source_id, outgoing=False)
    if link.source.state == Document.State.DRAFT:
        draft_changed.send(Document, actor=actor, draft=link.source)
