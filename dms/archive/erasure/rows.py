"""Walking the tables that hang on a card. A table that nobody has listed here loses its rows."""

from collections.abc import Collection
from typing import Any

from django.db import models
from django.db.models import CASCADE, PROTECT, RESTRICT, Model

from dms.db.relations import relations_to
from dms.files.models import Content

# Rows that stay, so that numbers and past reports do. They lose every text but those named.
KEPT: dict[str, tuple[str, ...]] = {
    "documents.Document": ("number", "case_index", "external_id", "rubric_key"),
    "documents.Body": (),
    "documents.Filing": (),
    "documents.FormerFiling": (),
    "documents.Link": (),
    "documents.Participant": (),
    "documents.Viewing": ("login", "name"),
    "resolutions.Resolution": (),
    "resolutions.Task": ("external_id",),
    "resolutions.Report": (),
    "resolutions.Extension": (),
    "resolutions.Term": ("rule",),
    "control.FormerUnit": (),
    "outgoing.Dispatch": (),
    # It keeps a repeated import from adding the document anew.
    "exchange.Origin": ("content_key",),
    "archive.Placement": (),
    "appeals.Particulars": (),
    "appeals.Reception": (),
}


def is_owning(key: Any) -> bool:
    """Whether a row cannot outlive the one that this key points at."""
    return key.remote_field.on_delete in (CASCADE, PROTECT, RESTRICT)


def text_fields(model: type[Model]) -> list[Any]:
    """Those that can hold what somebody wrote. A choice cannot."""
    kinds = (models.CharField, models.TextField, models.JSONField, models.BinaryField)
    return [field for field in model._meta.concrete_fields if isinstance(field, kinds) and not field.choices]


def _emptied(field: Any) -> Any:
    if field.null:
        return None
    return {} if isinstance(field, models.JSONField) and not field.has_default() else field.get_default()


def erase_rows(model: type[Model], ids: Collection[Any], path: tuple[type[Model], ...] = ()) -> set[int]:
    """Erase these rows and all that hangs on them. Returns the ids of the contents that they held."""
    if not ids:
        return set()
    rows, contents = model._base_manager.filter(pk__in=ids), set()
    for key in relations_to(model):
        if is_owning(key) and key.model not in (*path, model):
            below = key.model._base_manager.filter(**{f"{key.name}__in": ids}).values_list("pk", flat=True)
            contents |= erase_rows(key.model, list(below), (*path, model))
    if model._meta.label in KEPT:
        erased = [field for field in text_fields(model) if field.name not in KEPT[model._meta.label]]
        if erased:
            rows.update(**{field.name: _emptied(field) for field in erased})
        return contents
    for key in model._meta.concrete_fields:
        if key.related_model is Content:
            contents.update(filter(None, rows.values_list(key.name, flat=True)))
    rows.delete()
    return contents
