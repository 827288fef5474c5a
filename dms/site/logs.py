import logging
import traceback
from typing import Any


class WithoutContent(logging.Formatter):
    """Logs where an exception arose and its type, but not its message, which may quote a document."""

    def formatException(self, ei: Any) -> str:
        error = ei[1]
        parts: list[str] = []
        while error is not None and len(parts) < 5:
            cause = f": {error.strerror}" if isinstance(error, OSError) else ""
            parts.append("".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__ + cause)
            error = error.__cause__
        return "\nwhich caused\n".join(reversed(parts))


def drop_stack(record: logging.LogRecord) -> bool:
    """A filter for commands: someone at a terminal wants the cause, not the stack."""
    record.exc_info = None
    return True
