"""Keeping the worker and the scheduler running beside the web server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from dms.jobs.children import start_child

CHECK_SECONDS = 2

SERVICES = ["worker", "scheduler"]


@contextmanager
def background_services() -> Iterator[None]:
    children = [start_child(service, "--supervised") for service in SERVICES]
    stopping = threading.Event()

    def restart_the_fallen() -> None:
        while not stopping.wait(CHECK_SECONDS):
            for index, child in enumerate(children):
                if child.poll() is not None:
                    children[index] = start_child(SERVICES[index], "--supervised")

    watcher = threading.Thread(target=restart_the_fallen, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for child in children:
            # Closing its input ends a child at once. A job that it was running starts again with the next `serve`.
            child.communicate()
