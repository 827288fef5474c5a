"""Letters laid out on a sheet: each block is (left, top, text), in shares of the page."""

import pytest
from PIL import Image, ImageDraw, ImageFont

from dms.text.files.positions import Box
from dms.text.letters.layout import Word

LETTER_WIDTH, HEIGHT, PITCH = 0.0095, 0.011, 0.017

INN = "4632000010"
LETTERHEAD = f"""ПРАВИТЕЛЬСТВО КУРСКОЙ ОБЛАСТИ

КОМИТЕТ ПО КУЛЬТУРЕ
КУРСКОЙ ОБЛАСТИ
ул. Садовая, д. 5, Курск, 305000
Тел. (4712) 70-11-22
E-mail: post@culture.example
ИНН {INN}

02.03.2026 № 01-12/345
На № 77-к от 10.02.2026

О ремонте кровли
Дома культуры"""
ADDRESSEE = """Генеральному директору
ООО «Вектор»

П.П. Орлову

ИНН 7701000019, тел. (495) 111-22-33"""
BODY = """Уважаемый Пётр Петрович!

По договору от 12.01.2026 № 8 кровля сдана с недостатками.
Просим устранить их в срок до 15.04.2126."""
ANGULAR = [
    (0.1, 0.08, LETTERHEAD),
    (0.58, 0.114, ADDRESSEE),
    (0.1, 0.36, BODY),
    (0.1, 0.5, "Заместитель\nпредседателя комитета"),
    (0.75, 0.517, "А.И. Белова"),
]


def words_of(*blocks, confidence=100):
    words = []
    for left, top, text in blocks:
        for index, line in enumerate(text.split("\n")):
            across, down = left, top + index * PITCH
            for word in line.split():
                box = Box(across, down, across + len(word) * LETTER_WIDTH, down + HEIGHT)
                words.append(Word(word, confidence, 1, box, box))
                across = box.right + LETTER_WIDTH
    return words


def picture_of(*blocks):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf", 26)
    except OSError:
        pytest.skip("The DejaVu fonts are not installed")
    page = Image.new("L", (1654, 2339), "white")
    for left, top, text in blocks:
        for index, line in enumerate(text.split("\n")):
            ImageDraw.Draw(page).text((left * page.width, (top + index * PITCH) * page.height), line, font=font)
    return page


def values(letter):
    return {name: offer.value for name, offer in letter.items() if name != "text"}
