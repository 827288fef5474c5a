import pytest
from PIL import Image

from dms.text.files.archives import Allowance
from dms.text.files.results import Member
from dms.text.letters.files import read_file
from dms.text.letters.scans import reconciled
from tests.conftest import require_program
from tests.text import made_files as made
from tests.text.letters.made_pages import ANGULAR, picture_of, values, words_of

LINES = ["ООО Вектор", "Исх. № 5 от 02.03.2026", "О ремонте крыши", "Просим помочь."]
OFFERS = {"correspondent": "ООО Вектор", "sender_number": "5", "sender_date": "2026-03-02", "summary": LINES[2]}


def read(data, name=""):
    return read_file(Member(name, data), Allowance())


@pytest.mark.parametrize(
    "data",
    [made.pdf(*LINES), made.doc(*LINES), made.zipped({"смета.txt": "Гвозди", "письмо.pdf": made.pdf(*LINES)})],
    ids=["pdf", "doc", "zip"],
)
def test_a_letter_reads_the_same_in_any_file(data):
    assert values(read(data)) == OFFERS


def test_an_attached_letter_outranks_the_covering_note():
    note = "Исх. N 99 от 05.03.2026\nНаправляем письмо. Просим ответить до 01.04.2026."
    letter = read(made.eml("Документы", note, {"письмо.pdf": made.pdf(*LINES)}), "a.eml")
    assert values(letter) == OFFERS | {"due_on": "2026-04-01"}
    assert letter["sender_number"].sure
    assert not letter["due_on"].sure


def test_a_year_that_tesseract_parts_at_a_one_is_joined():
    reading = words_of((0.1, 0.2, "26.05.201"), (0.187, 0.2, "6г."), confidence=80)
    assert reconciled(reading, reading)["sender_date"].value == "2016-05-26"


def test_a_name_is_taken_from_the_reading_that_has_all_of_it():
    cut, whole = words_of((0.1, 0.1, "Комитет по")), words_of((0.1, 0.1, "Комитет по\nкультуре"), confidence=70)
    assert reconciled(cut, whole)["correspondent"].value == "Комитет по культуре"
    assert "correspondent" not in reconciled(words_of((0.1, 0.1, "Комитет по = к")), [])


def test_a_broken_file_offers_nothing():
    assert read(b"%PDF-1.4 broken", "a.pdf") == {}


def test_a_scan_that_lies_on_its_side_is_read_and_its_boxes_are_on_the_page_as_shown():
    require_program("tesseract")
    letter = read(made.saved(picture_of(*ANGULAR).transpose(Image.Transpose.ROTATE_90), "PNG"))
    assert letter["correspondent"].value == "Комитет по культуре Курской области"
    assert (letter["sender_number"].value, letter["sender_date"].value) == ("01-12/345", "2026-03-02")
    # Upright, the date begins at (0.1, 0.233).
    box = letter["sender_date"].box
    assert (box.left, box.bottom) == pytest.approx((0.235, 0.9), abs=0.01)


@pytest.mark.parametrize(
    ("first", "second", "offered"),
    [
        (("161", 95), ("161", 70), ("161", True)),
        (("161", 70), ("161", 60), ("161", False)),
        (("161", 95), ("", 0), ("161", False)),
        (("161", 80), ("", 0), None),
        (("161", 95), ("167", 90), None),
        (("167", 30), ("167", 30), None),
    ],
)
def test_a_number_is_offered_only_as_far_as_two_readings_bear_it_out(first, second, offered):
    readings = (words_of((0.1, 0.2, f"№ {number}"), confidence=confidence) for number, confidence in (first, second))
    offer = reconciled(*readings).get("sender_number")
    assert (offer and (offer.value, offer.sure)) == offered


@pytest.mark.parametrize(
    ("mailbox", "closing", "sender"),
    [
        ("Анна Петрова", "", "Анна Петрова"),
        ("kotik", "С уважением,\nПетрова Анна Ивановна", "Петрова Анна Ивановна"),
        ("Отдел Продаж", "С уважением, жильцы дома", None),
    ],
)
def test_a_plain_message_is_from_the_person_who_signs_or_sends_it(mailbox, closing, sender):
    message = f"From: {mailbox} <a@example.org>\nSubject: Яма\n\nПрошу заделать яму.\n\n{closing}"
    assert values(read(message.encode(), ".eml")).get("correspondent") == sender
