"""What reading a file gives, and the limits that it keeps to."""

from dataclasses import dataclass
from enum import StrEnum

MOST_PAGES = 2000
MOST_UNPACKED_BYTES = 500 * 2**20
MOST_MEMBERS = 10_000
MOST_PIXELS = 150_000_000
MOST_CHARACTERS = 2_000_000
DEEPEST_NESTING = 5
MOST_MEMORY_BYTES = 2 * 2**30
MOST_SECONDS = 600


class Problem(StrEnum):
    NO_TEXT = "no_text"
    UNKNOWN_FORMAT = "unknown_format"
    DAMAGED = "damaged"
    PASSWORD = "password"
    EMBEDDED_OBJECT = "embedded_object"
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


@dataclass(frozen=True)
class Member:
    """A file inside another: an attachment, or part of an archive."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Reading:
    text: str = ""
    # Why there is no text, or only part of it.
    problem: str = ""
