"""PDF files and pictures. What has no text of its own goes through Tesseract."""

import io
import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from typing import Any

from dms.text.files.results import MOST_PAGES, MOST_PIXELS, MOST_SECONDS, Problem, Unreadable

# An A4 page at 300 dots an inch.
LONGEST_SIDE = 3500
SMALLEST_PAGE_PIXELS = 200 * 200
# A scanned page may still carry some real text: a registration or signature stamp.
STAMP_CHARACTERS = 400


@cache
def _can_recognise() -> bool:
    if not shutil.which("tesseract"):
        return False
    return b"rus" in subprocess.run(["tesseract", "--list-langs"], capture_output=True, check=False).stdout.split()


def _recognise(picture: Any) -> str:
    page = io.BytesIO()
    picture.convert("L").save(page, "PPM")
    # Mode 1 also turns a page that was scanned sideways or upside down.
    command = ["tesseract", "stdin", "stdout", "-l", "rus+eng", "--psm", "1", "--dpi", "300"]
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(
        command, input=page.getvalue(), capture_output=True, check=True, env=environment, timeout=MOST_SECONDS
    )
    return done.stdout.decode()


def picture_pages(data: bytes) -> Iterator[str]:
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = None
    picture = Image.open(io.BytesIO(data))
    pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    if pages > MOST_PAGES:
        raise Unreadable(Problem.PAGES)
    for number in range(pages):
        picture.seek(number)
        if picture.width * picture.height > MOST_PIXELS:
            raise Unreadable(Problem.PIXELS)
        if picture.width * picture.height < SMALLEST_PAGE_PIXELS:
            continue
        if not _can_recognise():
            raise Unreadable(Problem.NO_OCR)
        page = ImageOps.exif_transpose(picture).convert("LA")
        page.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        paper = Image.new("L", page.size, "white")
        paper.paste(page, mask=page)
        yield _recognise(paper)


def pdf_pages(data: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as failure:
        locked = failure.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise Unreadable(Problem.PASSWORD if locked else Problem.DAMAGED) from failure
    if len(document) > MOST_PAGES:
        raise Unreadable(Problem.PAGES)
    scans_missed = False
    for page in document:
        # PDFium marks a word that was hyphenated across lines with one of these.
        text = page.get_textpage().get_text_bounded().replace("\x02", "").replace("\ufffe", "")
        if _is_scan(page, text):
            if _can_recognise():
                text = _recognise(page.render(LONGEST_SIDE / max(page.get_size()), grayscale=True).to_pil())
            else:
                scans_missed = True
        page.close()
        yield text
    if scans_missed:
        raise Unreadable(Problem.NO_OCR)


def _is_scan(page: Any, text: str) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    if not text.strip():
        return next(page.get_objects(), None) is not None
    if len(text) > STAMP_CHARACTERS:
        return False
    pictures = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(covered > page.get_width() * page.get_height() / 2)
