"""The kinds of background work. Each part declares its own in `AppConfig.ready`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, get_args

Queue = Literal["office", "files", "models"]
QUEUES: tuple[Queue, ...] = get_args(Queue)

Progress = Callable[[float, str], None]
"""Told the share done, from 0 to 1, and the name of the current step."""


@dataclass(frozen=True)
class JobKind:
    name: str
    # A dotted path, imported only when needed. Called as `function(progress, **arguments)`; must be safe to repeat.
    function: str
    queue: Queue = "office"
    # With a limit the job runs in a child process, which can be killed and gives its memory back.
    time_limit: timedelta | None = None
    # The scheduler starts it this long after its previous start, provided that `when()` (a dotted path) holds.
    every: timedelta | None = None
    when: str | None = None


KINDS: dict[str, JobKind] = {}


def declare(kind: JobKind) -> None:
    KINDS[kind.name] = kind


def unwatched(share: float, step: str) -> None:
    """The `Progress` of work that nobody is watching."""
