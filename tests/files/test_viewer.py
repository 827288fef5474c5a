import io
import os
import re
from threading import BoundedSemaphore

import pytest
from django.core.files.base import ContentFile
from PIL import Image

from dms.desk.actions.cards import register_and_assign
from dms.files import jobs
from dms.files.actions.attachments import attach_file
from dms.files.models import Content
from dms.files.pages import pictures
from dms.files.pages.words import stored_pages
from dms.files.storage import delete_if_unlisted, erase_pages, pages_folder
from dms.jobs.kinds import unwatched
from dms.jobs.runner import run_queued
from dms.operations.actions.backup import stored_folders
from tests.conftest import client_of
from tests.text import made_files as made

LINES = "Прошу отремонтировать крышу и водо-", "снабжение нашего дома"


@pytest.fixture
def document(db, office):
    return register_and_assign(office.clerk, {"summary": "Письмо"})


@pytest.fixture
def clerk(office):
    return client_of(office.clerk)


@pytest.fixture
def attach(office, document):
    return lambda name, data: attach_file(office.clerk, document, name, ContentFile(data))


def pages(file, rest=""):
    return f"/files/{file.pk}/pages/{rest}"


def drawn(file):
    return sorted(int(path.stem) for path in pages_folder(file.content.sha256).glob("*[0-9].webp"))


def test_pages_are_drawn_only_when_asked_for_and_only_once(clerk, document, attach, monkeypatch):
    file = attach("a.pdf", made.pdf(*LINES, pages=9))
    assert pages(file) in clerk.get(document.get_absolute_url()).text and drawn(file) == []
    assert (clerk.get(pages(file)).text.count('class="page"'), drawn(file)) == (9, [1])
    picture = Image.open(io.BytesIO(clerk.get(pages(file, "7/")).content))
    assert (picture.format, picture.size, drawn(file)) == ("WEBP", (2000, 2000), [1, 7, 8, 9])
    monkeypatch.setattr(pictures, "call_in_subprocess", pytest.fail)
    assert Image.open(io.BytesIO(clerk.get(pages(file, "8/?small")).content)).size == (320, 320)
    assert [clerk.get(pages(file, f"{number}/")).status_code for number in (0, 10)] == [404, 404]


def test_a_search_is_marked_on_the_pages_and_in_the_text(clerk, attach):
    file = attach("a.pdf", made.pdf(*LINES))
    run_queued()
    boxes = {word.text: word.box for word in next(stored_pages(file.content)).words}
    marks = re.findall(r'd="M([\d.]+) [^"]+" class="hit"', clerk.get(pages(file, "?q=крыши водоснабжения")).text)
    wanted = [boxes[word].left for word in ("крышу", "водо-", "снабжение")]
    assert list(map(float, marks)) == pytest.approx(wanted, abs=0.003)
    assert "<mark>крышу</mark>" in clerk.get(pages(file, "?q=крыши&view=text")).text

    # As after an upgrade or a restore.
    erase_pages(file.content.sha256)
    assert "Looking for the words" in clerk.get(pages(file, "?q=крыши")).text
    run_queued()
    assert clerk.get(pages(file, "?q=крыши")).text.count('class="hit"') == 1


def test_the_card_opens_on_whatever_has_the_words_searched_for(office, clerk):
    document = register_and_assign(office.clerk, {"summary": "Крыша", "text": "Ещё <b>забор</b>"})
    for name, text in {"a.txt": "Про двор", "b.txt": "Про подвал"}.items():
        attach_file(office.clerk, document, name, ContentFile(text.encode()))
    run_queued()
    for address in (document.get_absolute_url(), f"{document.get_absolute_url()}preview/"):
        cards = [clerk.get(address, {"q": typed}).text for typed in ("", "подвалы", "заборы")]
        opened = [re.search(r'aria-pressed="true".*?<(?:span|mark)>(.*?)<', card)[1] for card in cards]
        assert opened == ["a.txt", "b.txt", "Text on the card"]
        assert "&lt;b&gt;<mark>забор</mark>&lt;/b&gt;" in cards[2]


def test_without_libreoffice_an_office_file_is_shown_as_its_text(clerk, attach, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    file = attach("a.docx", made.docx("Комитет", "Течёт крыша", "Смета"))
    stage = re.search(r'hx-get="[^"]*(\?shown=[^"]*)"', clerk.get(pages(file)).text)[1]
    assert clerk.get(pages(file, stage)).status_code == 204
    run_queued()
    shown = clerk.get(pages(file, stage)).text
    assert "Течёт крыша" in shown and "every 2s" not in shown


def test_a_file_that_cannot_be_drawn_says_why_and_is_not_tried_at_each_visit(clerk, attach, monkeypatch):
    file = attach("a.pdf", b"%PDF-1.4 broken")
    run_queued()
    assert "The file is damaged" in clerk.get(pages(file)).text
    monkeypatch.setattr(pictures, "call_in_subprocess", pytest.fail)
    assert (clerk.get(pages(file)).status_code, clerk.get(pages(file, "1/")).status_code) == (200, 404)


def test_while_others_are_drawn_a_request_is_told_to_come_back(clerk, attach, monkeypatch):
    file = attach("a.pdf", made.pdf(*LINES))
    monkeypatch.setattr(pictures, "_places", BoundedSemaphore(0))
    assert "load delay:1s" in clerk.get(pages(file)).text
    assert clerk.get(pages(file, "1/")).status_code == 429


def test_a_restricted_page_is_hidden_from_others_and_logged_once_a_sitting(office, clerk):
    document = register_and_assign(office.clerk, {"summary": "Письмо", "access": "restricted"})
    file = attach_file(office.clerk, document, "a.pdf", ContentFile(made.pdf(*LINES)))
    addresses = [pages(file, "1/"), pages(file, "1/?small"), pages(file)]
    assert {clerk.get(address).status_code for address in addresses} == {200}
    assert {client_of(office.admin).get(address).status_code for address in addresses} == {404}
    assert list(document.viewings.values_list("login", "what")) == [(office.clerk.username, "a.pdf")]
    assert "no-store" in clerk.get(addresses[0])["Cache-Control"]


def test_pictures_stay_out_of_backups_and_go_when_unused_or_with_their_file(attach):
    file = attach("a.pdf", made.pdf(*LINES, pages=2))
    folder = pictures.page_picture(file.content, 2).parent
    assert not any(folder.is_relative_to(kept) for kept in stored_folders().values())
    os.utime(folder / "2.webp", (0, 0))
    (orphan := pages_folder("f" * 64)).mkdir(parents=True)
    jobs.clear_pages(unwatched)
    assert (drawn(file), orphan.exists()) == ([1], False)
    file.delete()
    Content.objects.all().delete()
    delete_if_unlisted(file.content.sha256)
    assert not folder.exists()
