"""Files on disk, each under its SHA-256. A user's file name never reaches the file system."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.files.models import LONGEST_FILE_NAME, Content
from dms.text.files.formats import HEAD_BYTES, inline_type
from dms.text.names import one_line

# They can make "fdp.exe" read as "exe.pdf".
DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def path_of(sha256: str) -> Path:
    return Path(settings.MEDIA_ROOT, sha256[:2], sha256)


def pages_root() -> Path:
    """Pictures of pages and the places of their words. All of it can be made again, so no backup holds it."""
    return Path(settings.HOME, "cache", "pages")


def pages_folder(sha256: str) -> Path:
    return pages_root() / sha256[:2] / sha256


def erase_pages(sha256: str) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(pages_folder(sha256))


def incoming_folder() -> Path:
    """Where files are written until they are whole. It is on the same disk, so that moving one is atomic."""
    return Path(settings.MEDIA_ROOT, ".incoming")


def file_name(given: str) -> str:
    name = one_line(DIRECTION_MARKS.sub("", re.split(r"[/\\]", given)[-1]))
    if not 0 < len(name) <= LONGEST_FILE_NAME:
        raise ValidationError({"file": _("A file's name is 1 to %(limit)d characters.") % {"limit": LONGEST_FILE_NAME}})
    return name


def too_large_message() -> str:
    return _("The file is larger than %(limit)d MB.") % {"limit": settings.MAX_FILE_BYTES // 2**20}


def require_size(size: int) -> None:
    if size > settings.MAX_FILE_BYTES:
        raise ValidationError({"file": too_large_message()})


@dataclass(frozen=True)
class Received:
    """A whole file, safely on disk but not yet under its hash."""

    temporary: Path
    sha256: str
    size: int

    def keep(self, name: str) -> Content:
        """Call it inside a change: the lock keeps the clean-up from deleting the same bytes meanwhile."""
        path = path_of(self.sha256)
        with self.temporary.open("rb") as file:
            shown_as = inline_type(file.read(HEAD_BYTES))
        path.parent.mkdir(mode=0o700, exist_ok=True)
        # Replacing a copy that is already there also mends it, should it be damaged.
        self.temporary.replace(path)
        _sync_folder(path.parent)
        _sync_folder(path.parent.parent)
        fresh = {"name": name, "received_at": timezone.now()}
        first = fresh | {"size": self.size, "inline_type": shown_as}
        return Content.objects.update_or_create(sha256=self.sha256, defaults=fresh, create_defaults=first)[0]


@contextmanager
def receive(file: "File[Any]") -> Iterator[Received]:
    """The slow half of storing a file, which needs no lock."""
    require_size(file.size)
    Path(settings.MEDIA_ROOT).mkdir(mode=0o700, parents=True, exist_ok=True)
    incoming_folder().mkdir(mode=0o700, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=incoming_folder())
    try:
        digest, size = hashlib.sha256(), 0
        with os.fdopen(handle, "wb") as temporary:
            for chunk in file.chunks(2**20):
                size += len(chunk)
                require_size(size)
                digest.update(chunk)
                temporary.write(chunk)
            temporary.flush()
            os.fsync(handle)
        yield Received(Path(name), digest.hexdigest(), size)
    except Exception:
        # The file is in its place but its row was not saved, as when it took the disk's last free space.
        if not Path(name).exists():
            with suppress(DatabaseError):
                delete_if_unlisted(digest.hexdigest())
        raise
    finally:
        Path(name).unlink(missing_ok=True)


@change()
def delete_if_unlisted(sha256: str) -> None:
    if not Content.objects.filter(sha256=sha256).exists():
        path_of(sha256).unlink(missing_ok=True)
        erase_pages(sha256)


def delete_unlisted_files() -> None:
    """After a restore: those of the office that it replaced."""
    for group in Path(settings.MEDIA_ROOT).glob("[0-9a-f][0-9a-f]"):
        stored = {path.name for path in group.glob(group.name + "[0-9a-f]" * 62)}
        listed = Content.objects.filter(sha256__startswith=group.name).values_list("sha256", flat=True)
        for sha256 in stored.difference(listed):
            delete_if_unlisted(sha256)


def _sync_folder(folder: Path) -> None:
    # Windows cannot open a folder; NTFS journals the rename itself.
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def is_intact(content: Content) -> bool:
    """Whether the file is there, with the very bytes that were stored."""
    try:
        with path_of(content.sha256).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == content.sha256
    except FileNotFoundError:
        return False
