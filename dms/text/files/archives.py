"""ZIP, and through libarchive 7z, RAR and tar."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial

from dms.text.files.limits import MOST_MEMBERS, MOST_UNPACKED_BYTES
from dms.text.files.plain import decode
from dms.text.files.results import Member, Problem, Unreadable

ARCHIVE = re.compile(rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|.{257}ustar[\0 ]", re.DOTALL)
# What file managers leave in folders.
LITTER = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$|desktop\.ini$|~\$)", re.IGNORECASE)
ENCRYPTED, UTF8_NAME = 0x1, 0x800


class Allowance:
    """How much more may be unpacked from one file, at whatever depth."""

    def __init__(self) -> None:
        self.size, self.members = MOST_UNPACKED_BYTES, MOST_MEMBERS

    def take(self, size: int, members: int) -> None:
        self.size -= size
        self.members -= members
        if min(self.size, self.members) < 0:
            raise Unreadable(Problem.UNPACKED_SIZE)


def zip_members(archive: zipfile.ZipFile, entries: Iterable[zipfile.ZipInfo], pasted: bool = False) -> Iterator[Member]:
    def unpack(entry: zipfile.ZipInfo) -> bytes:
        if entry.flag_bits & ENCRYPTED:
            raise Unreadable(Problem.PASSWORD)
        return archive.read(entry)

    for entry in entries:
        # Russian Windows writes names in its DOS code page, which `zipfile` takes for the American one.
        plain = entry.flag_bits & UTF8_NAME or entry.orig_filename != entry.filename
        name = entry.filename if plain else decode(entry.filename.encode("cp437"), "cp866")
        if not entry.is_dir() and not LITTER.search(name):
            yield Member(name, partial(unpack, entry), pasted)


def archive_members(data: bytes, allowance: Allowance) -> Iterator[Member]:
    try:
        import libarchive
    except (OSError, AttributeError, TypeError):
        # The ways in which the binding fails where the system has no libarchive.
        raise Unreadable(Problem.UNKNOWN_FORMAT) from None
    try:
        with libarchive.memory_reader(data) as archive:
            for entry in archive:
                allowance.take(entry.size or 0, 1)
                name = entry.pathname if isinstance(entry.pathname, str) else decode(entry.pathname or b"", "cp866")
                if entry.isfile and not LITTER.search(name):
                    yield Member(name, b"".join(entry.get_blocks()))
    except libarchive.ArchiveError as failure:
        raise Unreadable(Problem.PASSWORD if "encrypt" in str(failure).lower() else Problem.DAMAGED) from None
