"""Recognising a page with Tesseract."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from PIL import Image

from dms.text.files.legibility import dehyphenated
from dms.text.files.limits import MOST_SECONDS
from dms.text.files.results import Problem, Unreadable

# Tesseract's confidence runs to 100. Print gives 85 and more; handwriting and photos of things, under 50.
LEGIBLE = 60
SURE = 85


@dataclass(frozen=True)
class Mode:
    languages: str
    # Tesseract's page segmentation mode.
    segmentation: int


# This one also turns a page that was scanned sideways or upside down.
PARAGRAPHS = Mode("rus+eng", 1)
# These miss less of a letterhead, but give no reading order.
SPARSE = Mode("rus+eng", 11)
RUSSIAN_ROWS = Mode("rus", 6)


@dataclass(frozen=True)
class RecognisedWord:
    text: str
    confidence: float
    # Left, top, width and height, in pixels.
    box: tuple[int, ...]
    paragraph: tuple[int, int]
    line: int


@cache
def has_tesseract() -> bool:
    if not shutil.which("tesseract"):
        return False
    return b"rus" in subprocess.run(["tesseract", "--list-langs"], capture_output=True, check=False).stdout.split()


def _tesseract(page: Image.Image, *options: str, check: bool = True) -> str:
    if not has_tesseract():
        raise Unreadable(Problem.NO_OCR)
    picture = io.BytesIO()
    page.save(picture, "PPM")
    return subprocess.run(
        ["tesseract", "stdin", "stdout", "--dpi", "300", *options],
        input=picture.getvalue(),
        capture_output=True,
        check=check,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        timeout=MOST_SECONDS,
    ).stdout.decode()


def turn_to_upright(page: Image.Image) -> int:
    """In degrees anticlockwise. 0 also when the page has too few letters to tell, which Tesseract calls an error."""
    found = re.search(r"Orientation in degrees: (\d+)", _tesseract(page, "--psm", "0", check=False))
    return int(found[1]) if found else 0


def recognise_words(page: Image.Image, mode: Mode = PARAGRAPHS) -> list[RecognisedWord]:
    """The words in reading order."""
    table = _tesseract(page, "-l", mode.languages, "--psm", str(mode.segmentation), "-c", "tessedit_create_tsv=1")
    rows = (row.split("\t") for row in table.splitlines()[1:])
    return [
        RecognisedWord(text, float(confidence), tuple(map(int, box)), (int(block), int(paragraph)), int(line))
        for _, _, block, paragraph, line, _, *box, confidence, text in rows
        if text.strip()
    ]


def is_legible(words: list[RecognisedWord]) -> bool:
    return sum(len(word.text) * (word.confidence - LEGIBLE) for word in words) > 0


def sure_words(words: list[RecognisedWord]) -> list[RecognisedWord]:
    """What is worth keeping of an illegible page: the printed part of a form filled in by hand."""
    return [word for word in words if word.confidence >= SURE and len(word.text) >= 3]


def text_of(words: list[RecognisedWord]) -> str:
    def lines(paragraph: Iterable[RecognisedWord]) -> str:
        return "\n".join(" ".join(word.text for word in line) for _, line in groupby(paragraph, lambda one: one.line))

    return dehyphenated("\n\n".join(lines(paragraph) for _, paragraph in groupby(words, lambda one: one.paragraph)))
