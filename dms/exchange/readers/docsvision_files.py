"""The files of a Docsvision export, in a folder or a zip. A file is only ever picked from this listing by its name."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange import limits
from dms.exchange.readers.rows import Opener
from dms.text.names import one_line

CARD, RESOLUTION = "document.json", "resolution.json"
LITTER = {"thumbs.db", "desktop.ini", ".ds_store"}
UTF8_NAME = 0x800
# RuntimeError is how zipfile says that a password is needed.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    size: int
    open: Opener


@dataclass
class Folder:
    """One document: its `document.json`, and every file beside or below it that is not another document's."""

    card: Member
    others: list[Member]


def is_docsvision(path: Path) -> bool:
    """A folder, or a zip that is not a workbook."""
    with suppress(*ZIP_FAULTS), zipfile.ZipFile(path) as archive:
        names = {name.lower() for name in archive.namelist()}
        return not names & {"[content_types].xml", "mimetype", "content.xml"}
    return path.is_dir() or path.suffix.lower() == ".zip"


@contextmanager
def open_export(path: Path) -> Iterator[list[Folder]]:
    if path.is_dir():
        yield _folders(list(_files_under(path.resolve())))
        return
    try:
        archive = zipfile.ZipFile(path)
    except ZIP_FAULTS:
        raise _damaged() from None
    with archive:
        infos = [info for info in archive.infolist() if info.filename and not info.is_dir()]
        limit = max(limits.ALWAYS_UNPACKED, limits.MOST_UNPACKING_RATIO * path.stat().st_size)
        if sum(info.file_size for info in infos) > limit:
            message = _("The zip unpacks to more than %(limit)d times its size. Import the unpacked folder.")
            raise ValidationError(message % {"limit": limits.MOST_UNPACKING_RATIO})
        yield _folders([Member(_path_of(info), info.file_size, partial(_unzipped, archive, info)) for info in infos])


def _damaged() -> ValidationError:
    return ValidationError(_("The zip is damaged, or protected by a password."))


@contextmanager
def _unzipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    try:
        with archive.open(info) as file:
            yield file
    except ZIP_FAULTS as fault:
        # With a number, it is the disk's fault rather than the zip's.
        if getattr(fault, "errno", None):
            raise
        raise _damaged() from None


def _path_of(info: zipfile.ZipInfo) -> PurePosixPath:
    """A zip that does not mark its names as UTF-8 has them in UTF-8 all the same, or in Russian Windows' own code."""
    name = info.filename
    if not (info.flag_bits & UTF8_NAME or name.isascii()):
        import charset_normalizer

        found = charset_normalizer.from_bytes(
            name.encode("cp437", "replace"), cp_isolation=["utf_8", "cp866"], threshold=1
        )
        name = str(found.best() or name)
    return PurePosixPath(name.replace("\\", "/"))


def _files_under(root: Path) -> Iterator[Member]:
    def fail(error: OSError) -> None:
        raise error

    for folder, _folders, names in os.walk(root, onerror=fail):
        for path in (Path(folder, name) for name in names):
            if path.is_file() and (not path.is_symlink() or path.resolve().is_relative_to(root)):
                yield Member(PurePosixPath(path.relative_to(root)), path.stat().st_size, partial(FileIO, path))


def _folders(members: list[Member]) -> list[Folder]:
    members = [one for one in members if "__MACOSX" not in one.path.parts and one.path.name.lower() not in LITTER]
    members.sort(key=lambda member: member.path)
    folders = {member.path.parent: Folder(member, []) for member in members if member.path.name.lower() == CARD}
    if not folders:
        raise ValidationError(_("There is no document.json here, so this is not a Docsvision export."))
    for member in members:
        folder = next((folders[above] for above in member.path.parents if above in folders), None)
        if member.path.name.lower() == RESOLUTION and member.path.parent not in folders:
            raise ValidationError(f"{one_line(str(member.path))}: " + _("There is no document.json beside this file."))
        if folder and member is not folder.card:
            folder.others.append(member)
    return list(folders.values())
