"""Keyset paging, for pages and REST alike: the last page costs what the first does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import F, Model, QuerySet
from django.utils.translation import gettext as _

PAGE_SIZE = 25

OFFSET_CURSOR = re.compile(r"row-([0-9]{1,9})")

M = TypeVar("M", bound=Model)
T = TypeVar("T")


@dataclass
class Page(Generic[T]):
    rows: Sequence[T]
    next_cursor: str | None


def page_of(
    rows: QuerySet[M], cursor: str | None, by: str = "id", *, rising: bool = False, size: int = PAGE_SIZE
) -> Page[M]:
    """The rows after `cursor`, ordered by the non-null field `by` and then by id; falling unless `rising`."""
    sign, beyond, behind = ("", "gte", "lte") if rising else ("-", "lte", "gte")
    field: Any = rows.model._meta.get_field(by)
    if cursor:
        value, last_id = _read_cursor(cursor, field)
        rows = rows.filter(**{f"{by}__{beyond}": value}).exclude(**{by: value, f"id__{behind}": last_id})
    found = list(rows.order_by(sign + by, sign + "id")[: size + 1])
    if len(found) <= size:
        return Page(found, None)
    last = found[size - 1]
    return Page(found[:size], f"{field.value_to_string(last)}~{last.pk}")


def sorted_page(rows: QuerySet[M], cursor: str | None, order: str, size: int | None = None) -> Page[M]:
    """In the order of any field, falling after "-". One that may be null or lies elsewhere is paged by offset."""
    if _is_always_filled(rows, by := order.lstrip("-")):
        return page_of(rows, cursor, by, rising=not order.startswith("-"), size=size or PAGE_SIZE)
    return offset_page(ordered(rows, order), cursor, size)


def ordered(rows: QuerySet[M], order: str) -> QuerySet[M]:
    by = order.lstrip("-")
    # Asked where to put nulls, PostgreSQL sorts every row rather than read an index backwards.
    nulls_last = None if _is_always_filled(rows, by) else True
    if order.startswith("-"):
        return rows.order_by(F(by).desc(nulls_last=nulls_last), "-pk")
    return rows.order_by(F(by).asc(nulls_last=nulls_last), "pk")


def _is_always_filled(rows: QuerySet[M], name: str) -> bool:
    return any(field.name == name and not (field.null or field.is_relation) for field in rows.model._meta.fields)


def offset_page(rows: Sequence[T] | QuerySet[Any], cursor: str | None, size: int | None = None) -> Page[T]:
    place, size = OFFSET_CURSOR.fullmatch(cursor or "row-0"), size or PAGE_SIZE
    if place is None:
        raise _unknown_cursor()
    end = int(place[1]) + size
    found = list(rows[end - size : end + 1])
    return Page(found[:size], f"row-{end}" if len(found) > size else None)


def _unknown_cursor() -> ValidationError:
    return ValidationError({"cursor": _("This is not a cursor that the server gave out.")})


def _read_cursor(cursor: str, field: Any) -> tuple[Any, int]:
    value, _separator, last_id = cursor.rpartition("~")
    try:
        is_empty_text = not value and field.empty_strings_allowed
        last = "" if is_empty_text else field.clean(value or "?", None)
        return last, field.model._meta.pk.clean(last_id or "?", None)
    except (ValidationError, OverflowError):
        raise _unknown_cursor() from None
