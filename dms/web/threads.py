"""Letting a request wait for minutes without taking a thread from the pages."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict

MOST_SPARE = 32


class SpareThreads:
    def __init__(self) -> None:
        # The web server sets it: it changes the number of its threads.
        self.resize: Callable[[int], None] = lambda count: None
        self._count = 0
        self._guard = threading.Lock()

    @contextmanager
    def standing_in(self) -> Iterator[None]:
        """Inside, the server has one more thread, and this one holds no connection to the database."""
        try:
            if self._add(1) > MOST_SPARE:
                raise Conflict(_("Too many downloads are being prepared. Try again in a few minutes."))
            connection.close()
            yield
        finally:
            self._add(-1)

    def _add(self, step: int) -> int:
        with self._guard:
            self._count += step
            self.resize(settings.WEB_THREADS + self._count)
            return self._count


spare_threads = SpareThreads()
