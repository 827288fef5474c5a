"""Reading history from a cursor: how the add-ons learn of changes."""

from dms.db.prepared import prepared
from dms.history.models import Event

_NEWEST = Event.objects.order_by("-id").values_list("id", flat=True)
_latest = prepared(lambda: _NEWEST[:1])
_latest_of = prepared(lambda document: _NEWEST.filter(document_id=document)[:1])
_latest_of_none = prepared(lambda: _NEWEST.filter(document_id=None)[:1])


def latest_cursor(document: int | None = None) -> int:
    """Of the whole office, or of one document."""
    return max(_latest_of(document) if document else _latest(), default=0)


def latest_directory_cursor() -> int:
    """Of the changes that are about no document: those to directories, logins and settings."""
    return max(_latest_of_none(), default=0)


def documents_changed(cursor: int, limit: int = 1000) -> tuple[list[int], int]:
    """The documents touched by the next `limit` events after `cursor`, and the cursor to go on from."""
    events = list(Event.objects.filter(id__gt=cursor).values_list("id", "document_id")[:limit])
    documents = dict.fromkeys(document for _, document in events if document is not None)
    return list(documents), events[-1][0] if events else cursor
