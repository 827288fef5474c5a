"""The embedded broker."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual


class Channel(filesystem.Channel):
    # Only fan-out needs routes to be shared through control files, and a power cut can leave those empty.
    supports_fanout = False
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError:
            # A kill or a full disk leaves a cut message, which would stop the worker. Its job will be sent again.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
