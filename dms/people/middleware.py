"""The second factor, asked for after any way of signing in.

`login()` leaves the session of a user who has one half open. Until the code is given, pages, REST and the admin
all see an anonymous visitor, and the sign-in page asks for the code.
"""

from typing import Any

from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.utils.functional import SimpleLazyObject

from dms.people.models import User
from dms.people.selectors import has_second_factor
from dms.web.middleware import Responder

AWAITING_CODE = "awaiting_code"
SECONDS_FOR_CODE = 600


def hold_for_code(request: HttpRequest, user: User, **signal: Any) -> None:
    """Receives `user_logged_in`."""
    if has_second_factor(user):
        request.session[AWAITING_CODE] = True
        request.session.set_expiry(SECONDS_FOR_CODE)
    elif AWAITING_CODE in request.session:
        complete_sign_in(request)


def complete_sign_in(request: HttpRequest) -> None:
    del request.session[AWAITING_CODE]
    request.session.set_expiry(None)
    request.session.cycle_key()


def user_awaiting_code(request: HttpRequest) -> User | None:
    user = get_user(request) if AWAITING_CODE in request.session else None
    return user if isinstance(user, User) else None


class SecondFactorMiddleware:
    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Lazy, as Django's own is: a request with a token never reads the session.
        request.user = SimpleLazyObject(  # type: ignore[assignment]
            lambda: AnonymousUser() if AWAITING_CODE in request.session else get_user(request)
        )
        return self.get_response(request)
