"""Taking back the cards that an import added."""

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import Conflict, change
from dms.documents.actions.refiling import REFILED
from dms.documents.models import Batch, Document, Link, Viewing
from dms.documents.visibility import visible_to
from dms.exchange.importer.updates import IMPORTED, MERGED, UPDATED
from dms.exchange.models import Upload
from dms.exchange.permissions import require_no_import
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import Role, User, operator
from dms.people.permissions import require_role

UNDONE = Action("import.undone", gettext_lazy("Import undone"))
REMOVED = Action("document.import_undone", gettext_lazy("Removed with its import"))
VIEWED = Action("document.viewed_before_removal", gettext_lazy("Viewed before its import was undone"))

NAMED_CARDS = 5


def _worked_on(cards: QuerySet[Document]) -> QuerySet[Document]:
    """Importing again, reading files and tidying directories are nobody's work on a card."""
    events = Event.objects.filter(document_id__in=cards.values("id")).exclude(
        Q(action__in=[IMPORTED.code, UPDATED.code, REFILED.code, "file.read"])
        | Q(action__endswith=MERGED)
        | Q(action="file.attached", login=operator().username)
    )
    links = Link.objects.all()
    return cards.filter(
        Q(pk__in=events.values("document_id")) | Q(pk__in=links.values("source")) | Q(pk__in=links.values("target"))
    )


@change()
def undo_import(actor: User, batch_id: int | None) -> int:
    """Hide the batch's cards at once, and return how many they are.

    The batch is then an unfinished one, which `clear_leftovers` removes with its new names and numbers.
    """
    require_role(actor, Role.ADMIN)
    require_no_import()
    batch, cards = Batch.objects.filter(pk=batch_id or 0).first(), Document.objects.filter(batch=batch_id or 0)
    if batch is None or not (count := cards.count()):
        raise ValidationError(_("This import added no cards, or has already been undone."))
    if worked_on := _worked_on(cards).count():
        seen = _worked_on(visible_to(actor).filter(batch=batch)).order_by("id")[:NAMED_CARDS]
        message = _("The import cannot be undone. Cards that have been worked on: %(count)d.") % {"count": worked_on}
        raise Conflict(f"{message} {', '.join(one.number for one in seen)}".strip())
    # The viewing log goes with its card, and who read a restricted one must stay on record.
    for viewing in Viewing.objects.filter(document__batch=batch):
        VIEWED.record(actor, viewing.document_id, viewer=viewing.login, viewed_at=viewing.at, what=viewing.what)
    REMOVED.record_each(actor, cards)
    UNDONE.record(actor, batch=batch.pk, cards=count, note=batch.source)
    Batch.objects.filter(pk=batch.pk).update(published=False)
    for upload in Upload.objects.filter(report__batch=batch.pk):
        upload.report = (upload.report or {}) | {"undone": True}
        upload.save(update_fields=["report"])
    return count


def latest_batch_from(name: str) -> int | None:
    """The last import of a file of this name that added cards."""
    batches = Batch.objects.filter(source=name, published=True, document__isnull=False)
    return batches.order_by("-id").values_list("id", flat=True).first()
