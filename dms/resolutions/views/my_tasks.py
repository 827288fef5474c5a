"""“My tasks”: everything that waits for one user, a tab for each sort."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet, Value
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from dms.people.models import Role, User
from dms.people.permissions import current_user
from dms.resolutions import selectors
from dms.resolutions.models import Task
from dms.resolutions.permissions import TaskPermissions
from dms.web.paging import PAGE_SIZE


@dataclass
class Tab:
    name: str
    label: str
    rows: "Paginator[Any]"
    lists_extensions: bool = False


def _tabs(user: User) -> list[Tab]:
    def tasks(name: str, label: str, rows: QuerySet[Task]) -> Tab:
        soonest_first = rows.order_by(Coalesce("due_on", Value(date.max)), "id")
        return Tab(name, label, Paginator(soonest_first.prefetch_related("document", "appointed", "author"), PAGE_SIZE))

    def extensions(name: str, label: str, rows: QuerySet[Any]) -> Tab:
        return Tab(name, label, Paginator(rows.prefetch_related("document", "asked_by", "notice"), PAGE_SIZE), True)

    permissions = TaskPermissions(user)
    running = Task.objects.filter(permissions.sees(), state=Task.State.OPEN)
    tabs = [
        tasks("mine", _("To do"), running.filter(permissions.appointed())),
        tasks("reports", _("Reports to review"), selectors.reports_to_review(permissions)),
        tasks("returned", _("Returned to me"), selectors.returned_to(permissions)),
        extensions("requests", _("Requests for time"), selectors.requests_awaiting(permissions)),
        tasks("given", _("Given by me"), running.filter(author__in=permissions.own)),
    ]
    if user.role == Role.CLERK:
        tabs.append(tasks("unattended", _("Executors without a login"), running.filter(permissions.unreachable())))
        tabs.append(extensions("notices", _("Notices to citizens"), selectors.notices_to_send(permissions)))
    return tabs


def my_tasks(request: HttpRequest) -> HttpResponse:
    tabs = _tabs(current_user(request))
    asked_for = [tab for tab in tabs if tab.name == request.GET.get("tab")]
    current = (asked_for or [tab for tab in tabs if tab.rows.count and tab.name != "given"] or tabs)[0]
    context = {"tabs": tabs, "current": current, "page": current.rows.get_page(request.GET.get("page"))}
    return render(request, "resolutions/my_tasks.html", context)
