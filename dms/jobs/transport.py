"""The embedded broker."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):  # type: ignore[misc]
    def _get(self, queue: str) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # A kill or a full disk leaves a cut message, which would stop the worker. Its job will be sent again.
            raise Empty from None


class Transport(filesystem.Transport):  # type: ignore[misc]
    Channel = Channel
