"""The one page of a list."""

from collections.abc import Sized
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_stubs_ext import StrOrPromise

from dms.web.tables.table import Table


def list_view(
    request: HttpRequest, table: Table, title: StrOrPromise, template: str = "web/list.html", **context: Any
) -> HttpResponse:
    """The table under a heading, with its count, print and download. A `template` extends `web/list.html`."""
    if request.GET.get("export"):
        return table.download(str(title))
    if "count" not in context:
        assert isinstance(table.rows, Sized)
        context["count"] = table.rows.count() if isinstance(table.rows, QuerySet) else len(table.rows)
    return render(request, template, {"table": table, "title": title, **context})
