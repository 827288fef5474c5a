import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from dms.operations.outages import outage_behind

RETRY_SECONDS = 30


def home(request: HttpRequest) -> HttpResponse:
    return render(request, "site/home.html")


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    """Whether this process can serve reads. It never asks for the write lock: `dyak pulse` does."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles any uncaught error, one in a middleware included."""
    cause = outage_behind(sys.exception())
    if cause is None:
        return defaults.server_error(request)
    response = plain_refusal(request, cause, status=503)
    response["Retry-After"] = RETRY_SECONDS
    return response


def plain_refusal(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    """Made without the database or the session."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    return HttpResponse(render_to_string("site/plain_refusal.html", {"reason": reason}), status=status)
