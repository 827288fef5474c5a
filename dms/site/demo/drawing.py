"""Invented letters on a letterhead, as PDFs and as scans."""

import ctypes
import io
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image, ImageFont
from pypdfium2 import raw

# In points.
WIDTH, HEIGHT, LEFT, RIGHT = 595, 842, 70, 550
FONTS = ("LiberationSerif-Regular.ttf", "times.ttf", "Times New Roman.ttf", "DejaVuSerif.ttf", "DejaVuSans.ttf")
MEASURED_AT = 100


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


def as_pdf(letter: InventedLetter) -> bytes:
    """One page, with the requisites in the corner as ГОСТ Р 7.0.97 lays them out."""
    page = _Page()
    top = page.write(letter.sender.upper(), LEFT, 290, 70, 13, centred=True, bold=True)
    top = page.write(letter.contacts, LEFT, 290, top + 6, 9.5, centred=True)
    top = page.write(f"{letter.dated:%d.%m.%Y}  №  {letter.number}", LEFT, 290, top + 10, 12, centred=True)
    top = page.write(letter.reference, LEFT, 290, top, 12, centred=True)
    page.write(letter.addressee, 350, RIGHT, 72, 13)
    top = page.write(letter.heading, LEFT, 290, top + 18, 12) + 26
    for paragraph in letter.paragraphs:
        is_greeting = paragraph.endswith("!")
        top = page.write(paragraph, LEFT, RIGHT, top, 13, centred=is_greeting, indent=0 if is_greeting else 35) + 6
    page.write(letter.position, LEFT, 330, top + 36, 13)
    page.write(letter.signer, 450, RIGHT + 20, top + 36, 13)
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

    def saved(self) -> bytes:
        self.page.gen_content()
        pdf = io.BytesIO()
        self.document.save(pdf)
        raw.FPDFFont_Close(self.font)
        return pdf.getvalue()
