"""The one table of the site. Subclass it with `columns`, and draw it with `{% table %}`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from html import escape
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template import Context
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from dms.text.batches import batched
from dms.web.paging import Page, offset_page, ordered, sorted_page
from dms.web.spreadsheets import xlsx_response
from dms.web.tables.columns import Column, as_text, resolve

MOST_PRINTED = 1000
BATCH = 500


class Table:
    """Given the `request`, it is sorted by `?order=`, paged by `?cursor=`, and shows the `?columns=` chosen.

    Without one it shows all its rows as they come.
    """

    columns: Sequence[Column] = ()
    empty: StrOrPromise = gettext_lazy("The list is empty.")
    css = ""
    # The order of a queryset until the user chooses one: a field, falling after "-".
    ordering = "-id"
    paged = True
    # Rows get boxes, which are sent as `ids` with the page's form `#selected`.
    selectable = False
    # The names of the columns to show when the request names none.
    chosen: Sequence[str] = ()

    def __init__(
        self,
        rows: Iterable[Any],
        request: HttpRequest | None = None,
        *,
        footer: Sequence[Any] = (),
        **overrides: Any,
    ) -> None:
        """`overrides` replace the attributes of the class, such as `columns` or `empty`."""
        vars(self).update(overrides)
        self.rows, self.request, self.footer = rows, request, footer
        self.query = request.GET if request else QueryDict()
        chosen = self.query.getlist("columns") or self.chosen
        self.shown = [one for one in self.columns if one.name in chosen] or [
            one for one in self.columns if not one.optional
        ]
        order = self.query.get("order", "")
        self.falling = order.startswith("-")
        self.sorted_by = next((one for one in self.columns if one.name == order.lstrip("-") and self.sorts(one)), None)
        self.page: Page[Any] | None = None

    def with_related(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        """Add what the columns read, so that the number of queries does not grow with the rows."""
        return rows

    def row_class(self, row: Any) -> str:
        return ""

    def log_export(self, rows: Iterable[Any]) -> None:
        """Told which rows were printed or downloaded."""

    def sorts(self, column: Column) -> bool:
        if self.request is None:
            return False
        return bool(column.order_by) if isinstance(self.rows, QuerySet) else bool(column.label and column.has_value)

    def _page(self, cursor: str | None, size: int | None = None) -> Page[Any]:
        if not isinstance(self.rows, QuerySet):
            return offset_page(self._sorted_list(), cursor, size)
        return sorted_page(self.with_related(self.rows), cursor, self.order, size)

    def _all_rows(self) -> Iterable[Any]:
        if not isinstance(self.rows, QuerySet):
            return self._sorted_list()
        return ordered(self.with_related(self.rows), self.order).iterator(BATCH)

    @property
    def order(self) -> str:
        return "-" * self.falling + self.sorted_by.order_by if self.sorted_by else self.ordering

    def _sorted_list(self) -> list[Any]:
        if (column := self.sorted_by) is None:
            return list(self.rows)
        cells = [(_cell(column.value_of(row)), row) for row in self.rows]
        filled = sorted(
            ((value.casefold() if isinstance(value, str) else value, row) for value, row in cells if value != ""),
            key=lambda cell: cell[0],
            reverse=self.falling,
        )
        return [row for _value, row in filled] + [row for value, row in cells if value == ""]

    def current_page(self) -> Page[Any]:
        """With `?whole=1`, as many rows as may be printed."""
        if self.page is None:
            if self.request is None:
                is_open = isinstance(self.rows, QuerySet) and not self.rows.query.is_sliced
                self.page = Page(list(self.with_related(self.rows) if is_open else self.rows), None)  # type: ignore[arg-type]
            elif not self.paged:
                self.page = Page(list(self._all_rows()), None)
            elif self.query.get("whole"):
                self.page = self._page(None, MOST_PRINTED)
                self.log_export(self.page.rows)
            else:
                self.page = self._page(self.query.get("cursor"))
        return self.page

    def headings(self) -> Iterator[dict[str, Any]]:
        for column in self.shown:
            is_current = column is self.sorted_by
            yield {
                "column": column,
                "order": self.sorts(column) and "-" * (is_current and not self.falling) + column.name,
                "direction": is_current and ("descending" if self.falling else "ascending"),
            }

    def render_rows(self, rows: Iterable[Any], context: Context, *, boxes: bool = True) -> SafeString:
        openings = [
            f'<td class="col-{one.name} {one.css}" data-label="{escape(str(one.label))}">' for one in self.shown
        ]
        label = _("Select")
        box = f'<input type="checkbox" form="selected" name="ids" aria-label="{label}" value='
        lines = []
        for row in rows:
            cells = [f"{td}{one.render(row, context)}</td>" for td, one in zip(openings, self.shown, strict=True)]
            if self.selectable:
                cells.insert(0, f'<td class="select">{box}"{row.pk:d}"></td>' if boxes else "<td></td>")
            lines.append(f'<tr class="{self.row_class(row)}">{"".join(cells)}</tr>')
        return mark_safe("\n".join(lines))

    def download(self, name: str) -> HttpResponse:
        """Every row, in the order and with the columns on screen."""
        cells = []
        for column in self.shown:
            cells += [(column.label, column.value or column.name)] if column.has_value else []
            cells += [(column.note_label, column.note)] if column.note and column.note_label else []

        def rows() -> Iterator[Any]:
            for batch in batched(self._all_rows(), BATCH):
                self.log_export(batch)
                yield from batch
            yield from self.footer

        lines = ([_cell(resolve(row, accessor)) for _label, accessor in cells] for row in rows())
        return xlsx_response(name, [label for label, _accessor in cells], lines)


def _cell(value: Any) -> Any:
    """Dates and numbers keep their type."""
    return value if isinstance(value, date | int | float) and not isinstance(value, bool) else as_text(value)
