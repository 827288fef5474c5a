"""The pages of the worklists."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dms.control.forms import NarrowingForm
from dms.control.listing import list_workbook, with_details
from dms.control.worklists import LISTS, Viewer
from dms.people.permissions import current_user
from dms.resolutions.models import Task
from dms.web.paging import Page, page_of

MOST_PRINTED = 1000


def list_response(
    request: HttpRequest,
    rows: QuerySet[Any],
    title: str,
    order: str = "id",
    outcomes: Sequence[tuple[str, Any]] = (),
    **context: Any,
) -> HttpResponse:
    labels, rows = dict(outcomes), rows.order_by(order, "id")
    if request.GET.get("export"):
        return list_workbook(current_user(request), title, rows, labels)
    if request.GET.get("whole"):
        page: Page[Any] = Page(list(with_details(rows)[:MOST_PRINTED]), None)
    else:
        page = page_of(with_details(rows), request.GET.get("cursor"), order, rising=True)
    for row in page.rows if labels else ():
        row.outcome_label = labels[row.outcome]
    context |= {
        "title": title,
        "page": page,
        "count": rows.count(),
        "kind": "tasks" if rows.model is Task else "documents",
    }
    return render(request, "control/list.html", context)


@require_safe
def worklist(request: HttpRequest, kind: str, name: str) -> HttpResponse:
    if name not in LISTS[kind]:
        raise Http404
    chosen, form = LISTS[kind][name], NarrowingForm(request.GET)
    rows = chosen.rows(Viewer(current_user(request)))
    rows = form.narrow(rows) if form.is_valid() else rows.none()
    return list_response(request, rows, str(chosen.title), chosen.order, form=form)
