"""The kinds of change, and the row of history that each writes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone
from django_stubs_ext import StrOrPromise

from dms.db.transaction import require_change
from dms.history.models import Event

ACTION_LABELS: dict[str, StrOrPromise] = {}
# Details that say who acted and what kind of change it was, and so outlive the document's contents.
LASTING_DETAILS = ("on_behalf_of", "type", "directory")


class Actor(Protocol):
    def get_username(self) -> str: ...


@dataclass(frozen=True)
class Action:
    """A kind of change: its stable code for programs, and its label for people."""

    code: str
    label: StrOrPromise

    def __post_init__(self) -> None:
        ACTION_LABELS[self.code] = self.label

    def record(self, actor: Actor, document_id: int | None = None, **details: Any) -> Event:
        """The card shows the detail `note` as it is, and `changes` ({field: [old, new]}) as a list."""
        return Event.objects.create(
            actor=str(actor), login=actor.get_username(), action=self.code, document_id=document_id, details=details
        )

    def record_many(self, actor: Actor, details: Mapping[int, dict[str, Any]]) -> None:
        """One row for each document id, with its own details."""
        who = {"actor": str(actor), "login": actor.get_username()}
        Event.objects.bulk_create(
            Event(action=self.code, document_id=pk, details=one, **who) for pk, one in details.items()
        )

    def record_each(self, actor: Actor, documents: QuerySet[Any]) -> None:
        """One row for each document, in one statement, so that a large set holds the lock only briefly."""
        require_change()
        try:
            ids, parameters = documents.order_by().values("id").query.sql_with_params()
        except EmptyResultSet:
            return
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Event._meta.db_table} (at, actor, login, action, details, document_id) "
                f"SELECT %s, %s, %s, %s, '{{}}', id FROM ({ids}) AS changed ORDER BY id",
                [now, str(actor), actor.get_username(), self.code, *parameters],
            )


def erase_details(events: QuerySet[Event]) -> None:
    """The one change to history: rows lose their texts, and keep who did what kind of thing, when, and to which ids."""
    require_change()
    for pk, details in list(events.values_list("id", "details")):
        kept = {name: value for name, value in details.items() if isinstance(value, int) or name in LASTING_DETAILS}
        if kept != details:
            # A plain queryset, as history's own refuses every update.
            QuerySet(Event).filter(pk=pk).update(details=kept)
