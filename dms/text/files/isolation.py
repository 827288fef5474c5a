"""Reading a file in a process of its own, which can be killed and gives its memory back."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dms.text.files.limits import MOST_SECONDS, SHORT_SECONDS
from dms.text.files.results import ExtractedText, Gap, LongFile, Problem
from dms.text.names import clean, one_line

LONG_FILE_CODE = 3
LONGEST_NAME = 200
# A native library aborts when it is refused memory.
ENDINGS: dict[int, str] = {0: "", -signal.SIGABRT: Problem.MEMORY}


def extract_in_subprocess(path: Path, name: str, *, only_short: bool = False) -> ExtractedText:
    """Whatever goes wrong, the text read until then is kept. With `only_short` it may raise `LongFile`."""
    if not path.is_file():
        return ExtractedText(gaps=(Gap(Problem.MISSING),))
    seconds = SHORT_SECONDS if only_short else MOST_SECONDS
    # Anyone on the server can see a command line, so it carries only the name's endings: "file.pdf.sig".
    task = [str(path.absolute()), "file" + "".join(Path(name).suffixes[-2:])[-12:], seconds, only_short]
    with tempfile.TemporaryFile() as output:
        # Standard error is dropped: a library's complaint may quote the document.
        with subprocess.Popen(
            [sys.executable, "-m", "dms.text.files", json.dumps(task)],
            cwd=Path(__file__).parents[3],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            # Not a new session: Linux ignores `nice` between sessions.
            process_group=0,
        ) as reader:
            try:
                failure = ENDINGS.get(reader.wait(seconds), Problem.DAMAGED)
            except subprocess.TimeoutExpired:
                failure = Problem.TIME
                _kill(reader)
        if only_short and (failure == Problem.TIME or reader.returncode == LONG_FILE_CODE):
            raise LongFile
        output.seek(0)
        found = [json.loads(line) for line in output if line.endswith(b"\n")]
    text = clean("\n".join(one for one in found if isinstance(one, str)))
    gaps = [Gap(**one) for one in found if isinstance(one, dict)]
    gaps = [replace(gap, name=one_line(gap.name)[-LONGEST_NAME:]) for gap in gaps]
    if failure or not (text or gaps):
        gaps.insert(0, Gap(failure or Problem.NO_TEXT))
    return ExtractedText(text, tuple(gaps))


def _kill(reader: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        reader.kill()
    else:
        # The whole group, for it may be waiting on Tesseract.
        with suppress(ProcessLookupError):
            os.killpg(reader.pid, signal.SIGKILL)
