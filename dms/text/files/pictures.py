"""Scans and photos, made into upright pages: grey ones to recognise, and in colour to show."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import pi_heif
from PIL import Image, ImageFilter, ImageOps

from dms.text.files.limits import LONGEST_SIDE, MOST_PAGES, MOST_PIXELS, SHOWN_SIDE
from dms.text.files.results import Problem, Scan, Unreadable

# Tesseract loses the letters of a page with a shorter side than this.
COARSE_SIDE = 1400
SMALLEST_PAGE_PIXELS = 200 * 200
SKETCH_SIDE = 800
MOST_TILT = 20
# Degrees that Tesseract copes with by itself.
HARMLESS_TILT = 1
INKED_SHARE = 0.005

pi_heif.register_heif_opener()
# `MOST_PIXELS` is checked instead.
Image.MAX_IMAGE_PIXELS = None


def open_picture(data: bytes) -> tuple[Image.Image, int]:
    """With its number of pages."""
    picture = Image.open(io.BytesIO(data))
    pages = getattr(picture, "n_frames", 1) if picture.format in ("TIFF", "HEIF") else 1
    if pages > MOST_PAGES:
        raise Unreadable(Problem.PAGES)
    return picture, pages


def picture_parts(data: bytes) -> Iterator[Scan]:
    picture, pages = open_picture(data)
    for index in range(pages):
        picture.seek(index)
        if picture.width * picture.height >= SMALLEST_PAGE_PIXELS:
            yield Scan(partial(render_frame, picture, index), index + 1 if pages > 1 else None)


def render_frame(picture: Image.Image, index: int) -> Image.Image:
    return _frame(picture, index, "L", LONGEST_SIDE)


def show_frame(picture: Image.Image, index: int) -> Image.Image:
    return _frame(picture, index, "RGB", SHOWN_SIDE)


def _frame(picture: Image.Image, index: int, mode: str, longest_side: int) -> Image.Image:
    """One page of a picture file on white, with square pixels."""
    picture.seek(index)
    if picture.width * picture.height > MOST_PIXELS:
        raise Unreadable(Problem.PIXELS)
    # A fax has half as many dots an inch down the page as across it.
    across, down = map(float, picture.info.get("dpi", (1, 1)))
    width, height = picture.width, picture.height * (across / down if across > 0 and down > 0 else 1)
    scale = min(longest_side / max(width, height), 2 if max(width, height) < COARSE_SIDE else 1)
    page = _on_paper(picture, mode).resize((round(width * scale) or 1, round(height * scale) or 1))
    return ImageOps.exif_transpose(page)


def _on_paper(picture: Image.Image, mode: str) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        # Pillow would clip 16 bits to 8, which leaves a white page.
        deep = picture.convert("F")
        _, brightest = deep.getextrema()
        return deep.point(lambda value: value * (255 / (brightest or 1))).convert("L")  # type: ignore[operator]
    page = picture.convert(f"{mode}A")
    paper = Image.new(mode, page.size, "white")
    paper.paste(page, mask=page)
    paper.info = page.info
    return paper


def _outlines(page: Image.Image) -> Image.Image:
    """Small, and white only at the edges of ink: the shade of the paper or the desk does not count."""
    edges = ImageOps.contain(page, (SKETCH_SIDE, SKETCH_SIDE)).filter(ImageFilter.FIND_EDGES)
    return ImageOps.crop(edges, 1).point(lambda value: 255 * (value > 60))


def is_blank(page: Image.Image) -> bool:
    outlines = _outlines(page)
    return outlines.histogram()[255] < INKED_SHARE * outlines.width * outlines.height


def _contrast_of_rows(outlines: Image.Image) -> int:
    rows = outlines.resize((1, outlines.height), Image.Resampling.BOX).tobytes()
    return sum(((one - other) * outlines.width) ** 2 for one, other in pairwise(rows))


def tilt_of(page: Image.Image) -> float:
    """The turn, in degrees anticlockwise, at which the lines of text stand out most sharply from their gaps."""
    outlines = _outlines(page)

    def sharpness(angle: float) -> int:
        turned = outlines.rotate(angle)
        # Columns too, for a page that lies on its side.
        return max(_contrast_of_rows(turned), _contrast_of_rows(turned.transpose(Image.Transpose.ROTATE_90)))

    rough = max(sorted(range(-MOST_TILT, MOST_TILT + 1), key=abs), key=sharpness)
    return max((rough + step for step in (0, -0.25, 0.25, -0.5, 0.5)), key=sharpness)


def straighten(page: Image.Image) -> tuple[Image.Image, float]:
    """With the angle by which it was turned."""
    angle = tilt_of(page)
    if abs(angle) < HARMLESS_TILT:
        return page, 0
    return page.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white"), angle
