"""A card's history in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from dms.desk.actions.reregistration import REREGISTERED
from dms.documents.card import CARD_FIELDS, in_words
from dms.documents.models import Document, Result
from dms.documents.selectors import link_label
from dms.documents.visibility import visible_to
from dms.history.actions import ACTION_LABELS
from dms.history.models import Event
from dms.people.models import User, operator

# An import may also change what is no field of the card, such as the date of completion.
FIELD_LABELS: dict[str, Any] = {field.name: field.verbose_name for field in Document._meta.fields}
FIELD_LABELS |= {name: field.label for name, field in CARD_FIELDS.items()}


@dataclass
class Line:
    at: datetime
    actor: str
    label: str
    note: str
    changes: list[tuple[str, str, str]]


def history_of(user: User, document: Document) -> Iterator[Line]:
    """Newest first."""
    events = _events_of(document.pk)
    others = visible_to(user).in_bulk({event.details.get("other_document") for event in events} - {None})
    for event in events:
        details = event.details
        actor = str(operator()) if event.login == operator().username else event.actor
        if absent := details.get("on_behalf_of"):
            actor = _("%(substitute)s for %(absent)s") % {"substitute": actor, "absent": absent}
        changes = [
            (FIELD_LABELS.get(name, name), in_words(name, old), in_words(name, new))
            for name, (old, new) in details.get("changes", {}).items()
        ]
        # A row may outlive the add-on that wrote it.
        label = ACTION_LABELS.get(event.action) or _("Changed")
        yield Line(event.at, actor, str(label), _note(details, others), changes)


def _events_of(pk: int, before: int | None = None) -> list[Event]:
    """A re-registered card continues the history of its former one."""
    rows = Event.objects.filter(document_id=pk).order_by("-id")
    events = list(rows.filter(id__lt=before) if before else rows)
    taken_over = next((event for event in events if event.action == REREGISTERED.code), None)
    return events + _events_of(taken_over.details["former_document"], taken_over.pk) if taken_over else events


def _note(details: dict[str, Any], others: dict[int, Document]) -> str:
    if "other_document" in details:
        other = others.get(details["other_document"]) or _("(a document that is not available to you)")
        return f"{link_label(details['type'], details['outgoing'])} {other}"
    note: str = details.get("note", "")
    return f"{note}: {Result(details['result']).label}" if details.get("result") in Result.values else note
