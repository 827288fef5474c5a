"""Child processes that do not outlive their parent, even when it is killed outright."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

NICENESS = 10


def start_child(*arguments: str, stdout: IO[bytes] | None = None) -> "subprocess.Popen[bytes]":
    """Run a `dyak` command from this very installation, whatever the current folder holds."""
    search_path = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "dms.site", *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
        stdin=subprocess.PIPE,
        stdout=stdout,
        # Ctrl+C should reach only the parent. A new session would do too, but Linux ignores `nice` between sessions.
        process_group=0,
    )


def exit_with_parent() -> None:
    """The parent holds the other end of standard input, which the system closes however the parent ends."""

    def wait() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def yield_processor() -> None:
    """From now on, take only the processor time that the clerks leave."""
    if sys.platform != "win32":
        os.nice(NICENESS)
