from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dms.people.roles import acting
from dms.resolutions.tree import tasks_of
from dms.web.paging import page_of


def my_tasks(request: HttpRequest) -> HttpResponse:
    page = page_of(tasks_of(acting(request)).select_related("document"), request.GET.get("cursor"))
    return render(request, "resolutions/my_tasks.html", {"page": page})
