"""Steps that other changes take when the work on a document ends or resumes. The caller checks permission."""

from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext_lazy

from dms.documents.models import Document
from dms.documents.permissions import require_intact
from dms.history.actions import Action
from dms.history.models import Event
from dms.people.models import User

COMPLETED = Action("document.completed", gettext_lazy("Work completed"))
REOPENED = Action("document.reopened", gettext_lazy("Taken back into work"))


def mark_completed(actor: User, document: Document, at: datetime | None = None, note: str = "") -> None:
    document.state, document.completed_at = Document.State.COMPLETED, at or timezone.now()
    document.save(update_fields=["state", "completed_at"])
    COMPLETED.record(actor, document.pk, note=note)


def mark_reopened(actor: User, document: Document, note: str = "") -> Event:
    require_intact(document)
    document.state, document.completed_at = Document.State.OPEN, None
    document.save(update_fields=["state", "completed_at"])
    return REOPENED.record(actor, document.pk, note=note)
