"""Registering a document together with its first resolution."""

from collections.abc import Sequence
from datetime import datetime

from dms.documents.card import Card
from dms.documents.models import Document
from dms.documents.registering import register_document
from dms.history.changes import change
from dms.people.models import Party, User
from dms.resolutions.assigning import Item, write_resolution


@change()
def take_in(
    actor: User,
    card: Card,
    executors: Sequence[Party] = (),
    *,
    draft: Document | None = None,
    at: datetime | None = None,
) -> Document:
    document = register_document(actor, card, draft=draft, at=at)
    if executors:
        write_resolution(actor, document, [Item(executors)])
    return document
