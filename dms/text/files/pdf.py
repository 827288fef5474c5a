"""PDF: the text layer where it can be trusted, the page's picture where not; also form fields and attached files."""

import ctypes
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from dms.text.files.legibility import dehyphenated, is_doubtful, is_prose, repaired
from dms.text.files.limits import LONGEST_SIDE, MOST_PAGES
from dms.text.files.results import Member, Part, Problem, Scan, Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

SAMPLED_CHARACTERS = 100
# Pictures that cover this share of a page, or have the pixels of a page at 100 dots an inch, may hold its text.
SCAN_SHARE = 0.15
SCAN_PIXELS = 900_000
# Letters drawn as curves take more strokes than a table's rules do.
OUTLINE_SEGMENTS = 3000
WRITTEN_FIELDS = {raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX}


def pdf_parts(data: bytes) -> Iterator[Part]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as failure:
        raise Unreadable(Problem.PASSWORD if failure.err_code == raw.FPDF_ERR_PASSWORD else Problem.DAMAGED) from None
    if len(document) > MOST_PAGES:
        raise Unreadable(Problem.PAGES)
    document.init_forms()
    for index in range(len(document)):
        with closing(document[index]) as page:
            text, complete = _page_text(page)
            notes = list(_annotations(document, page))
        yield text if complete else Scan(partial(render_page, document, index), index + 1, text)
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


def _text_layer(page: Any) -> str:
    """Empty if it is garbled."""
    with closing(page.get_textpage()) as layer:
        count = layer.count_chars()
        sample = range(0, count, count // SAMPLED_CHARACTERS + 1)
        if sum(raw.FPDFText_HasUnicodeMapError(layer, at) == 1 for at in sample) > len(sample) / 10:
            return ""
        drawn = (at for at in sample if not raw.FPDFText_IsGenerated(layer, at))
        turns = Counter(round(raw.FPDFText_GetCharAngle(layer, at) / (math.pi / 2)) for at in drawn)
    # PDFium orders the text as the page is shown, so show it with its letters upright.
    shown_at = page.get_rotation()
    page.set_rotation(-90 * max(turns, key=turns.__getitem__, default=0) % 360)
    with closing(page.get_textpage()) as layer:
        # PDFium puts one of these for the hyphen and the line break of a broken word.
        text = layer.get_text_range().replace("\r\n", "\n").replace("\x02", "-\n").replace("\ufffe", "-\n")
    page.set_rotation(shown_at)
    try:
        text = dehyphenated(repaired(text))
    except Unreadable:
        return ""
    return "" if is_doubtful(text) else text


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
