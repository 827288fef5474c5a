"""The `Idempotency-Key` header: a retried request creates nothing new."""

import hashlib
import json
from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.http import HttpRequest
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from dms.db.transaction import Conflict, change
from dms.text.names import clean
from dms.web.models import IdempotencyKey

HEADER = "Idempotency-Key"
LONGEST_KEY = 255

IDEMPOTENCY_PARAMETER = OpenApiParameter(
    HEADER, str, OpenApiParameter.HEADER, description="A retry with the same key returns what the first request made."
)


def once(login: str, key: str, content: object, create: Callable[[], Model]) -> int:
    """The id of what `create` made, now or the first time that this login used this key.

    A retry that arrives while the first request runs waits for the write lock, and then finds the key.
    """
    if not key:
        return int(create().pk)
    if len(key) > LONGEST_KEY or clean(key) != key:
        raise ValidationError({HEADER: _("A key is at most 255 printable characters.")})
    digest = hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()
    with change():
        used = IdempotencyKey.objects.filter(login=login, key=key).first()
        if used is None:
            used = IdempotencyKey.objects.create(login=login, key=key, request_digest=digest, created_id=create().pk)
    if used.request_digest != digest:
        raise Conflict(_("This key was already used for a different request."))
    return used.created_id


def create_once(request: Request, create: Callable[[], Model], content: object = None) -> int:
    """`once` for a REST call. `content` stands in for a body that is not JSON."""
    sent = [request.path, request.data if content is None else content]
    return once(request.user.get_username(), request.headers.get(HEADER, ""), sent, create)


def submit_once(request: HttpRequest, create: Callable[[], Model]) -> int:
    """`once` for a page's form: a double click sends the very same request twice.

    Django masks the CSRF token anew for each showing of a form, so typing the same again is another request.
    """
    sent = hashlib.sha256(f"{request.path}?{request.POST.urlencode()}".encode()).hexdigest()
    return once(request.user.get_username(), sent if "csrfmiddlewaretoken" in request.POST else "", None, create)
