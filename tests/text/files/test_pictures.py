import base64
import random

import pytest
from PIL import Image, ImageDraw

from dms.text.files.extraction import extract
from dms.text.files.pictures import tilt_of
from dms.text.files.results import Gap, LongFile, Problem
from tests.conftest import require_program
from tests.text import made_files as made
from tests.text.made_files import read, saved

TEXT = "Прошу отремонтировать крышу нашего дома\nи восстановить горячее водо-\nснабжение. Please repair the roof"
WHOLE = TEXT.replace("-\n", "")


def sideways(page):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(page.rotate(90, expand=True), "JPEG", exif=exif)


SCANS = {
    "pdf": lambda page: saved(page, "PDF"),
    "fax": lambda page: saved(page.resize((page.width, page.height // 2)), "TIFF", dpi=(204, 102)),
    "tilted": lambda page: saved(page.rotate(-9, Image.Resampling.BICUBIC, expand=True, fillcolor=255), "JPEG"),
    "16 bits": lambda page: saved(page.convert("I").point(lambda value: value * 200 + 9000).convert("I;16"), "TIFF"),
    "photo held sideways": sideways,
}
PASTED = {
    "docx": lambda png: made.with_member(made.docx("", "Приложение", ""), "word/media/image1.png", png),
    "xlsx": lambda png: made.with_member(made.xlsx("Приложение"), "xl/media/image1.png", png),
    "odt": lambda png: made.with_member(made.odt("a", "Приложение", "b"), "Pictures/1.png", png),
    "doc": lambda png: made.doc("Приложение", picture=png),
    "rtf": lambda png: made.rtf("", "Приложение", "")[:-1] + rb"{\pict\pngblip\picw17 " + png.hex().encode() + b"}}",
    "html": lambda png: '<html>Приложение<img src="data:image/png;base64,'.encode() + base64.b64encode(png) + b'">',
}


def scribbles():
    chance, page = random.Random(1), Image.new("L", (1500, 700), "white")
    for top in range(100, 600, 80):
        ImageDraw.Draw(page).line([(left, top + chance.randrange(45)) for left in range(80, 1400, 9)], width=3)
    return page


@pytest.mark.parametrize("kind", SCANS)
def test_a_scan_is_recognised_in_both_languages(kind):
    require_program("tesseract")
    text, gaps = read(SCANS[kind](made.page_of(TEXT)))
    assert (text.split(), gaps) == (WHOLE.split(), [])


@pytest.mark.parametrize("angle", [0, 3.5, -12, 97])
def test_the_tilt_is_measured(angle):
    page = made.page_of(TEXT).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    assert tilt_of(page) == pytest.approx(90 * (angle > 45) - angle, abs=0.5)


@pytest.mark.parametrize("kind", PASTED)
def test_a_scan_pasted_beside_a_caption_is_recognised(kind):
    require_program("tesseract")
    text, gaps = read(PASTED[kind](saved(made.page_of("Прошу отремонтировать крышу").convert("1"), "PNG")))
    assert ("Приложение" in text, "отремонтировать крышу" in text, gaps) == (True, True, [])


def test_an_illegible_page_is_named_but_a_blank_one_or_an_ornament_is_not():
    require_program("tesseract")
    pages = saved(Image.new("L", (900, 900), "white"), "TIFF", save_all=True, append_images=[scribbles()])
    assert [one for one in extract(pages, "a.tiff") if isinstance(one, Gap)] == [Gap(Problem.ILLEGIBLE, page=2)]
    text, gaps = read(PASTED["docx"](saved(scribbles(), "PNG")))
    assert (text.strip(), gaps) == ("Приложение", [])


def test_without_tesseract_a_scan_says_so(monkeypatch):
    monkeypatch.setattr("dms.text.files.ocr.has_tesseract", lambda: False)
    assert read(made.scan(TEXT, "PNG")) == read(made.scan(TEXT, "PDF")) == ("", [("", Problem.NO_OCR)])


def test_a_long_scan_is_told_before_any_page_is_recognised(monkeypatch):
    monkeypatch.setattr("dms.text.files.ocr.recognise_words", pytest.fail)
    with pytest.raises(LongFile):
        list(extract(made.zipped({f"{page}.png": made.scan(TEXT, "PNG") for page in range(6)}), "", only_short=True))
