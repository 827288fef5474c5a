"""From a file's bytes to its text, through whatever it has inside."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePath

from dms.text.files import mail, office, plain, scans
from dms.text.files.formats import HEAD_BYTES, inline_type
from dms.text.files.results import DEEPEST_NESTING, MOST_MEMBERS, MOST_UNPACKED_BYTES, Member, Problem, Unreadable

ZIP, OLE, TIFF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", (b"II*\0", b"MM\0*")
RTF = re.compile(rb"(\xef\xbb\xbf)?\s*\{\\rtf")
MIME = re.compile(rb"(MIME-Version|Received|Return-Path|Delivered-To):", re.IGNORECASE)
PICTURE_FOLDERS = ("word/media/", "Pictures/")
# A file with one of these names that has none of their signatures is broken rather than text.
BINARY_SUFFIXES = {".pdf", ".docx", ".xlsx", ".odt", ".ods", ".msg", ".zip", ".jpg", ".jpeg", ".png", ".tif", ".tiff"}


class Reader:
    """Reads one file. A part that cannot be read is passed over, and `problem` says why."""

    def __init__(self) -> None:
        self.problem = ""
        self.unpacked = 0
        self.members = 0

    def read(self, data: bytes, suffix: str, depth: int = 0) -> Iterator[str]:
        try:
            if depth > DEEPEST_NESTING:
                raise Unreadable(Problem.NESTING)
            for piece in self._pieces(data, suffix.lower()):
                if isinstance(piece, Member):
                    yield from self.read(piece.data, PurePath(piece.name).suffix, depth + 1)
                else:
                    yield piece
        except Unreadable as refusal:
            # Letters come with signature files and the like, which have no text to miss.
            if not (depth and refusal.problem == Problem.UNKNOWN_FORMAT):
                self.problem = self.problem or refusal.problem
        except MemoryError:
            self.problem = Problem.MEMORY
        except Exception:
            # Each library has exceptions of its own for a broken file.
            self.problem = self.problem or Problem.DAMAGED

    def _pieces(self, data: bytes, suffix: str) -> Iterator[str | Member]:
        shown_as = inline_type(data[:HEAD_BYTES])
        if not data:
            return
        if data.startswith(ZIP):
            yield from self._zipped(data)
        elif data.startswith(OLE):
            yield from _compound(data)
        elif shown_as == "application/pdf" or (suffix == ".pdf" and b"%PDF-" in data[:HEAD_BYTES]):
            yield from scans.pdf_pages(data)
        elif shown_as or data.startswith(TIFF):
            yield from scans.picture_pages(data)
        elif RTF.match(data):
            yield office.rtf_text(data)
        elif suffix in (".eml", ".mht") or MIME.match(data):
            yield from mail.eml_parts(data)
        elif suffix in BINARY_SUFFIXES:
            raise Unreadable(Problem.DAMAGED)
        else:
            yield plain.text_or_html(data, suffix)

    def _zipped(self, data: bytes) -> Iterator[str | Member]:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [member for member in archive.infolist() if not member.is_dir()]
        self.unpacked += sum(member.file_size for member in members)
        self.members += len(members)
        if self.unpacked > MOST_UNPACKED_BYTES or self.members > MOST_MEMBERS:
            raise Unreadable(Problem.UNPACKED_SIZE)
        if any(member.flag_bits & 1 for member in members):
            raise Unreadable(Problem.PASSWORD)

        names = set(archive.namelist())
        open_document = archive.read("mimetype") if "mimetype" in names else b""
        if open_document and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise Unreadable(Problem.PASSWORD)
        if b"spreadsheet" in open_document or any(name.startswith("xl/workbook.") for name in names):
            yield from office.sheet_rows(data)
            return
        if open_document or "[Content_Types].xml" in names:
            slides = "ppt/presentation.xml" in names
            text = office.odt_text(data) if open_document else office.ms_text(data, "pptx" if slides else "docx")
            yield text
            # A document with no text of its own is often a scan pasted into Word.
            members = [] if text.strip() else [one for one in members if one.filename.startswith(PICTURE_FOLDERS)]
        for member in members:
            yield Member(member.filename, archive.read(member))


def _compound(data: bytes) -> Iterator[str | Member]:
    import olefile

    streams = olefile.OleFileIO(io.BytesIO(data))
    if streams.exists("EncryptedPackage"):
        raise Unreadable(Problem.PASSWORD)
    if streams.exists("WordDocument"):
        yield office.ms_text(data, "doc")
    elif streams.exists("Workbook") or streams.exists("Book"):
        yield from office.sheet_rows(data)
    elif streams.exists("__properties_version1.0"):
        yield from mail.msg_parts(data)
    else:
        raise Unreadable(Problem.UNKNOWN_FORMAT)
