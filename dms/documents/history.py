"""Rows of history as one reader may have them: a row about one thing may mention another."""

from collections.abc import Sequence

from dms.documents.actions.merges import MERGED
from dms.documents.visibility import known_correspondents, visible_to
from dms.history.models import Event
from dms.people.models import Correspondent, User


def readable_events(user: User, events: Sequence[Event]) -> list[Event]:
    """Without the rows about correspondents who are hidden from the user, or the ids of cards that are."""
    hidden = _hidden_correspondents(user, {_correspondent_of(event) for event in events} - {None})
    others = {event.details["other_document"] for event in events if "other_document" in event.details}
    seen = set(visible_to(user).filter(pk__in=others).values_list("id", flat=True)) if others else set()
    for event in events:
        if event.details.get("other_document") not in seen:
            event.details.pop("other_document", None)
    return [event for event in events if _correspondent_of(event) not in hidden]


def _correspondent_of(event: Event) -> int | None:
    if event.action == MERGED.code:
        return event.details.get("survivor")  # type: ignore[no-any-return]
    return event.details["id"] if event.details.get("directory") == Correspondent._meta.label_lower else None


def _hidden_correspondents(user: User, ids: set[int | None]) -> set[int]:
    if not ids:
        return set()
    entries = Correspondent.objects.filter(pk__in=ids).values_list("id", "merged_into")
    survivors = {pk: merged_into or pk for pk, merged_into in entries}
    known = set(known_correspondents(user).filter(pk__in=survivors.values()).values_list("id", flat=True))
    return {pk for pk, survivor in survivors.items() if survivor not in known}
