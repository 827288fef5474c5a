"""Quick requests run one after another. Side by side they would fight for the interpreter's lock at every row."""

import threading
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

# A request that has taken this long is slow or waits for something, and the next starts beside it.
TURN_SECONDS = 0.1


class TakingTurns:
    """WSGI middleware."""

    def __init__(self, application: WSGIApplication) -> None:
        self.application = application
        self._next_in_line = threading.Lock()
        self._finished, self._ends_at = threading.Event(), 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._next_in_line:
            self._finished.wait(self._ends_at - time.monotonic())
            self._finished = finished = threading.Event()
            self._ends_at = time.monotonic() + TURN_SECONDS
        try:
            return self.application(environ, start_response)
        finally:
            finished.set()
