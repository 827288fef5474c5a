"""What the reader of a format yields, and what comes of a whole file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from dms.text.files.positions import PageWords, PlacedWord

if TYPE_CHECKING:
    from PIL.Image import Image


class Problem(StrEnum):
    NO_TEXT = "no_text"
    UNKNOWN_FORMAT = "unknown_format"
    DAMAGED = "damaged"
    PASSWORD = "password"
    EMBEDDED_OBJECT = "embedded_object"
    SIGNATURE = "signature"
    GARBLED = "garbled"
    ILLEGIBLE = "illegible"
    MISSING = "missing"
    NO_OCR = "no_ocr"
    PAGES = "pages"
    UNPACKED_SIZE = "unpacked_size"
    PIXELS = "pixels"
    CHARACTERS = "characters"
    NESTING = "nesting"
    MEMORY = "memory"
    TIME = "time"


class Unreadable(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


class LongFile(Exception):
    """The file is not one of those that are read in seconds."""


@dataclass(frozen=True)
class Member:
    """A file inside another: an attachment, or part of an archive."""

    name: str
    # A function where unpacking may fail for this member alone.
    data: bytes | Callable[[], bytes]
    # Pasted into a document: perhaps a scan, but more often an emblem or a seal that nobody will miss.
    pasted: bool = False


@dataclass(frozen=True)
class Scan:
    """A page that has to be recognised. It is drawn only then, so counting such pages is quick."""

    render: Callable[[], "Image"]
    page: int | None = None
    # The sound text that the page has of its own, such as a signature stamp.
    text_layer: str = ""
    typed_words: Sequence[PlacedWord] = ()


Part = str | Member | Scan | PageWords


@dataclass(frozen=True)
class Gap:
    """Something that was not read. With no name and no page, it is the file itself."""

    problem: str
    # The path inside the file: "letters.zip/1.pdf".
    name: str = ""
    page: int | None = None


@dataclass(frozen=True)
class ExtractedText:
    text: str = ""
    gaps: tuple[Gap, ...] = ()
    # Of the file's own pages, not of those of files inside it.
    pages: tuple[PageWords, ...] = ()
