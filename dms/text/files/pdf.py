"""PDF: the text layer where it can be trusted, the page's picture where not; also form fields and attached files."""

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from dms.text.files.legibility import dehyphenated, is_doubtful, is_prose, repaired
from dms.text.files.limits import LONGEST_SIDE, MOST_MARKED_PAGES, MOST_PAGES, SHOWN_SIDE
from dms.text.files.positions import PageWords, PlacedWord, box_around
from dms.text.files.results import Member, Part, Problem, Scan, Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

SAMPLED_CHARACTERS = 100
# Pictures that cover this share of a page, or have the pixels of a page at 100 dots an inch, may hold its text.
SCAN_SHARE = 0.15
SCAN_PIXELS = 900_000
# Letters drawn as curves take more strokes than a table's rules do.
OUTLINE_SEGMENTS = 3000
# PDFium puts one of these for the hyphen and the line break of a broken word.
LINE_END_HYPHENS = {0x02: "-\n", 0xFFFE: "-\n"}
# Many fonts draw both hyphens with one glyph, and name it the soft one. Only inside a Russian word may it be that.
DRAWN_SOFT_HYPHEN = re.compile("(?<![а-яё])\xad|\xad(?![а-яё\\s])")
WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|\n")
# The side of the imaginary screen on which places are measured.
GRID = 10_000
WRITTEN_FIELDS = {raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX}


def open_pdf(data: bytes) -> Any:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as failure:
        raise Unreadable(Problem.PASSWORD if failure.err_code == raw.FPDF_ERR_PASSWORD else Problem.DAMAGED) from None
    if len(document) > MOST_PAGES:
        raise Unreadable(Problem.PAGES)
    document.init_forms()
    return document


def pdf_parts(data: bytes) -> Iterator[Part]:
    document = open_pdf(data)
    for index in range(len(document)):
        with closing(document[index]) as page:
            text, complete = _page_text(page)
            placed = _placed_words(page) if text and index < MOST_MARKED_PAGES else []
            notes = list(_annotations(document, page))
        yield text if complete else Scan(partial(render_page, document, index), index + 1, text, placed)
        if complete and placed:
            yield PageWords(index + 1, placed)
        yield from notes
    for index in range(document.count_attachments()):
        attachment = document.get_attachment(index)
        yield Member(attachment.get_name(), partial(_bytes_of, attachment))
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise Unreadable(Problem.EMBEDDED_OBJECT)


def render_page(document: Any, index: int) -> "Image":
    with closing(document[index]) as page:
        picture: Image = page.render(LONGEST_SIDE / max(page.get_size()), grayscale=True).to_pil()
        return picture.convert("L")


def show_page(document: Any, index: int) -> "Image":
    with closing(document[index]) as page:
        picture: Image = page.render(SHOWN_SIDE / max(page.get_size())).to_pil()
        return picture.convert("RGB")


def _page_text(page: Any) -> tuple[str, bool]:
    """What can be trusted of the text layer, and whether that is all the page says."""
    objects = list(page.get_objects())
    text = _text_layer(page)
    if not text.strip():
        return "", not objects
    if not _may_show_more(page, objects):
        return text, True
    modes = (raw.FPDFTextObj_GetTextRenderMode(one) for one in objects if one.type == raw.FPDF_PAGEOBJ_TEXT)
    if Counter(modes).most_common(1)[0][0] != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        return text, False
    # An invisible layer is some scanner's own recognition, perhaps in the wrong language.
    return (text, True) if is_prose(text) else ("", False)


def _sample(layer: Any) -> range:
    count = layer.count_chars()
    return range(0, count, count // SAMPLED_CHARACTERS + 1)


@contextmanager
def _upright_layer(page: Any) -> Iterator[Any]:
    """PDFium orders the text as the page is shown, so show it with its letters upright."""
    with closing(page.get_textpage()) as layer:
        drawn = (at for at in _sample(layer) if not raw.FPDFText_IsGenerated(layer, at))
        turns = Counter(round(raw.FPDFText_GetCharAngle(layer, at) / (math.pi / 2)) for at in drawn)
    shown_at = page.get_rotation()
    page.set_rotation(-90 * max(turns, key=turns.__getitem__, default=0) % 360)
    try:
        with closing(page.get_textpage()) as layer:
            yield layer
    finally:
        page.set_rotation(shown_at)


def _text_layer(page: Any) -> str:
    """Empty if it is garbled."""
    with _upright_layer(page) as layer:
        sample = _sample(layer)
        if sum(raw.FPDFText_HasUnicodeMapError(layer, at) == 1 for at in sample) > len(sample) / 10:
            return ""
        text = _with_hyphens(layer.get_text_range().replace("\r\n", "\n"))
    try:
        text = dehyphenated(repaired(text))
    except Unreadable:
        return ""
    return "" if is_doubtful(text) else text


def _with_hyphens(text: str) -> str:
    return DRAWN_SOFT_HYPHEN.sub("-", text).translate(LINE_END_HYPHENS)


def _placed_words(page: Any) -> list[PlacedWord]:
    texts, places, line = [], [], 0
    with _upright_layer(page) as layer:
        # One character at a time: the text as a whole does not keep to PDFium's numbering.
        codes = (min(raw.FPDFText_GetUnicode(layer, at), sys.maxunicode) for at in range(layer.count_chars()))
        for match in WORD.finditer("".join(map(chr, codes))):
            text = _with_hyphens(match[0])
            if text != "\n":
                texts.append(text.rstrip())
                places.append(([layer.get_charbox(at, loose=True) for at in (match.start(), match.end() - 1)], line))
            line += text.endswith("\n")
    with suppress(Unreadable):
        texts = repaired("\n".join(texts)).split("\n")
    return [
        PlacedWord(text, box_around(_shown_at(page, *box[at : at + 2]) for box in ends for at in (0, 2)), line)
        for text, (ends, line) in zip(texts, places, strict=False)
    ]


def _shown_at(page: Any, x: float, y: float) -> tuple[float, float]:
    """A point as fractions of the page, turned and cropped as it is shown."""
    across, down = ctypes.c_int(), ctypes.c_int()
    raw.FPDF_PageToDevice(page, 0, 0, GRID, GRID, 0, x, y, across, down)
    return across.value / GRID, down.value / GRID


def _may_show_more(page: Any, objects: list[Any]) -> bool:
    pictures = [one for one in objects if one.type == raw.FPDF_PAGEOBJ_IMAGE]
    bounds = (picture.get_bounds() for picture in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    pixels = sum(math.prod(picture.get_px_size()) for picture in pictures)
    strokes = (raw.FPDFPath_CountSegments(one) for one in objects if one.type == raw.FPDF_PAGEOBJ_PATH)
    curved = sum(count for count in strokes if count > 10)
    return bool(covered > SCAN_SHARE * math.prod(page.get_size()) or pixels > SCAN_PIXELS or curved > OUTLINE_SEGMENTS)


def _annotations(document: Any, page: Any) -> Iterator[Part]:
    """Filled fields, notes and stamps, and files pinned to the page."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_WIDGET:
            if document.formenv and raw.FPDFAnnot_GetFormFieldType(document.formenv, note) in WRITTEN_FIELDS:
                yield _string(partial(raw.FPDFAnnot_GetFormFieldValue, document.formenv, note))
        elif kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            if handle := raw.FPDFAnnot_GetFileAttachment(note):
                attachment = pypdfium2.PdfAttachment(handle, document)
                yield Member(attachment.get_name(), _bytes_of(attachment))
        elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            yield _string(partial(raw.FPDFAnnot_GetStringValue, note, b"Contents"))
        raw.FPDFPage_CloseAnnot(note)


def _string(getter: Callable[[Any, int], int]) -> str:
    """PDFium gives a string's size when asked with no buffer."""
    buffer = ctypes.create_string_buffer(getter(None, 0))
    getter(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


def _bytes_of(attachment: Any) -> bytes:
    return bytes(attachment.get_data())
