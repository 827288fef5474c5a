"""A report's rows as a table, in which every figure opens the list that it counted."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from dms.control.reports.rows import Row
from dms.web.tables import Column, Table

Figures = Sequence[tuple[str, Any]]


class FigureTable(Table):
    css = "figures"
    paged = False

    def __init__(
        self,
        request: HttpRequest,
        rows: list[Row],
        total: Row,
        headings: tuple[str, str, str],
        figures: Figures,
        list_route: str,
        asked: dict[str, Any],
        figure_filter: str = "outcome",
    ) -> None:
        """`headings` are those of a row's name, note and total. A figure's key is a value of `figure_filter`."""
        self.total, self.figure_filter, self.list_url = total, figure_filter, reverse(list_route)
        # Thousands of rows share these.
        self._query_without = cache(lambda *names: urlencode({k: v for k, v in asked.items() if k not in names}))
        name, note, count = headings
        self.figures = [self._figure("total", count), *(self._figure(key, label) for key, label in figures)]
        columns = [Column("name", name, note="note", note_label=note, css="main"), *self.figures]
        if figure_filter == "outcome":
            columns.append(Column("on_time_percent", _("On time, %"), css="numeric"))
        if total.last_year:
            columns += [
                Column("last_year", _("A year earlier"), "last_year.total", link=self.last_year_link, css="numeric"),
                Column("change", _("Change over the year"), lambda row: row.total - row.last_year.total, css="numeric"),
            ]
        super().__init__(rows, request, footer=[total], columns=columns)

    def _figure(self, key: str, label: str) -> Column:
        def count(row: Row) -> int:
            return row.total if key == "total" else row.counts[key]

        return Column(
            key,
            label,
            count,
            link=lambda row: count(row) and self._link(row, key),
            style=lambda row: "zero" if not count(row) else "late" if key == "overdue" else "",
            css="numeric",
        )

    def _link(self, row: Row, key: str) -> str:
        filters = row.filters if key == "total" else row.filters | {self.figure_filter: key}
        return f"{self.list_url}?" + "&".join(filter(None, [self._query_without(*row.filters), urlencode(filters)]))

    def last_year_link(self, row: Row) -> str:
        return self._link(row.last_year, "total") if row.last_year and row.last_year.total else ""

    def tiles(self) -> list[dict[str, Any]]:
        """The total and its first three parts."""
        return [
            {
                "key": one.name,
                "label": one.label,
                "count": one.value_of(self.total),
                "url": self._link(self.total, one.name),
            }
            for one in self.figures[:4]
        ]
