"""The scanner's folder. A file is removed only after it is stored, and one that is still being written is left."""

import os
import stat
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File

from dms.inbox.actions.arrival import receive_item, usable_name
from dms.inbox.models import Source, SourceState
from dms.inbox.sources.state import cause_of, has_folder, looking_into
from dms.jobs.kinds import Progress
from dms.people.models import operator
from dms.text.files.plain import decode

# Seconds without a change: for a file whose format shows that it has ended, for one whose format cannot show it,
# for a TIFF, to which a scanner adds pages as the sheets come, and for one that is cut short and so probably damaged.
QUIET_ENDED, QUIET_UNKNOWN, QUIET_TIFF, QUIET_CUT_SHORT = 3, 15, 60, 900
TAIL_BYTES = 2048
# How a format begins, and what stands at its end.
ENDINGS = {
    b"%PDF-": b"%%EOF",
    b"\xff\xd8\xff": b"\xff\xd9",
    b"\x89PNG": b"IEND\xaeB`\x82",
    b"PK\x03\x04": b"PK\x05\x06",
}
UNFINISHED_SUFFIXES = (".tmp", ".part", ".partial", ".filepart", ".crdownload", ".lock", ".lck")
SYSTEM_FILES = ("thumbs.db", "desktop.ini")


def collect_folder(progress: Progress) -> None:
    # The job may have been queued before the setting was removed.
    if not has_folder():
        return
    with looking_into(Source.FOLDER) as state:
        if _look(state):
            time.sleep(QUIET_ENDED)
            _look(state)


def _folder() -> Path:
    assert settings.INBOX_FOLDER is not None
    return settings.INBOX_FOLDER


def _look(state: SourceState) -> bool:
    """Take what has settled. True if there are files that were not there, or not the same, at the last look.

    Changes are timed by this server's clock, as a network share's may be wrong.
    """
    earlier, seen, left, has_new = state.cursor, dict[str, Any](), dict[str, str](), False
    for path, status in _files(_folder(), left):
        name, shape = _shown(path), _shape(status)
        if earlier.get(name, [None])[0] != shape:
            seen[name], has_new = [shape, time.time()], True
            continue
        seen[name] = earlier[name]
        try:
            if time.time() - seen[name][1] >= _quiet_needed(path):
                _take(path, status, state.checked_at)
        except FileNotFoundError:
            pass
        except (OSError, ValidationError) as failure:
            left[name] = cause_of(failure)
    state.cursor, state.left = seen, left
    return has_new


def _files(folder: Path, left: dict[str, str]) -> Iterator[tuple[Path, os.stat_result]]:
    """Links are not followed: whoever can write to the folder must not reach the server's other files."""
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if name.startswith((".", "~")) or name.endswith(UNFINISHED_SUFFIXES) or name in SYSTEM_FILES:
            continue
        try:
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                yield from _files(path, left)
            elif stat.S_ISREG(status.st_mode) and status.st_size:
                yield path, status
        except FileNotFoundError:
            pass
        except OSError as failure:
            left[_shown(path)] = cause_of(failure)


def _shown(path: Path) -> str:
    """Scanners that write over FTP name files in Windows-1251."""
    return decode(os.fsencode(path.relative_to(_folder())), "cp1251")


def _shape(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _quiet_needed(path: Path) -> int:
    with path.open("rb") as file:
        head = file.read(8)
        file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
        tail = file.read().rstrip(b"\0\r\n ")
    for beginning, ending in ENDINGS.items():
        if head.startswith(beginning):
            has_ended = ending in tail if beginning.startswith(b"PK") else tail.endswith(ending)
            return QUIET_ENDED if has_ended else QUIET_CUT_SHORT
    return QUIET_TIFF if head.startswith((b"II*", b"MM\0")) else QUIET_UNKNOWN


def _take(path: Path, status: os.stat_result, last_look: datetime | None) -> None:
    written = datetime.fromtimestamp(status.st_mtime, UTC)
    # A file may have waited out an outage. One that is older than the last look is a copy of an old file.
    arrived = max(written, last_look) if last_look else None
    with path.open("rb") as file:
        # Since it was listed it may have grown, or been swapped for a link.
        if _shape(os.fstat(file.fileno())) != _shape(status):
            return
        receive_item(operator(), Source.FOLDER, usable_name(_shown(path)), File(file), arrived)
    # If it changed even now, what was stored is not all of it, and the next look takes it again.
    if _shape(path.lstat()) == _shape(status):
        path.unlink()
