"""Reading a file in a process of its own, which can be killed and gives its memory back."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from dms.text.files.results import MOST_SECONDS, Problem, Reading
from dms.text.names import clean

# A native library aborts when it is refused memory.
ENDINGS: dict[int, str] = {0: "", -signal.SIGABRT: Problem.MEMORY}


def read_apart(path: Path, name: str, seconds: int = MOST_SECONDS) -> Reading:
    """Whatever goes wrong, the text read until then is kept."""
    command = [
        sys.executable,
        "-m",
        "dms.text.files",
        str(path.absolute()),
        Path(name).suffix[:10].encode("ascii", "ignore").decode(),
        str(seconds),
    ]
    with tempfile.TemporaryFile() as output:
        # Standard error is dropped: a library's complaint may quote the document.
        with subprocess.Popen(
            command,
            cwd=Path(__file__).parents[3],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as reader:
            try:
                failure = ENDINGS.get(reader.wait(seconds), Problem.DAMAGED)
            except subprocess.TimeoutExpired:
                failure = Problem.TIME
                _kill(reader)
        output.seek(0)
        text, _, problem = output.read().decode(errors="ignore").partition("\0")
    text = clean(text)
    return Reading(text, str(failure or problem or ("" if text else Problem.NO_TEXT)))


def _kill(reader: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        reader.kill()
    else:
        # The whole group, for it may be waiting on Tesseract.
        with suppress(ProcessLookupError):
            os.killpg(reader.pid, signal.SIGKILL)
