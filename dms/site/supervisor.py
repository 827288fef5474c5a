"""Keeping the web processes, the worker and the scheduler running."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dms.jobs.children import start_child

CHECK_SECONDS = 2
# A web process gives the requests in hand five seconds.
STOP_SECONDS = 8


class Service:
    """A `dyak` command in a child process."""

    def __init__(self, command: str) -> None:
        self.command = command

    def start(self) -> None:
        self.process = start_child(self.command, "--supervised")

    def is_alive(self) -> bool:
        return self.process.poll() is None

    def stop(self) -> None:
        # A job that it was running starts again with the next `serve`.
        self.process.kill()

    def wait(self) -> None:
        self.process.communicate()


class Fork:
    """A copy of this process, which shares the memory of all that is loaded. No database connection may be open."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.work = work

    def start(self) -> None:
        self.process = multiprocessing.get_context("fork").Process(target=self._run)
        self.process.start()

    def _run(self) -> None:
        parent: Any = multiprocessing.parent_process()

        def exit_with_parent() -> None:
            parent.join()
            os._exit(1)

        # Ctrl+C should reach only the parent.
        os.setpgrp()
        threading.Thread(target=exit_with_parent, daemon=True).start()
        self.work()

    def is_alive(self) -> bool:
        return self.process.is_alive()

    def stop(self) -> None:
        self.process.terminate()

    def wait(self) -> None:
        self.process.join(STOP_SECONDS)
        self.process.kill()
        self.process.join()


@contextmanager
def kept_running(children: Sequence[Service | Fork]) -> Iterator[None]:
    for child in children:
        child.start()
    stopping = threading.Event()

    def restart_the_fallen() -> None:
        while not stopping.wait(CHECK_SECONDS):
            for child in children:
                if not child.is_alive():
                    child.start()

    watcher = threading.Thread(target=restart_the_fallen, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children:
            child.stop()
        for child in children:
            child.wait()
