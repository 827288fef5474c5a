from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from dms.operations.actions.verify import start_verification
from dms.operations.selectors import office_status
from dms.operations.tables import FailedJobTable, QueueTable
from dms.people.permissions import current_user


def status(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        start_verification(current_user(request))
        messages.success(request, _("Verification has been queued."))
        return redirect("operations:status")
    found = office_status(current_user(request))
    tables = {"queues": QueueTable(found["queues"]), "failed_jobs": FailedJobTable(found["failed_jobs"])}
    return render(request, "operations/status.html", found | tables)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    from dms.operations.metrics import exposition

    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")
