"""What a process does to itself before it opens a stranger's file. Run, it calls one function so confined."""

import json
import os
import pkgutil
import signal
import sys
import threading

from dms.text.files.limits import MOST_MEMORY_BYTES

SPARE_SECONDS = 5
LOW_PRIORITY = 10


def _end_with_parent() -> None:
    """The parent holds the other end of standard input, which the system closes however the parent ends."""
    os.read(sys.stdin.fileno(), 1)
    if sys.platform != "win32":
        # The group that this process leads, Tesseract and LibreOffice included.
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def confine(seconds: int, *, awaited: bool) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
        # A crash must not leave a document's contents in a core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "win32":
        # For a native library that hangs and lets no other thread run.
        signal.alarm(seconds + SPARE_SECONDS)
        os.nice(0 if awaited else LOW_PRIORITY)


if __name__ == "__main__":
    name, arguments, seconds = json.loads(sys.argv[1])
    confine(seconds, awaited=True)
    print(json.dumps(pkgutil.resolve_name(name)(*arguments)), flush=True)
