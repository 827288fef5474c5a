"""A card's history in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.documents.models import Access, Document, Result
from dms.history.actions import ACTION_LABELS
from dms.history.models import Event
from dms.people.models import operator

FIELD_LABELS: dict[str, Any] = {
    field.name: field.verbose_name for field in (*Document._meta.fields, *Document._meta.many_to_many)
}
FIELD_LABELS |= {
    "text": gettext_lazy("text"),
    "addressees": gettext_lazy("addressees"),
    "custom": gettext_lazy("custom fields"),
}


@dataclass
class Line:
    at: datetime
    actor: str
    label: str
    note: str
    changes: list[tuple[str, str, str]]


def history_of(document: Document) -> Iterator[Line]:
    """Newest first."""
    for event in Event.objects.filter(document_id=document.pk).order_by("-id"):
        details = event.details
        actor = str(operator()) if event.login == operator().username else event.actor
        if absent := details.get("on_behalf_of"):
            actor = _("%(substitute)s for %(absent)s") % {"substitute": actor, "absent": absent}
        note = details.get("note", "")
        if details.get("result") in Result.values:
            note = f"{note}: {Result(details['result']).label}"
        changes = [
            (FIELD_LABELS.get(name, name), _in_words(name, old), _in_words(name, new))
            for name, (old, new) in details.get("changes", {}).items()
        ]
        yield Line(event.at, actor, str(ACTION_LABELS.get(event.action, event.action)), note, changes)


def _in_words(field: str, value: str) -> str:
    return str(Access(value).label) if field == "access" and value in Access.values else value
