"""The REST rate limit."""

import time

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

WINDOW_SECONDS = 60


class PerMinute(BaseThrottle):
    """One counter a login a minute. DRF's own throttles keep every request's time, which is slow at this rate."""

    def allow_request(self, request: Request, view: object) -> bool:
        caller = request.user.pk or request.META.get("REMOTE_ADDR")
        key = f"requests:{caller}:{int(time.time() // WINDOW_SECONDS)}"
        limit = settings.REQUESTS_A_MINUTE if request.user.pk else settings.ANONYMOUS_REQUESTS_A_MINUTE
        try:
            return bool(cache.add(key, 1, WINDOW_SECONDS * 2) or cache.incr(key) <= limit)
        except Exception:
            # The office must go on registering while Redis is down.
            return True

    def wait(self) -> float:
        return WINDOW_SECONDS - time.time() % WINDOW_SECONDS
