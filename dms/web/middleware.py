from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dms.db.request_cache import request_cache
from dms.db.transaction import Conflict

Responder = Callable[[HttpRequest], HttpResponse]


class RefusalMiddleware:
    """Explains a refusal that no form caught, such as a button pressed on a page that has gone stale."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, ValidationError):
            return render(request, "web/refused.html", {"reasons": error.messages}, status=400)
        if isinstance(error, Conflict):
            return render(request, "web/refused.html", {"reasons": [str(error)]}, status=409)
        return None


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
