"""What the archive says at the top of a card."""

from django.utils import timezone
from django.utils.translation import gettext as _

from dms.archive.actions.destruction import DESTROYED
from dms.documents.models import Document
from dms.documents.next_step import NextStep
from dms.history.models import Event
from dms.people.models import User


def next_step(user: User, document: Document) -> list[NextStep]:
    if not document.destroyed_at:
        return []
    event = Event.objects.filter(document_id=document.pk, action=DESTROYED.code).latest("id")
    words = {"date": f"{timezone.localdate(event.at):%d.%m.%Y}", "act": event.details["note"], "who": event.actor}
    return [NextStep(_("Destroyed on %(date)s. %(act)s, approved by %(who)s") % words)]
