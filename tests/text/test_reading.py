import struct
import zlib

import pytest

from dms.text.files import extraction
from dms.text.files.extraction import Reader
from dms.text.files.isolation import read_apart
from dms.text.files.results import DEEPEST_NESTING, MOST_CHARACTERS, MOST_PAGES, Problem, Reading
from dms.text.files.scans import _can_recognise
from tests.conftest import require_program
from tests.text import made_files as made

PARTS = HEAD, BODY, CELL = "Комитет по жилью", "Прошу отремонтировать крышу дома", "Смета работ"


def read(data, suffix=""):
    one = Reader()
    return "\n".join(one.read(data, suffix)), one.problem


FORMATS = {
    "a.pdf": lambda: made.pdf(*PARTS),
    "a.docx": lambda: made.docx(*PARTS),
    "a.doc": lambda: made.doc(*PARTS),
    "a.rtf": lambda: made.rtf(*PARTS),
    "rtf.doc": lambda: made.rtf(*PARTS),
    "a.odt": lambda: made.odt(*PARTS),
    "a.xlsx": lambda: made.xlsx(*PARTS),
    "a.html": lambda: made.html(*PARTS),
    "html.xls": lambda: made.html(*PARTS),
    "a.eml": lambda: made.eml(HEAD, BODY, {"смета.docx": made.docx("", CELL, "")}),
    "a.msg": lambda: made.msg(HEAD, BODY, "смета.rtf", made.rtf("", CELL, "")),
    "a.zip": lambda: made.zipped({"1.pdf": made.pdf(HEAD, BODY), "2.txt": CELL, "2.sig": bytes(range(256)) * 4}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_letterhead_body_and_table_are_read(name):
    text, problem = read(FORMATS[name](), name[name.index(".") :])
    assert ([part for part in PARTS if part not in text], problem) == ([], "")
    assert "secret" not in text and "fLine" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866"])
@pytest.mark.parametrize("text", ["Течёт крыша дома", "Уважаемый Иван Петрович!\r\nПрошу отремонтировать крышу."])
def test_text_is_read_in_any_russian_encoding(text, encoding):
    assert read(text.encode(encoding), ".txt") == (text, "")


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PDF"])
def test_a_scan_is_recognised_in_both_languages(kind):
    require_program("tesseract")
    text, problem = read(made.scan(f"{BODY}\nPlease repair the roof", kind))
    assert (BODY in text, "repair the roof" in text, problem) == (True, True, "")


def test_without_tesseract_a_scan_says_so(monkeypatch):
    monkeypatch.setattr("dms.text.files.scans._can_recognise", _can_recognise.__wrapped__)
    monkeypatch.setenv("PATH", "")
    assert read(made.scan(BODY, "PNG")) == read(made.scan(BODY, "PDF")) == ("", Problem.NO_OCR)


def test_what_cannot_be_read_has_its_reason(monkeypatch):
    monkeypatch.setattr(extraction, "MOST_UNPACKED_BYTES", 100_000)
    nested = BODY.encode()
    for _ in range(DEEPEST_NESTING + 1):
        nested = made.zipped({"inner": nested})
    size = b"IHDR" + struct.pack(">IIBBBBB", 50_000, 50_000, 8, 0, 0, 0, 0)
    vast = b"\x89PNG\r\n\x1a\n\0\0\0\r" + size + struct.pack(">II", zlib.crc32(size), 0) + b"IDAT"
    files = {
        Problem.DAMAGED: made.docx(*PARTS)[:200],
        Problem.UNKNOWN_FORMAT: bytes(range(256)) * 4,
        Problem.PASSWORD: made.compound({"EncryptedPackage": b"secret"}),
        Problem.PAGES: made.pdf(BODY, pages=MOST_PAGES + 1),
        Problem.UNPACKED_SIZE: made.zipped({"a.txt": " " * 100_001}),
        Problem.NESTING: nested,
        Problem.PIXELS: vast,
    }
    assert [read(data) for data in files.values()] == [("", problem) for problem in files]


def test_a_broken_attachment_does_not_lose_the_letter():
    text, problem = read(made.eml(HEAD, BODY, {"a.pdf": b"%PDF-broken", "b.txt": CELL.encode()}), ".eml")
    assert (BODY in text, CELL in text, problem) == (True, True, Problem.DAMAGED)


def test_the_reading_process_keeps_to_its_limits(tmp_path):
    path = tmp_path / "file"
    path.write_text("a letter. " * (MOST_CHARACTERS // 9))
    cut = read_apart(path, "a.txt")
    assert (cut.problem, MOST_CHARACTERS - 2 < len(cut.text) <= MOST_CHARACTERS) == (Problem.CHARACTERS, True)
    assert read_apart(path, "a.txt", seconds=0) == Reading("", Problem.TIME)
    path.write_text("")
    assert read_apart(path, "a.txt") == Reading("", Problem.NO_TEXT)
