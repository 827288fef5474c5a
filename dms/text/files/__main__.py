"""The reading process: writes a file's text to standard output as it goes, then a NUL and the problem, if any."""

import signal
import sys
from pathlib import Path

from dms.text.files.extraction import Reader
from dms.text.files.results import MOST_CHARACTERS, MOST_MEMORY_BYTES, Problem

SPARE_SECONDS = 5


def main(path: str, suffix: str, seconds: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
        # A crash must not leave a document's contents in a core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform != "win32":
        # Ends this process even if the one that should kill it has died.
        signal.alarm(int(seconds) + SPARE_SECONDS)

    reader, room = Reader(), MOST_CHARACTERS
    for piece in reader.read(Path(path).read_bytes(), suffix):
        sys.stdout.buffer.write(piece[:room].replace("\0", " ").encode(errors="replace") + b"\n")
        sys.stdout.buffer.flush()
        room -= len(piece) + 1
        if room < 0:
            reader.problem = Problem.CHARACTERS
            break
    sys.stdout.buffer.write(f"\0{reader.problem}".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
