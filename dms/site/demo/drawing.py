"""Invented letters, on a letterhead or on a plain sheet, as PDFs and as scans."""

import ctypes
import io
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import pypdfium2
from PIL import Image, ImageFont
from pypdfium2 import raw

# In points.
WIDTH, HEIGHT, LEFT, RIGHT = 595, 842, 70, 550
FONTS = ("LiberationSerif-Regular.ttf", "times.ttf", "Times New Roman.ttf", "DejaVuSerif.ttf", "DejaVuSans.ttf")
MEASURED_AT = 100
INK = (30, 60, 160, 255)


@dataclass(frozen=True)
class InventedLetter:
    sender: str
    contacts: str
    number: str
    dated: date
    addressee: str
    heading: str
    paragraphs: tuple[str, ...]
    position: str
    signer: str
    # «На № … от …»
    reference: str = ""


@dataclass(frozen=True)
class Petition:
    applicant: str
    address: str
    dated: date
    addressee: str
    title: str
    paragraphs: tuple[str, ...]


@cache
def _font() -> Any:
    for name in FONTS:
        try:
            return ImageFont.truetype(name, MEASURED_AT)
        except OSError:
            continue
    return None


def can_draw() -> bool:
    """It takes one of the system's fonts with Cyrillic."""
    return _font() is not None


def as_text(letter: InventedLetter) -> str:
    head = [letter.sender, letter.contacts, f"{letter.dated:%d.%m.%Y} № {letter.number}", letter.reference]
    rest = [letter.addressee, letter.heading, *letter.paragraphs, f"{letter.position}\t{letter.signer}"]
    return "\n\n".join(["\n".join(filter(None, head)), *rest])


def as_pdf(letter: InventedLetter, stamp: str = "") -> bytes:
    """One page, with the requisites in the corner as ГОСТ Р 7.0.97 lays them out."""
    page = _Page()
    top = page.write(letter.sender.upper(), LEFT, 290, 70, 13, centred=True, bold=True)
    top = page.write(letter.contacts, LEFT, 290, top + 6, 9.5, centred=True)
    top = page.write(f"{letter.dated:%d.%m.%Y}  №  {letter.number}", LEFT, 290, top + 10, 12, centred=True)
    top = page.write(letter.reference, LEFT, 290, top, 12, centred=True)
    page.write(letter.addressee, 350, RIGHT, 72, 13)
    top = page.write(letter.heading, LEFT, 290, top + 18, 12) + 26
    return _finished(page, top, letter.paragraphs, letter.position, letter.signer, stamp)


def petition_as_pdf(petition: Petition, stamp: str = "") -> bytes:
    page = _Page()
    top = page.write(petition.addressee, 330, RIGHT, 72, 13)
    top = page.write(f"Заявитель: {petition.applicant}\n{petition.address}", 330, RIGHT, top + 12, 13)
    top = page.write(petition.title.upper(), LEFT, RIGHT, top + 44, 14, centred=True, bold=True) + 16
    return _finished(page, top, petition.paragraphs, f"{petition.dated:%d.%m.%Y}", petition.applicant, stamp)


def _finished(page: "_Page", top: float, paragraphs: tuple[str, ...], beside: str, signer: str, stamp: str) -> bytes:
    for paragraph in paragraphs:
        is_greeting = paragraph.endswith("!")
        top = page.write(paragraph, LEFT, RIGHT, top, 13, centred=is_greeting, indent=0 if is_greeting else 35) + 6
    page.write(beside, LEFT, 330, top + 36, 13)
    page.sign(signer, 345, top + 36)
    page.write(signer, 450, RIGHT + 20, top + 36, 13)
    if stamp:
        page.frame(390, RIGHT, 730, page.write(stamp, 390, RIGHT, 748, 11, centred=True) - 4)
    return page.saved()


def scanned(pdf: bytes, tilt: float = 0.4) -> Image.Image:
    """Its first page as a scanner would give it: grey, and a little askew."""
    page: Image.Image = pypdfium2.PdfDocument(pdf)[0].render(200 / 72, grayscale=True).to_pil()
    return page.convert("L").rotate(tilt, Image.Resampling.BILINEAR, fillcolor=255).point(lambda tone: 30 + tone * 0.85)


class _Page:
    def __init__(self) -> None:
        self.metrics = _font()
        self.document = pypdfium2.PdfDocument.new()
        self.page = self.document.new_page(WIDTH, HEIGHT)
        data = Path(self.metrics.path).read_bytes()
        buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
        self.font = raw.FPDFText_LoadFont(self.document, buffer, len(data), raw.FPDF_FONT_TRUETYPE, True)

    def width(self, text: str, size: float) -> float:
        return float(self.metrics.getlength(text) * size / MEASURED_AT)

    def write(
        self,
        text: str,
        left: float,
        right: float,
        top: float,
        size: float,
        *,
        centred: bool = False,
        bold: bool = False,
        indent: float = 0,
    ) -> float:
        """Wrap the text between `left` and `right`. Returns where the next line would stand."""
        for paragraph in text.splitlines():
            words = paragraph.split(" ")
            while words:
                line = words.pop(0)
                while words and self.width(f"{line} {words[0]}", size) <= right - left - indent:
                    line += f" {words.pop(0)}"
                start = (left + right - self.width(line, size)) / 2 if centred else left + indent
                self._put(line, start, top, size, bold)
                top, indent = top + size * 1.3, 0
        return top

    def _put(self, line: str, left: float, top: float, size: float, bold: bool) -> None:
        text = raw.FPDFPageObj_CreateTextObj(self.document, self.font, size)
        encoded = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
        raw.FPDFText_SetText(text, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
        if bold:
            raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
            raw.FPDFPageObj_SetStrokeColor(text, 0, 0, 0, 255)
            raw.FPDFPageObj_SetStrokeWidth(text, 0.4)
        raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, left, HEIGHT - top)
        raw.FPDFPage_InsertObject(self.page, text)

    def sign(self, name: str, left: float, top: float) -> None:
        """A scrawl, always the same for one name."""
        random, line = Random(name), HEIGHT - top
        path = raw.FPDFPageObj_CreateNewPath(left, line)
        for loop in range(7):
            at, rise = left + loop * 9, random.uniform(8, 34 if loop in (0, 4) else 14)
            raw.FPDFPath_BezierTo(path, at + 26, line + rise, at - 10, line + rise, at + 9, line - random.uniform(0, 5))
        raw.FPDFPath_BezierTo(path, left + 95, line + 8, left + 40, line - 14, left - 6, line - 9)
        self._stroke(path)

    def frame(self, left: float, right: float, top: float, bottom: float) -> None:
        self._stroke(raw.FPDFPageObj_CreateNewRect(left, HEIGHT - bottom, right - left, bottom - top))

    def _stroke(self, path: Any) -> None:
        raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_NONE, True)
        raw.FPDFPageObj_SetStrokeColor(path, *INK)
        raw.FPDFPageObj_SetStrokeWidth(path, 0.9)
        raw.FPDFPage_InsertObject(self.page, path)

    def saved(self) -> bytes:
        self.page.gen_content()
        pdf = io.BytesIO()
        self.document.save(pdf)
        raw.FPDFFont_Close(self.font)
        return pdf.getvalue()
