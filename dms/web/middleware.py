from collections.abc import Callable
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import is_valid_path
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from dms.db.request_cache import request_cache
from dms.db.transaction import Conflict

Responder = Callable[[HttpRequest], HttpResponse]


class RefusalMiddleware:
    """Leads back, with the reason, from a refusal that no form caught, such as a button on a page gone stale."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, ValidationError):
            reasons, status = error.messages, 400
        elif isinstance(error, Conflict):
            reasons, status = [str(error)], 409
        elif isinstance(error, PermissionDenied):
            reasons, status = [str(error) or _("Your role does not allow this.")], 403
        else:
            return None
        if back := _way_back(request):
            messages.error(request, " ".join(reasons))
            return redirect(back)
        return render(request, "web/refused.html", {"reasons": reasons}, status=status)


def _way_back(request: HttpRequest) -> str | None:
    """The page that the person came from. From an action's own form, it is the page above: the card."""
    came_from = request.headers.get("Referer", "")
    opens_a_page = "text/html" in request.headers.get("Accept", "")
    if not (opens_a_page and url_has_allowed_host_and_scheme(came_from, request.get_host())):
        return None
    # A message still waits when the way back was itself refused.
    if len(messages.get_messages(request)):
        return None
    if urlsplit(came_from).path != request.path:
        return came_from
    above = (f"{parent}/" for parent in PurePosixPath(request.path).parents[:-1])
    return next((path for path in above if is_valid_path(path)), "/")


class RequestCacheMiddleware:
    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with request_cache():
            return self.get_response(request)


def private_pages(get_response: Responder) -> Responder:
    """On a shared computer, Back after signing out must not show a document."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return respond
