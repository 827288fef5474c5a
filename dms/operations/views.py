from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from dms.operations.status import office_status, start_verification
from dms.people.permissions import current_user


def status(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        start_verification(current_user(request))
        messages.success(request, _("Verification has been queued."))
        return redirect("operations:status")
    return render(request, "operations/status.html", office_status(current_user(request)))
