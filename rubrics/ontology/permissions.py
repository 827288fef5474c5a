from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from dms.people.models import Role
from dms.people.permissions import current_user, require_role

View = Callable[..., HttpResponse]


def admin_required(view: View) -> View:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        require_role(current_user(request), Role.ADMIN)
        return view(request, **arguments)

    return checked
