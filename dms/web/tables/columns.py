"""A table's column: what it reads from a row, and how that is drawn."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from datetime import date, datetime
from html import escape
from typing import Any

from django.template import Context
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.safestring import SafeData
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

LONGEST_SHOWN = 400

Accessor = str | Callable[[Any], Any]
"""A function of the row, or a dotted path of attributes, keys and methods."""


def resolve(row: Any, accessor: Accessor | None) -> Any:
    if not isinstance(accessor, str):
        return accessor and accessor(row)
    for name in accessor.split("."):
        if row is None:
            break
        row = row[name] if isinstance(row, Mapping) else getattr(row, name)
        row = row() if callable(row) else row
    return row


def as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return _("Yes") if value else _("No")
        case datetime():
            return f"{timezone.localtime(value):%d.%m.%Y %H:%M}"
        case date():
            return f"{value:%d.%m.%Y}"
        case float():
            return number_format(value)
        case list() | tuple():
            return "; ".join(map(as_text, value))
    return str(value)


def _as_html(value: Any) -> str:
    if isinstance(value, SafeData):
        return str(value)
    return escape(shortened(as_text(value)))


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "…"


@dataclass(frozen=True)
class Column:
    name: str
    label: StrOrPromise = ""
    # What the cell holds, on screen and in a download. By default, the row's attribute `name`.
    value: Accessor | None = None
    _: KW_ONLY
    link: Accessor | None = None
    # A quieter second line. With a label, it is a column of its own in a download.
    note: Accessor | None = None
    note_label: StrOrPromise = ""
    # Gives the CSS classes of the value, such as "late" or "badge good".
    style: Callable[[Any], str] | None = None
    # Draws the cell instead, given `row` and the page's context.
    template: str = ""
    # The field by which a queryset is sorted for this column.
    order_by: str = ""
    # The classes of the whole column: "main" heads the row on a phone; "numeric", "nowrap", "buttons".
    css: str = ""
    # Shown only to those who choose it.
    optional: bool = False

    @property
    def has_value(self) -> bool:
        return self.value is not None or not self.template

    def value_of(self, row: Any) -> Any:
        return resolve(row, self.value or self.name)

    def render(self, row: Any, context: Context) -> str:
        """Drawn here because a template takes several times as long over a page of cells."""
        if self.template:
            assert context.template is not None
            with context.push(row=row):
                return context.template.engine.get_template(self.template).render(context).strip()
        html = _as_html(self.value_of(row))
        if html and self.style and (classes := self.style(row)):
            html = f'<span class="{escape(classes)}">{html}</span>'
        if html and (url := resolve(row, self.link)):
            html = f'<a href="{escape(url)}">{html}</a>'
        if note := _as_html(resolve(row, self.note)):
            html += f'<div class="note">{note}</div>'
        return html
