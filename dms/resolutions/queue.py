"""The queue: documents that wait for one user's word, taken one after another.

Whatever makes a document wait (a resolution, a visa, a signature) is a source, added from `AppConfig.ready`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.expressions import Combinable
from django.db.models.query import EmptyQuerySet
from django.http import HttpRequest
from django.urls import reverse
from django_stubs_ext import StrOrPromise

from dms.db.request_cache import request_cached
from dms.documents.models import Document
from dms.people.models import User

DOCUMENT_DEADLINE = F("due_on")


@dataclass(frozen=True)
class QueueSource:
    name: str
    title: StrOrPromise
    # Only what the user sees and can decide. The menu of every page asks, so it must be cheap.
    waiting: Callable[[User], QuerySet[Document]]
    # The context of `template`, which is drawn beside the document. The template's form posts to the same page:
    # then this takes the decision and returns None, or returns the context with the form's errors.
    panel: Callable[[HttpRequest, Document], Mapping[str, Any] | None]
    template: str
    order: int = 50
    # By when the user's word is due.
    deadline: Combinable = DOCUMENT_DEADLINE

    def dated(self, documents: QuerySet[Document]) -> QuerySet[Any]:
        return documents.annotate(wanted_by=self.deadline)


SOURCES: dict[str, QueueSource] = {}


def add_source(source: QueueSource) -> None:
    SOURCES[source.name] = source


@dataclass(frozen=True, order=True)
class Place:
    """A document's place in the queue: source by source, the nearest deadline first."""

    order: int
    source: str
    due_on: date
    document: int

    @classmethod
    def of(cls, source: QueueSource, due_on: date | None, document: int) -> "Place":
        return cls(source.order, source.name, due_on or date.max, document)

    def get_absolute_url(self) -> str:
        return reverse("resolutions:queue-screen", args=[self.source, self.document])


@request_cached
def queue_of(user: User) -> tuple[Place, ...]:
    places: set[Place] = set()
    for source in SOURCES.values():
        if not isinstance(waiting := source.waiting(user), EmptyQuerySet):
            places.update(Place.of(source, *row) for row in source.dated(waiting).values_list("wanted_by", "id"))
    return tuple(sorted(places))
