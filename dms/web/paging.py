"""Keyset paging, for pages and REST alike: the last page costs what the first does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

PAGE_SIZE = 25

M = TypeVar("M", bound=Model)


@dataclass
class Page(Generic[M]):
    rows: Sequence[M]
    next_cursor: str | None


def page_of(rows: QuerySet[M], cursor: str | None, by: str = "id", *, rising: bool = False) -> Page[M]:
    """The rows after `cursor`, ordered by the non-null field `by` and then by id; falling unless `rising`."""
    sign, beyond, behind = ("", "gte", "lte") if rising else ("-", "lte", "gte")
    field: Any = rows.model._meta.get_field(by)
    if cursor:
        value, last_id = _read_cursor(cursor, field)
        rows = rows.filter(**{f"{by}__{beyond}": value}).exclude(**{by: value, f"id__{behind}": last_id})
    found = list(rows.order_by(sign + by, sign + "id")[: PAGE_SIZE + 1])
    if len(found) <= PAGE_SIZE:
        return Page(found, None)
    last = found[PAGE_SIZE - 1]
    return Page(found[:PAGE_SIZE], f"{field.value_to_string(last)}~{last.pk}")


def _read_cursor(cursor: str, field: Any) -> tuple[Any, int]:
    value, _separator, last_id = cursor.rpartition("~")
    try:
        return field.clean(value or "?", None), field.model._meta.pk.clean(last_id or "?", None)
    except (ValidationError, OverflowError):
        raise ValidationError({"cursor": _("This is not a cursor that the server gave out.")}) from None
