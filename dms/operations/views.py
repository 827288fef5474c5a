from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from dms.operations.actions.verify import start_verification
from dms.operations.selectors import office_status
from dms.operations.status_tables import FailedJobTable, QueueTable
from dms.people.permissions import current_user


def status(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        start_verification(current_user(request))
        messages.success(request, _("Verification has been queued."))
        return redirect("operations:status")
    found = office_status(current_user(request))
    tables = {"queues": QueueTable(found["queues"]), "failed_jobs": FailedJobTable(found["failed_jobs"])}
    return render(request, "operations/status.html", found | tables)
