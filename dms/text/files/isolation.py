"""Reading, drawing or converting a file in a process of its own, which can be killed and gives its memory back."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from dms.text.files.limits import MOST_SECONDS, SHORT_SECONDS
from dms.text.files.positions import PageWords
from dms.text.files.results import ExtractedText, Gap, LongFile, Problem, Unreadable
from dms.text.names import clean, one_line

LONG_FILE_CODE = 3
LONGEST_NAME = 200
# A native library aborts when it is refused memory.
ENDINGS: dict[int, str] = {0: "", LONG_FILE_CODE: Problem.TIME, -signal.SIGABRT: Problem.MEMORY}


def nameless(name: str) -> str:
    """Anyone on the server can see a command line, so it carries only a name's endings: "file.pdf.sig"."""
    return "file" + "".join(Path(name).suffixes[-2:])[-12:]


def extract_in_subprocess(path: Path, name: str, *, only_short: bool = False) -> ExtractedText:
    """Whatever goes wrong, the text read until then is kept. With `only_short` it may raise `LongFile`."""
    if not path.is_file():
        return ExtractedText(gaps=(Gap(Problem.MISSING),))
    seconds = SHORT_SECONDS if only_short else MOST_SECONDS
    task = [str(path.absolute()), nameless(name), seconds, only_short]
    found, failure = _run("dms.text.files", task, seconds)
    if only_short and failure == Problem.TIME:
        raise LongFile
    text = clean("\n".join(one for one in found if isinstance(one, str)))
    gaps = [Gap(**one) for one in found if isinstance(one, dict)]
    gaps = [replace(gap, name=one_line(gap.name)[-LONGEST_NAME:]) for gap in gaps]
    if failure or not (text or gaps):
        gaps.insert(0, Gap(failure or Problem.NO_TEXT))
    return ExtractedText(text, tuple(gaps), tuple(PageWords.from_json(one) for one in found if isinstance(one, list)))


def call_in_subprocess(function: str, *arguments: Any, seconds: int) -> Any:
    """Call a function that needs no Django, named as `module:name`. If it fails, this raises `Unreadable`.

    Its arguments and result travel as JSON. The arguments go on a command line, which anyone on the server can see.
    """
    found, failure = _run("dms.text.files.confinement", [function, arguments, seconds], seconds)
    if failure:
        raise Unreadable(Problem(failure))
    return found[-1]


def _run(module: str, task: list[Any], seconds: int) -> tuple[list[Any], str]:
    """The lines of JSON that the process wrote, and the `Problem` that ended it, if one did."""
    with tempfile.TemporaryFile() as output:
        # Standard error is dropped: a library's complaint may quote the document.
        with subprocess.Popen(
            [sys.executable, "-m", module, json.dumps(task)],
            cwd=Path(__file__).parents[3],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            # Not a new session: Linux ignores `nice` between sessions.
            process_group=0,
        ) as process:
            try:
                failure = ENDINGS.get(process.wait(seconds), Problem.DAMAGED)
            except subprocess.TimeoutExpired:
                failure = Problem.TIME
                _kill(process)
        output.seek(0)
        return [json.loads(line) for line in output if line.endswith(b"\n")], failure


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        # The whole group, for it may be waiting on Tesseract or LibreOffice.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
