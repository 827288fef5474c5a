"""“My tasks”: the worklists of one user, a tab for each."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from dms.control.dashboard import tabs_for
from dms.control.worklists import Viewer
from dms.people.permissions import current_user
from dms.web.tables import list_view


@require_safe
def my_tasks(request: HttpRequest) -> HttpResponse:
    viewer = Viewer(current_user(request))
    tabs = tabs_for(viewer)
    asked_for = [tab for tab in tabs if tab.slug == request.GET.get("tab")]
    current = (asked_for or [tab for tab in tabs if tab.count and not tab.worklist.only_watched] or tabs)[0]
    table = current.table_class(
        current.worklist.rows(viewer), request, ordering=current.worklist.order, empty=_("Nothing here waits for you.")
    )
    shown = [tab for tab in tabs if tab.count or tab in (current, tabs[0])]
    return list_view(
        request, table, _("My tasks"), "control/my_tasks.html", tabs=shown, current=current, count=current.count
    )
