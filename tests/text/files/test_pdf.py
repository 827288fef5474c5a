import math

import pytest

from dms.text.files.results import Problem
from tests.conftest import require_program
from tests.text import made_files as made
from tests.text.made_files import read

LINES = "14.02.2026 № 18/3", "О вывозе снега", "Просим очистить двор от снега", "до конца недели"
STAMP = ["Документ подписан электронной подписью", *(f"Сертификат {number} действителен год" for number in range(15))]


@pytest.mark.parametrize("shown_at", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn_at", [0, 90, 180, 270])
def test_lines_keep_their_order_however_the_page_is_turned(shown_at, drawn_at):
    cos, sin = (round(turn(math.radians(drawn_at))) for turn in (math.cos, math.sin))
    about_centre = f"1 0 0 1 297 297 cm {cos} {sin} {-sin} {cos} 0 0 cm 1 0 0 1 -297 -297 cm"
    lines = [f"{number}. {line}" for number, line in enumerate(LINES)]
    assert read(made.pdf(*lines, before=about_centre, page=f"/Rotate {shown_at}")) == ("\n".join(lines), [])


def test_a_layer_in_the_wrong_encoding_is_restored():
    assert read(made.pdf(*LINES, named=False)) == ("\n".join(LINES), [])


def test_broken_words_are_joined_and_compound_ones_keep_their_hyphen():
    text, _ = read(made.pdf("Нет водо-", "снабжения на северо-", "западе Санкт-", "Петербурга"))
    assert text == "Нет водоснабжения на северо-западе Санкт-Петербурга"


@pytest.mark.parametrize(
    ("layer", "mode"),
    [
        (STAMP, 0),
        (["IIpocHM oHHCTHTb ABOp oT cHera"], 3),
        (["npocum ouucmumb gbop om cheza go kohua hegenu"], 3),
        (['!"#$% &*+;<= >?@#$ %&*!'], 3),
        (["Фывп олдж йцук енгш щзхъ ячсм итьб юфыв апрл"], 3),
    ],
    ids=["stamp", "look-alikes", "lower-case look-alikes", "glyph numbers", "gibberish"],
)
def test_a_scan_is_recognised_whatever_lies_over_it(layer, mode):
    require_program("tesseract")
    text, gaps = read(made.pdf(*layer, before=f"{mode} Tr", picture=made.scan("\n".join(LINES[1:]), "PNG")))
    assert (LINES[2] in text, layer[0] in text, gaps) == (True, layer is STAMP, [])


def test_a_sound_layer_needs_no_tesseract_and_a_garbled_one_is_not_kept(monkeypatch):
    monkeypatch.setattr("dms.text.files.ocr.has_tesseract", lambda: False)
    picture = made.scan(LINES[2], "PNG")
    assert read(made.pdf(*LINES, before="3 Tr", picture=picture)) == ("\n".join(LINES), [])
    assert read(made.pdf(STAMP[0], picture=picture)) == (STAMP[0], [("", Problem.NO_OCR)])
    assert read(made.pdf("IIpocHM oHHCTHTb ABOp oT cHera")) == ("", [("", Problem.NO_OCR)])


def test_filled_fields_and_notes_are_read():
    def string(text):
        return f"<feff{text.encode('utf-16-be').hex()}>"

    field = f"<</Subtype/Widget/FT/Tx/T(name)/V{string('Снегирёва')}/Rect[60 60 300 80]>>"
    note = f"<</Subtype/FreeText/Contents{string('Вх. 77')}/Rect[60 20 300 40]>>"
    form = made.pdf("Фамилия:", page=f"/Annots[6 0 R {note}]", catalog="/AcroForm<</Fields[6 0 R]>>", extra=field)
    assert read(form) == ("Фамилия:\nСнегирёва\nВх. 77", [])


@pytest.mark.parametrize(
    "keys",
    [
        {"catalog": "/Names<</EmbeddedFiles<</Names[(a)<</F(a.doc)/EF<</F 6 0 R>>>>]>>>>"},
        {"page": "/Annots[<</Subtype/FileAttachment/Rect[0 0 9 9]/FS<</F(a.doc)/EF<</F 6 0 R>>>>>>]"},
    ],
)
def test_an_attached_file_is_read_or_named(keys):
    assert LINES[2] in read(made.pdf("Письмо", extra=made.stream(made.doc(LINES[2])), **keys))[0]
    unknown = made.pdf("Письмо", extra=made.stream(bytes(range(256)) * 4), **keys)
    assert read(unknown) == ("Письмо", [("a.doc", Problem.UNKNOWN_FORMAT)])
