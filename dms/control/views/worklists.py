"""The pages of the worklists."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from dms.control.forms import WorklistFilterForm
from dms.control.tables import worklist_table
from dms.control.worklists import LISTS, Viewer
from dms.people.permissions import current_user
from dms.web.tables import list_view


@require_safe
def worklist(request: HttpRequest, kind: str, name: str) -> HttpResponse:
    if name not in LISTS[kind]:
        raise Http404
    chosen, form = LISTS[kind][name], WorklistFilterForm(request.GET)
    rows = chosen.rows(Viewer(current_user(request)))
    rows = form.filter(rows) if form.is_valid() else rows.none()
    table = worklist_table(kind, name)(rows, request, ordering=chosen.order)
    return list_view(request, table, chosen.title, form=form)
