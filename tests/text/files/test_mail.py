import base64
import quopri

import pytest
from compressed_rtf import compress

from dms.text.files.legibility import repaired
from dms.text.files.results import Problem
from tests.text import made_files as made
from tests.text.made_files import read

SUBJECT, BODY = "Жалоба", "Во дворе не горят фонари"
ENCODINGS = ["cp1251", "koi8-r", "cp866", "utf-8"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("named", ["win-1251", "windows-1251", "koi8-r", "utf8", "us-ascii", "iso-8859-1", "unknown"])
def test_a_message_is_read_whatever_charset_it_names(encoding, named):
    sender = base64.b64encode("Иванова".encode(encoding)).decode()
    message = f"Subject: {SUBJECT}\nFrom: =?{named}?B?{sender}?=\nContent-Type: text/plain; charset={named}\n\n{BODY}"
    assert read(message.encode(encoding), ".eml") == (f"Subject: {SUBJECT}\nFrom: Иванова\n\n{BODY}", [])


@pytest.mark.parametrize(("text", "charset"), [("Grüße aus Köln", "iso-8859-1"), ("屋根の修理", "iso-2022-jp")])
def test_a_foreign_message_is_taken_at_its_word(text, charset):
    assert read(f"Content-Type: text/plain; charset={charset}\n\n{text}".encode(charset), ".eml") == (text, [])


@pytest.mark.parametrize(
    ("name", "encode"), [("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring), ("8bit", bytes)]
)
def test_a_forwarded_message_is_read_in_any_transfer_encoding(name, encode):
    inner = encode(made.eml(SUBJECT, BODY, {"план.dwg": bytes(range(256)) * 4}))
    head = f"Content-Type: multipart/mixed; boundary=x\n\n--x\nContent-Type: message/rfc822\nContent-Transfer-Encoding: {name}"  # noqa: E501
    text, gaps = read(head.encode() + b"\n\n" + inner + b"\n--x--\n", ".eml")
    assert (SUBJECT in text, BODY in text, gaps) == (True, True, [("message.eml/план.dwg", Problem.UNKNOWN_FORMAT)])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_outlook_message_need_not_be_unicode(encoding):
    message = made.msg(SUBJECT, BODY, "акт.txt", "Осмотр".encode(), encoding)
    assert read(message) == (f"Subject: {SUBJECT}\n\n{BODY}\nакт.txt\nОсмотр", [])


def test_outlooks_embedded_messages_and_rtf_bodies_are_read_and_its_links_named():
    inner = made.msg_storage({0x37: SUBJECT, 0x1009: compress(made.rtf("", BODY, ""))})
    attachments = [{0x3001: "Письмо", 0x3701: inner}, {0x3707: "смета.xls"}]
    text, gaps = read(made.compound(made.msg_storage({0x37: "Fwd"}, attachments=attachments)))
    assert (SUBJECT in text, BODY in text, gaps) == (True, True, [("смета.xls", Problem.EMBEDDED_OBJECT)])


def test_winmail_dat_is_read_and_a_broken_one_is_named():
    wrapped = made.winmail(BODY, "Акт осмотра.txt", "Лампы разбиты".encode())
    for data, name in ((wrapped, "winmail.dat"), (made.eml(SUBJECT, "", {"winmail.dat": wrapped}), ".eml")):
        text, gaps = read(data, name)
        assert (text.splitlines()[-3:], gaps) == ([BODY, "Акт осмотра.txt", "Лампы разбиты"], [])
    assert read(made.eml(SUBJECT, "", {"winmail.dat": wrapped[:5]}), ".eml")[1] != []


@pytest.mark.parametrize("shown", ["cp1251", "koi8-r", "cp866", "latin-1"])
@pytest.mark.parametrize("written", ENCODINGS)
def test_text_that_was_once_read_in_a_wrong_encoding_is_restored(written, shown):
    meant = "Просим заменить лампы во дворе дома, где вечером совсем темно"
    assert repaired(meant.encode(written).decode(shown)) == meant


@pytest.mark.parametrize("text", ["Просимо відремонтувати покрівлю школи", "Гнатюк Шмыга Цвях Дзюба Кырлыг Оюн"])
def test_words_that_the_dictionary_lacks_are_left_as_they_are(text):
    assert repaired(text) == text
