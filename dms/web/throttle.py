"""The REST rate limit."""

import mmap
import time
import zlib
from contextlib import suppress

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

WINDOW_SECONDS = 60
SLOTS = 2**16

# A window and its count for each slot: logins first, then addresses. Forked web processes share this memory.
# It has no lock that a frozen process could keep, so two requests at the same instant may count as one.
counters = mmap.mmap(-1, 2 * SLOTS * 8)


class PerMinute(BaseThrottle):
    """One counter a login a minute. DRF's own throttles keep every request's time, which is slow at this rate."""

    def allow_request(self, request: Request, view: object) -> bool:
        limit = settings.REQUESTS_A_MINUTE if request.user.pk else settings.ANONYMOUS_REQUESTS_A_MINUTE
        return count_request(request.user.pk or request.META.get("REMOTE_ADDR", "")) <= limit

    def wait(self) -> float:
        return WINDOW_SECONDS - time.time() % WINDOW_SECONDS


def count_request(caller: int | str) -> int:
    """How many a login or an address has sent in this window: with Redis to any machine, otherwise to this one."""
    window = int(time.time() // WINDOW_SECONDS)
    if not settings.CELERY_BROKER_URL.startswith("filesystem:"):
        key = f"requests:{caller}:{window}"
        # The office must go on registering while Redis is down.
        with suppress(Exception):
            return 1 if cache.add(key, 1, WINDOW_SECONDS * 2) else cache.incr(key)
    slot = caller % SLOTS if isinstance(caller, int) else SLOTS + zlib.crc32(caller.encode()) % SLOTS
    pair = memoryview(counters).cast("I")[2 * slot :]
    pair[1] = pair[1] + 1 if pair[0] == window else 1
    pair[0] = window
    return pair[1]
