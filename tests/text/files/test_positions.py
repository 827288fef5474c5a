"""The places of words are checked against the picture that is shown: they must cover its ink and little else."""

import pytest
from PIL import Image, ImageDraw

from dms.text.files.drawing import draw
from dms.text.files.extraction import extract
from dms.text.files.positions import PageWords
from tests.conftest import require_program
from tests.text import made_files as made
from tests.text.files.test_pictures import SCANS, TEXT

# The made PDF embeds no font, and the stock one draws no Russian letters.
LINES = "Please repair the roof", "over our heads"


def pages_of(data):
    return [one for one in extract(data, "file") if isinstance(one, PageWords)]


def assert_words_cover_the_ink(data, folder):
    (page,) = pages_of(data)
    (folder / "file").write_bytes(data)
    draw(folder / "file", folder, [1])
    ink = Image.open(folder / "1.webp").convert("L").point(lambda value: 255 * (value < 110))
    whole = ink.histogram()[255]
    for word in page.words:
        box = [edge * side for edge, side in zip(word.box, ink.size * 2, strict=True)]
        assert ink.crop(box).histogram()[255] > 0.04 * (box[2] - box[0]) * (box[3] - box[1]), word
    for word in page.words:
        ImageDraw.Draw(ink).rectangle([edge * side for edge, side in zip(word.box, ink.size * 2, strict=True)], 0)
    assert ink.histogram()[255] < 0.03 * whole
    return page.words


@pytest.mark.parametrize("keys", ["", "/Rotate 90", "/Rotate 180/CropBox[40 200 400 500]"])
def test_words_of_a_text_layer(keys, tmp_path):
    words = assert_words_cover_the_ink(made.pdf(*LINES, page=keys), tmp_path)
    assert [(word.text, word.line) for word in words] == [
        (word, number) for number, line in enumerate(LINES) for word in line.split()
    ]


@pytest.mark.parametrize("kind", ["fax", "tilted", "photo held sideways"])
def test_words_of_a_scan(kind, tmp_path):
    require_program("tesseract")
    words = assert_words_cover_the_ink(SCANS[kind](made.page_of(TEXT)), tmp_path)
    assert ([word.text for word in words], {word.line for word in words}) == (TEXT.split(), {0, 1, 2})


def test_a_typed_page_with_a_picture_has_each_word_once(tmp_path):
    require_program("tesseract")
    words = assert_words_cover_the_ink(made.pdf(*LINES, picture=made.scan("Комитет по жилью", "PNG")), tmp_path)
    assert " ".join(word.text for word in words) == "Комитет по жилью " + " ".join(LINES)


def test_pages_of_a_file_inside_another_are_not_its_pages():
    assert pages_of(made.zipped({"a.pdf": made.pdf(*LINES)})) == []


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "AVIF", "JPEG2000", "PDF"])
def test_a_picture_is_shown_in_colour(kind, tmp_path):
    (tmp_path / "file").write_bytes(made.saved(Image.new("RGB", (60, 40), "blue"), kind))
    draw(tmp_path / "file", tmp_path, [1])
    assert Image.open(tmp_path / "1-small.webp").getpixel((9, 9)) == pytest.approx((0, 0, 255), abs=12)
