"""The reading process. It writes a line of JSON for each piece of text and each gap, as it goes."""

import json
import os
import signal
import sys
import threading
from dataclasses import asdict
from pathlib import Path

from dms.text.files.extraction import extract
from dms.text.files.isolation import LONG_FILE_CODE
from dms.text.files.limits import MOST_CHARACTERS, MOST_MEMORY_BYTES
from dms.text.files.results import Gap, LongFile, Problem

SPARE_SECONDS = 5
LOW_PRIORITY = 10


def _end_with_worker() -> None:
    """The worker holds the other end of standard input, which the system closes however the worker ends."""
    os.read(sys.stdin.fileno(), 1)
    if sys.platform != "win32":
        # The group that this process leads, Tesseract included.
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)


def _confine(seconds: int, only_short: bool) -> None:
    threading.Thread(target=_end_with_worker, daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
        # A crash must not leave a document's contents in a core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "win32":
        # For a native library that hangs and lets no other thread run.
        signal.alarm(seconds + SPARE_SECONDS)
        os.nice(0 if only_short else LOW_PRIORITY)


def _write(one: str | Gap) -> None:
    line = json.dumps(one if isinstance(one, str) else asdict(one), ensure_ascii=False)
    sys.stdout.buffer.write(line.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()


def main(path: str, name: str, seconds: int, only_short: bool) -> None:
    _confine(seconds, only_short)
    room = MOST_CHARACTERS
    try:
        for one in filter(None, extract(Path(path).read_bytes(), name, only_short=only_short)):
            if isinstance(one, Gap):
                _write(one)
                continue
            _write(one[:room])
            room -= len(one) + 1
            if room < 0:
                _write(Gap(Problem.CHARACTERS))
                break
    except LongFile:
        sys.exit(LONG_FILE_CODE)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
