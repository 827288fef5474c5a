"""From a file's bytes to its text, through whatever it has inside."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from dms.text.files import archives, mail, office, outlook, plain, signatures, tnef
from dms.text.files.formats import HEAD_BYTES, OLE, RTF, ZIP, is_pdf, is_picture
from dms.text.files.legibility import repaired
from dms.text.files.limits import DEEPEST_NESTING, MOST_MARKED_PAGES, SHORT_SCANS
from dms.text.files.positions import PageWords, PlacedWord, merged_words, unturned
from dms.text.files.results import Gap, LongFile, Member, Part, Problem, Scan, Unreadable
from dms.text.words import words

MIME = re.compile(rb"(MIME-Version|Received|Return-Path|Delivered-To|Content-Type):", re.IGNORECASE)
# A file with one of these names that has none of their signatures is broken rather than text.
BINARY_SUFFIXES = {".pdf", ".docx", ".xlsx", ".odt", ".ods", ".msg", ".zip", ".jpg", ".jpeg", ".png", ".tif", ".tiff"}
BINARY_OFFICE: dict[str, office.Format] = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
}
# A pasted thing that is smaller, or has fewer words, is an ornament: failing to read it is not worth a notice.
ORNAMENT_BYTES = 100_000
ORNAMENT_WORDS = 40


@dataclass(frozen=True)
class Place:
    """Where in the file something lies."""

    path: tuple[str, ...] = ()
    pasted: bool = False

    def gap(self, problem: Problem, page: int | None = None) -> Gap:
        return Gap(problem, "/".join(self.path), page)


def extract(data: bytes, name: str, *, only_short: bool = False) -> Iterator[str | Gap | PageWords]:
    """A file's text piece by piece, with a gap for each part that could not be read, and its pages' words."""
    found = _walk(Member(name, data), Place(), archives.Allowance())
    for one in _short(found) if only_short else found:
        if isinstance(one, tuple):
            yield from _recognise(*one)
        else:
            yield one


Found = str | Gap | PageWords | tuple[Scan, Place]


def _short(found: Iterator[Found]) -> list[Found]:
    """Gives up before any page is recognised, so that a long scan costs next to nothing here."""
    kept, scans = [], 0
    for one in found:
        kept.append(one)
        scans += isinstance(one, tuple)
        if scans > SHORT_SCANS:
            raise LongFile
    return kept


@contextmanager
def _noting(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except Unreadable as refusal:
        problems.append(refusal.problem)
    except MemoryError:
        problems.append(Problem.MEMORY)
    except Exception:
        # Each library has exceptions of its own for a broken file.
        problems.append(Problem.DAMAGED)


def _walk(file: Member, place: Place, allowance: archives.Allowance) -> Iterator[Found]:
    data = b""
    problems: list[Problem] = []
    with _noting(problems):
        if len(place.path) > DEEPEST_NESTING:
            raise Unreadable(Problem.NESTING)
        data = file.data() if callable(file.data) else file.data
        for part in parts_of(data, file, allowance):
            if isinstance(part, Member):
                yield from _walk(part, Place((*place.path, part.name), place.pasted or part.pasted), allowance)
            elif isinstance(part, Scan):
                yield part, place
            elif isinstance(part, PageWords):
                if not place.path:
                    yield part
            else:
                with _noting(problems):
                    yield repaired(part)
    for problem in dict.fromkeys(problems):
        # A signature that comes with a letter has no text to miss.
        if not (place.path and problem == Problem.SIGNATURE) and not (place.pasted and len(data) < ORNAMENT_BYTES):
            yield place.gap(problem)


def parts_of(data: bytes, file: Member, allowance: archives.Allowance) -> Iterator[Part]:
    head, suffix = data[:HEAD_BYTES], PurePath(file.name).suffix.lower()
    if not data:
        return
    if data.startswith(ZIP):
        yield from _zip_parts(data, allowance)
    elif data.startswith(OLE):
        yield from _compound_parts(data)
    elif data.startswith(tnef.TNEF):
        yield from tnef.tnef_parts(data)
    elif signature := signatures.as_signature(data):
        yield from signatures.signed_parts(signature, file.name)
    elif archives.ARCHIVE.match(head):
        yield from archives.archive_members(data, allowance)
    elif is_pdf(head, suffix):
        from dms.text.files.pdf import pdf_parts

        yield from pdf_parts(data)
    elif is_picture(head):
        from dms.text.files.pictures import picture_parts

        yield from picture_parts(data)
    elif RTF.match(head):
        yield from office.rtf_parts(data)
    elif suffix in (".eml", ".mht") or MIME.match(head):
        yield from mail.eml_parts(data)
    elif office.OFFICE_XML.search(head):
        yield from office.xml_parts(data)
    elif suffix in BINARY_SUFFIXES:
        raise Unreadable(Problem.DAMAGED)
    elif file.pasted:
        raise Unreadable(Problem.UNKNOWN_FORMAT)
    else:
        yield from plain.plain_parts(data, suffix)


def _zip_parts(data: bytes, allowance: archives.Allowance) -> Iterator[Part]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    allowance.take(sum(entry.file_size for entry in entries), len(entries))
    if {"mimetype", "[Content_Types].xml"} & {*archive.namelist()}:
        return office.package_parts(archive, data)
    return archives.zip_members(archive, entries)


def _compound_parts(data: bytes) -> Iterator[Part]:
    import olefile

    streams = olefile.OleFileIO(io.BytesIO(data))
    if streams.exists("EncryptedPackage"):
        raise Unreadable(Problem.PASSWORD)
    if streams.exists("__properties_version1.0"):
        return outlook.msg_parts(outlook.Storage(streams))
    for stream, format_name in BINARY_OFFICE.items():
        if streams.exists(stream):
            return office.binary_parts(data, format_name, streams.listdir())
    raise Unreadable(Problem.UNKNOWN_FORMAT)


def _recognise(scan: Scan, place: Place) -> Iterator[str | Gap | PageWords]:
    from dms.text.files import ocr, pictures

    text, placed = "", list[PlacedWord]()
    problems: list[Problem] = []
    with _noting(problems):
        page = scan.render()
        straight, angle = pictures.straighten(page)
        found = ocr.recognise_words(straight)
        # A crisp stamp must not vouch for the handwriting under it.
        typed = {*words(scan.text_layer)}
        drawn = [word for word in found if not typed.issuperset(words(word.text))]
        if not ocr.is_legible(drawn if len(drawn) > ORNAMENT_WORDS else found):
            if len(found) > ORNAMENT_WORDS or not (place.pasted or pictures.is_blank(page)):
                problems.append(Problem.ILLEGIBLE)
            found = ocr.sure_words(found)
        text = ocr.text_of(found)
        for line, (_, some) in enumerate(groupby(found, lambda word: (word.paragraph, word.line))):
            placed += [PlacedWord(one.text, unturned(one.box, angle, straight.size, page.size), line) for one in some]
    yield _merged(text, scan.text_layer)
    if not place.path and (number := scan.page or 1) <= MOST_MARKED_PAGES:
        yield PageWords(number, merged_words(placed, scan.typed_words))
    yield from (place.gap(problem, scan.page) for problem in problems)


def _merged(recognised: str, text_layer: str) -> str:
    """What the layer says is on the picture too, so one is kept whole and the other adds what it alone has."""
    added = _lines_not_in(text_layer, recognised)
    if len(added) > len(text_layer) / 3:
        # A scan under a stamp.
        return f"{recognised}\n{_lines_not_in(recognised, text_layer)}".strip()
    # A typed page with a picture, such as its letterhead. The layer has no misread letters.
    return f"{added}\n{text_layer}".strip()


def _lines_not_in(kept: str, other: str) -> str:
    known = f" {' '.join(words(kept))} "
    return "\n".join(line for line in other.split("\n") if words(line) and f" {' '.join(words(line))} " not in known)
