"""The pages of PDFs and pictures: the QR codes on them, and new PDFs made of some."""

import io
import json
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

import pypdfium2
import zxingcpp
from PIL import Image, ImageOps
from pypdfium2 import raw

from dms.text.files import pictures
from dms.text.files.formats import HEAD_BYTES, is_picture
from dms.text.files.pdf import open_pdf

# A4 at 170 dots an inch, which gives a stamp's code three pixels to a square.
SEARCHED_SIDE = 2000
A4_INCHES = 11.7
QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)


def survey(path: str) -> dict[str, Any]:
    """The number of `pages`, the `codes` as [page, text], the `blank` pages, and whether the file is `signed`."""
    data = Path(path).read_bytes()
    signed = False
    if is_picture(data[:HEAD_BYTES]):
        picture, count = pictures.open_picture(data)
        drawn = ((index + 1, pictures.render_frame(picture, index)) for index in range(count))
    else:
        document = open_pdf(data)
        count, signed = len(document), raw.FPDF_GetSignatureCount(document) > 0
        drawn = _pages_with_graphics(document)  # type: ignore[assignment]
    codes, blank = [], []
    for number, page in drawn:
        codes += [[number, code.text] for code in zxingcpp.read_barcodes(page, QR)]
        if codes and codes[-1][0] == number - 1 and _has_no_ink(page):
            blank.append(number)
    return {"pages": count, "codes": codes, "blank": blank, "signed": signed}


def _pages_with_graphics(document: Any) -> Iterator[tuple[int, Image.Image]]:
    for index in range(len(document)):
        with closing(document[index]) as page:
            if any(one.type != raw.FPDF_PAGEOBJ_TEXT for one in page.get_objects()):
                yield index + 1, page.render(SEARCHED_SIDE / max(page.get_size()), grayscale=True).to_pil().convert("L")


def _has_no_ink(page: Image.Image) -> bool:
    """Stricter than `pictures.is_blank`: one handwritten line is ink, and what shows through the paper is not."""
    inside = ImageOps.crop(page, min(page.size) // 20)
    return sum(inside.histogram()[:128]) < inside.width * inside.height / 10_000


def assemble(folder: str) -> int:
    """The folder's `plan` has lists of [file, page]. Writes a PDF of each beside it, as 0, 1, 2..."""
    letters, opened = json.loads(Path(folder, "plan").read_text()), cache(_open)
    for index, pages in enumerate(letters):
        letter = pypdfium2.PdfDocument.new()
        for path, number in pages:
            source = opened(path)
            if isinstance(source, Image.Image):
                letter.import_pages(_as_pdf(source, number))
            else:
                letter.import_pages(source, [number - 1])
        letter.save(Path(folder, str(index)))
    return len(letters)


def _open(path: str) -> Any:
    data = Path(path).read_bytes()
    return pictures.open_picture(data)[0] if is_picture(data[:HEAD_BYTES]) else open_pdf(data)


def _as_pdf(picture: Image.Image, number: int) -> Any:
    picture.seek(number - 1)
    across, down = picture.info.get("dpi", (1, 1))
    is_plain = picture.mode in ("1", "L", "RGB") and across == down
    page = ImageOps.exif_transpose(picture) if is_plain else pictures.show_frame(picture, number - 1)
    pdf = io.BytesIO()
    page.save(pdf, "PDF", resolution=max(page.size) / A4_INCHES, **({} if page.mode == "1" else {"quality": 90}))
    return pypdfium2.PdfDocument(pdf.getvalue())
