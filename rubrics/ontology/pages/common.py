from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from dms.people.models import Role
from dms.people.roles import acting, require_role

View = Callable[..., HttpResponse]


def for_admins(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        require_role(acting(request), Role.ADMIN)
        return view(request, **arguments)

    return checked
