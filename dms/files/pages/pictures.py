"""Pictures of a file's pages. Each is drawn in a process of its own when it is first asked for, and then kept."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from threading import BoundedSemaphore

from django.conf import settings
from filelock import FileLock

from dms.files.models import Content
from dms.files.storage import pages_folder, path_of
from dms.text.files.formats import HEAD_BYTES, is_office_file, is_pdf, is_picture
from dms.text.files.isolation import call_in_subprocess
from dms.text.files.limits import CONVERSION_SECONDS, DRAWING_SECONDS
from dms.text.files.results import Unreadable

# Starting a process costs as much as drawing a page.
DRAWN_TOGETHER = 4
KEPT_FOR = timedelta(days=30)
# What failed is not tried at every request, but the cause may have been a busy server.
RETRY_AFTER = timedelta(hours=1)

# However slow a file is to draw, most of the web server's threads stay free for other pages.
_places = BoundedSemaphore(max(1, settings.WEB_THREADS // 4))


class Busy(Exception):
    """As many pages are being drawn as may be. Ask again in a moment."""


def _format_of(content: Content) -> tuple[bytes, str]:
    try:
        with path_of(content.sha256).open("rb") as file:
            return file.read(HEAD_BYTES), PurePath(content.name).suffix.lower()
    except FileNotFoundError:
        return b"", ""


def has_own_pages(content: Content) -> bool:
    head, suffix = _format_of(content)
    return is_pdf(head, suffix) or is_picture(head)


def made_folder(content: Content) -> Path:
    folder = pages_folder(content.sha256)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _converted(content: Content) -> Path:
    return pages_folder(content.sha256) / "converted.pdf"


def source_of(content: Content) -> Path | None:
    """The file that pages are drawn from."""
    if has_own_pages(content):
        return path_of(content.sha256)
    return _converted(content) if _converted(content).exists() else None


def _age(path: Path) -> timedelta:
    try:
        return timedelta(seconds=time.time() - path.stat().st_mtime)
    except FileNotFoundError:
        return timedelta.max


def _is_wanted(path: Path) -> bool:
    return not path.exists() and _age(path.with_suffix(".failed")) > RETRY_AFTER


def _note_if_failed(path: Path) -> None:
    if not path.exists():
        path.with_suffix(".failed").touch()


def awaits_conversion(content: Content) -> bool:
    return is_office_file(*_format_of(content)) and _is_wanted(_converted(content)) and bool(shutil.which("soffice"))


def convert(content: Content) -> None:
    """It takes seconds, so it is for a job."""
    with FileLock(made_folder(content) / "lock"):
        if awaits_conversion(content):
            with TemporaryDirectory(dir=made_folder(content)) as scratch, suppress(Unreadable, FileNotFoundError):
                arguments = str(path_of(content.sha256)), _format_of(content)[1], scratch
                call_in_subprocess("dms.text.files.conversion:convert", *arguments, seconds=CONVERSION_SECONDS)
                Path(scratch, "file.pdf").replace(_converted(content))
            _note_if_failed(_converted(content))


def _draw(source: Path, folder: Path, numbers: list[int]) -> int:
    """The number of pages, or 0 if drawing failed."""
    try:
        arguments = str(source), str(folder), numbers
        return int(call_in_subprocess("dms.text.files.drawing:draw", *arguments, seconds=DRAWING_SECONDS))
    except Unreadable:
        return 0


@contextmanager
def _turn_to_draw(content: Content) -> Iterator[None]:
    if not _places.acquire(blocking=False):
        raise Busy
    try:
        with FileLock(made_folder(content) / "lock"):
            yield
    finally:
        _places.release()


def page_count(content: Content) -> int:
    """0 for a file that has no pages to show. The first call draws the first page, and may raise `Busy`."""
    folder = pages_folder(content.sha256)
    count = folder / "count"
    if _is_wanted(count) and (source := source_of(content)):
        with _turn_to_draw(content):
            if _is_wanted(count):
                if found := _draw(source, folder, [1]):
                    count.with_suffix(".part").write_text(str(found))
                    count.with_suffix(".part").replace(count)
                _note_if_failed(count)
    return int(count.read_text()) if count.exists() else 0


def page_picture(content: Content, number: int, *, small: bool = False) -> Path | None:
    """A WebP file; None if there is no such page, or it cannot be drawn. It may raise `Busy`."""
    folder, count = pages_folder(content.sha256), page_count(content)
    if not 1 <= number <= count:
        return None
    whole = folder / f"{number}.webp"
    if _is_wanted(whole) and (source := source_of(content)):
        with _turn_to_draw(content):
            if _is_wanted(whole):
                following = range(number, min(number + DRAWN_TOGETHER, count + 1))
                _draw(source, folder, [one for one in following if _is_wanted(folder / f"{one}.webp")])
                _note_if_failed(whole)
    if not whole.exists():
        return None
    whole.touch()
    return folder / f"{number}-small.webp" if small else whole


def drop_unused(folder: Path) -> None:
    for whole in folder.glob("*[0-9].webp"):
        if _age(whole) > KEPT_FOR:
            whole.unlink()
            whole.with_stem(f"{whole.stem}-small").unlink(missing_ok=True)
