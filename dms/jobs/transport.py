"""The embedded broker."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # A kill or a full disk leaves a cut message, which would stop the worker. Its job will be sent again.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
