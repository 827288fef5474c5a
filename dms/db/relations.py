"""What points at a table."""

from collections.abc import Iterator
from typing import Any

from django.db.models import ManyToOneRel, Model


def relations_to(model: type[Model]) -> Iterator[Any]:
    """Every foreign key to this model, hidden ones and those of many-to-many tables included."""
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            yield relation.field
