"""Reading history from a cursor: how the add-ons learn of changes."""

from django.db.models import Max

from dms.history.models import Event


def latest_cursor(document: int | None = None) -> int:
    """Of the whole office, or of one document."""
    events = Event.objects.filter(document_id=document) if document else Event.objects.all()
    return events.aggregate(latest=Max("id"))["latest"] or 0


def documents_changed(cursor: int, limit: int = 1000) -> tuple[list[int], int]:
    """The documents touched by the next `limit` events after `cursor`, and the cursor to go on from."""
    events = list(Event.objects.filter(id__gt=cursor).values_list("id", "document_id")[:limit])
    documents = dict.fromkeys(document for _, document in events if document is not None)
    return list(documents), events[-1][0] if events else cursor
