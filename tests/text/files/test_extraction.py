import base64
import io
import struct
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from dms.text.files import archives, isolation
from dms.text.files.isolation import extract_in_subprocess
from dms.text.files.limits import DEEPEST_NESTING, MOST_CHARACTERS, MOST_PAGES
from dms.text.files.results import ExtractedText, Gap, LongFile, Problem
from tests.installation import eventually
from tests.text import made_files as made
from tests.text.made_files import read

PARTS = HEAD, BODY, CELL = "Комитет по жилью", "Прошу отремонтировать крышу дома", "Смета работ"
NOISE = bytes(range(256)) * 4


def word_xml(*paragraphs):
    runs = (f"<w:p>\n <w:r><w:t>{one[:3]}</w:t></w:r>\n <w:r><w:t>{one[3:]}</w:t></w:r></w:p>" for one in paragraphs)
    hidden = "<w:p><w:r><w:instrText>secret</w:instrText></w:r></w:p>"
    body = f'<w:wordDocument xmlns:w="urn:w"><w:body>{"".join(runs)}{hidden}</w:body></w:wordDocument>'
    return f'<?xml version="1.0" encoding="windows-1251"?>{body}'.encode("cp1251")


def sheet_xml(*cells):
    row = "".join(f"<Cell><Data>{cell}</Data></Cell>" for cell in cells)
    return f'<Workbook xmlns="urn:s"><Author>secret</Author><Row>{row}</Row></Workbook>'.encode()


def seven_zip(name, data):
    import libarchive

    buffer = io.BytesIO()
    with libarchive.custom_writer(buffer.write, "7zip") as archive:
        archive.add_file_from_memory(name, len(data), data)
    return buffer.getvalue()


def armoured(data):
    return b"-----BEGIN CMS-----\r\n" + base64.encodebytes(data) + b"-----END CMS-----\r\n"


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
    "a.zip": lambda: made.zipped({"1.pdf": made.pdf(HEAD, BODY), "2.txt": CELL, "2.sig": made.signature(None)}),
    "a.7z": lambda: seven_zip("1.pdf", made.pdf(*PARTS)),
    "xml.doc": lambda: word_xml(*PARTS),
    "xml.xls": lambda: sheet_xml(*PARTS),
    "western.doc": lambda: made.doc(*(part.encode("cp1251").decode("latin-1") for part in PARTS)),
    "a.pdf.sig": lambda: made.signature(made.pdf(*PARTS)),
    "armoured.docx.p7s": lambda: armoured(made.signature(made.docx(*PARTS))),
}


@pytest.mark.parametrize("name", FORMATS)
def test_letterhead_body_and_table_are_read(name):
    text, problem = read(FORMATS[name](), name[name.index(".") :])
    assert ([part for part in PARTS if part not in text], problem) == ([], [])
    assert "secret" not in text and "fLine" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "koi8-r", "cp866"])
@pytest.mark.parametrize("text", ["Течёт крыша дома", "Уважаемый Иван Петрович!\r\nПрошу отремонтировать крышу."])
def test_text_is_read_in_any_russian_encoding(text, encoding):
    assert read(text.encode(encoding), ".txt") == (text, [])


def test_what_cannot_be_read_has_its_reason(monkeypatch):
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", 100_000)
    nested = BODY.encode()
    for _ in range(DEEPEST_NESTING + 1):
        nested = made.zipped({"inner": nested})
    size = b"IHDR" + struct.pack(">IIBBBBB", 50_000, 50_000, 8, 0, 0, 0, 0)
    vast = b"\x89PNG\r\n\x1a\n\0\0\0\r" + size + struct.pack(">II", zlib.crc32(size), 0) + b"IDAT"
    files = {
        Problem.DAMAGED: made.docx(*PARTS)[:200],
        Problem.UNKNOWN_FORMAT: NOISE,
        Problem.PASSWORD: made.compound({"EncryptedPackage": b"secret"}),
        Problem.PAGES: made.pdf(BODY, pages=MOST_PAGES + 1),
        Problem.UNPACKED_SIZE: made.zipped({"a.txt": " " * 100_001}),
        Problem.NESTING: nested,
        Problem.PIXELS: vast,
        Problem.SIGNATURE: base64.encodebytes(made.signature(None)).decode().encode("utf-16"),
        Problem.GARBLED: made.doc("????? ??????? ??? ?????"),
    }
    assert [(text, problem) for text, [(_, problem)] in map(read, files.values())] == [("", one) for one in files]


@pytest.mark.parametrize(
    "text",
    [
        "Veuillez agréer, Madame, l'expression de mes sentiments dévoués à l'été",
        "Хөрмәтле җитәкче, йортыбызның түбәсен төзәтүегезне үтенеп сорыйбыз, бик күптән көтәбез инде",
        "Когда??? Почему???",
        "Площадь 25 м², ±0,5°; § 3",
    ],
)
def test_other_languages_and_signs_are_not_taken_for_garbling(text):
    assert read(text.encode(), ".txt") == (text, [])


def test_each_unread_part_is_named_and_the_rest_is_read():
    inner = made.zipped({"схема.dwg": NOISE, "Thumbs.db": NOISE, "b.txt": CELL, "b.txt.sig": made.signature(None)})
    text, gaps = read(made.eml(HEAD, BODY, {"акт.pdf": b"%PDF-broken", "дело.zip": inner}), ".eml")
    assert BODY in text and CELL in text
    assert gaps == [("акт.pdf", Problem.DAMAGED), ("дело.zip/схема.dwg", Problem.UNKNOWN_FORMAT)]


def test_names_in_an_archive_made_by_russian_windows_are_kept():
    archive = made.zipped({"XXXXX.dwg": NOISE}).replace(b"XXXXX", "схема".encode("cp866"))
    assert read(archive) == ("", [("схема.dwg", Problem.UNKNOWN_FORMAT)])


def test_the_reading_process_keeps_to_its_limits(tmp_path, monkeypatch):
    path = tmp_path / "file"
    assert extract_in_subprocess(path, "a.txt") == ExtractedText("", (Gap(Problem.MISSING),))
    path.write_text("")
    assert extract_in_subprocess(path, "a.txt") == ExtractedText("", (Gap(Problem.NO_TEXT),))
    path.write_text("a letter. " * (MOST_CHARACTERS // 9))
    cut = extract_in_subprocess(path, "a.txt")
    assert (cut.gaps, MOST_CHARACTERS - 2 < len(cut.text) <= MOST_CHARACTERS) == ((Gap(Problem.CHARACTERS),), True)
    monkeypatch.setattr(isolation, "MOST_SECONDS", 0)
    monkeypatch.setattr(isolation, "SHORT_SECONDS", 0)
    assert extract_in_subprocess(path, "a.txt") == ExtractedText("", (Gap(Problem.TIME),))
    with pytest.raises(LongFile):
        extract_in_subprocess(path, "a.txt", only_short=True)


@pytest.mark.skipif(sys.platform != "linux", reason="It looks into /proc")
def test_the_reading_process_ends_with_a_killed_worker(tmp_path):
    def has_ended(pid):
        with suppress(FileNotFoundError):
            return ") Z " in Path(f"/proc/{pid}/stat").read_text()
        return True

    path = tmp_path / "scan.pdf"
    path.write_bytes(made.pdf(picture=made.scan(BODY, "PNG"), pages=500))
    script = f"from dms.text.files.isolation import *; extract_in_subprocess(Path({str(path)!r}), 'a.pdf')"
    with subprocess.Popen([sys.executable, "-c", script]) as worker:
        children = Path(f"/proc/{worker.pid}/task/{worker.pid}/children")
        [reader] = eventually(children.read_text).split()
        worker.kill()
    assert eventually(lambda: has_ended(reader), 30)


@pytest.mark.parametrize(
    ("stream", "program", "gaps"),
    [("Workbook", b"Excel.Sheet.8", [("", Problem.EMBEDDED_OBJECT)]), ("Equation Native", b"Equation.3", [])],
)
def test_an_object_embedded_in_doc_or_rtf_is_named_unless_it_is_a_formula(stream, program, gaps):
    rtf = made.rtf(*PARTS)[:-1] + rb"{\object\objemb\objw10{\*\objclass %b}{\*\objdata 0105}}}" % program
    for data in (made.doc(BODY, objects={"_1": {stream: b"object"}}), rtf):
        text, found = read(data)
        assert (BODY in text, found) == (True, gaps)


@pytest.mark.parametrize(
    ("stream", "gaps"), [("WordDocument", [("", Problem.EMBEDDED_OBJECT)]), ("Equation Native", [])]
)
def test_an_object_embedded_in_xls_is_named_unless_it_is_a_formula(stream, gaps):
    text, found = read(made.xls(CELL, objects={"MBD0012AB34": {stream: b"object"}}))
    assert (CELL in text, found) == (True, gaps)
