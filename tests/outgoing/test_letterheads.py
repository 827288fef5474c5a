from datetime import date
from io import BytesIO

import docx
import pypdfium2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from lxml.etree import SubElement

from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.reregistration import reregister_card
from dms.documents.models import Journal, Kind
from dms.files.jobs import UNCLAIMED_FOR, clear_unclaimed
from dms.files.models import Content
from dms.jobs.kinds import unwatched
from dms.outgoing.actions.dispatch import dispatch, stop_emails
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.letterheads.checking import check_letterhead
from dms.outgoing.letterheads.dative import name_in_dative, position_in_dative
from dms.outgoing.letterheads.placeholders import paragraphs_of, saved, wording_of
from dms.outgoing.letterheads.standard import standard_letterhead
from dms.outgoing.letterheads.values import PLACEHOLDERS, values_of
from dms.outgoing.selectors.dispatch import Sending
from dms.people.models import Correspondent, Office, Party
from tests.conftest import client_of, require_program
from tests.outgoing.post_room import appeal_with_reply, citizen, registered
from tests.outgoing.scenes import signed

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"


def lines_of(user, document):
    data = client_of(user).get(f"/api/v1/documents/{document.pk}/letter.docx").getvalue()
    return [wording_of(one) for one in paragraphs_of(docx.Document(BytesIO(data)))]


def word_file(*runs, change=lambda file: None):
    file = docx.Document()
    file.add_paragraph("{{text}}")
    paragraph = file.add_paragraph()
    for run in runs:
        paragraph.add_run(run)
    change(file)
    return saved(file)


def upload(office, data):
    file = SimpleUploadedFile("бланк.docx", data)
    return client_of(office.admin).post("/api/v1/letterheads/letter/", {"file": file}, format="multipart")


@pytest.mark.parametrize(
    ("name", "dative"),
    [
        ("Петрова Анна Ивановна", "Петровой Анне Ивановне"),
        ("Пётр Ильич Заречный", "Заречному Петру Ильичу"),
        ("Ковалёв А. А.", "Ковалёву А. А."),
        ("В.С. Римская-Корсакова", "Римской-Корсаковой В.С."),
        ("Ким Виктор Сергеевич", "Киму Виктору Сергеевичу"),
        ("Ким Вера Сергеевна", "Ким Вере Сергеевне"),
        *((one, one) for one in ("Ким В.С.", "Шевченко Т.Г.", "ООО «Ромашка»", "Прокуратура Курска", "Smith J.")),
    ],
)
def test_a_name_is_declined_only_where_that_is_certain(name, dative):
    assert name_in_dative(name) == dative


@pytest.mark.parametrize(
    ("position", "dative"),
    [
        ("Глава города", "Главе города"),
        ("Первый заместитель главы", "Первому заместителю главы"),
        ("Заведующая кафедрой", "Заведующей кафедрой"),
        ("ведущий специалист-эксперт отдела", "ведущему специалисту-эксперту отдела"),
        ("Начальник правового управления", "Начальнику правового управления"),
        ("Вице-мэр", "Вице-мэру"),
        *((one, one) for one in ("И.о. директора", "")),
    ],
)
def test_a_position_is_declined(position, dative):
    assert position_in_dative(position) == dative


def test_a_reply_has_the_details_of_the_standard(office):
    Office.objects.create(pk=1, name="Администрация города", inn="4632000000", kpp="463201001")
    _appeal, letter = appeal_with_reply(office, citizen(), sender_number="17", sender_date=date(2020, 3, 1))
    expected = {"Администрация города", "ИНН 4632000000, КПП 463201001", "На № 17 от 01.03.2020", "О крыше"}
    assert expected | {"Петровой Анне Ивановне", "Крышу починят."} <= set(lines_of(office.clerk, letter))
    assert values_of(letter).keys() == PLACEHOLDERS.keys()


def test_the_author_has_their_own_phone_or_else_the_offices(office):
    Office.objects.create(pk=1, name="Администрация города", phone="11-11")
    draft = start_draft(office.executor, GENRES["letter"], {"text": "Текст"})
    assert values_of(draft)["author"] == "Executor\n11-11"
    Party.objects.filter(name="Executor").update(phone="22-22")
    assert values_of(register_and_assign(office.clerk, {}, draft=draft))["author"] == "Executor\n22-22"


@pytest.mark.parametrize("genre", GENRES)
def test_a_users_text_stays_text_on_each_standard_letterhead(office, genre):
    check_letterhead(standard_letterhead(genre))
    typed = ["{{number}} {% if 1 %}{{7*7}}", "</w:t><w:br/> & \\1 <b>"]
    draft = start_draft(office.executor, GENRES[genre], {"text": "\n".join(typed), "summary": "{{text}}"})
    assert {*typed, "{{text}}", "Проект"} <= set(lines_of(office.executor, draft))


def test_an_own_letterhead_is_filled_however_word_has_split_its_placeholders(office):
    letter = registered(office)
    assert upload(office, word_file("Исх. {", "{ num", "ber }} о: {{heading}", "}.")).status_code == 204
    assert lines_of(office.clerk, letter) == ["Крышу починят.", f"Исх. {letter.number} о: О крыше."]
    client_of(office.admin).delete("/api/v1/letterheads/letter/")
    assert "О крыше" in lines_of(office.clerk, letter)


def rename_everything(office):
    for directory in (Correspondent, Party, Kind):
        directory.objects.update(name="Новое имя")
    Correspondent.objects.update(address="Новый адрес")
    Office.objects.update_or_create({"name": "Новое название"}, pk=1)
    assert upload(office, word_file("Новый бланк")).status_code == 204


def test_a_signed_letter_gains_only_its_number_and_date(office):
    draft = signed(office)
    before = lines_of(office.clerk, draft)
    rename_everything(office)
    assert lines_of(office.clerk, draft) == before

    other = Journal.objects.create(name="Исходящие отдела", type="outgoing", pattern="ОТД-{n}")
    letter = reregister_card(office.clerk, register_and_assign(office.clerk, {}, draft=draft), other)
    [changed] = [new for old, new in zip(before, lines_of(office.clerk, letter), strict=True) if old != new]
    assert changed.endswith("№ ОТД-1")


def test_a_dispatched_letter_keeps_its_own_letterhead_and_its_recipient(office):
    upload(office, word_file("{{recipients}}"))
    dispatch(office.clerk, letter := registered(office, correspondent=citizen()))
    rename_everything(office)
    assert lines_of(office.clerk, letter) == [
        "Крышу починят.",
        "Петровой Анне Ивановне",
        "305000, Курск, ул. Ленина, 1",
    ]


def test_a_letter_that_never_left_follows_the_directories_again(office, settings):
    settings.EMAIL_HOST = "localhost"
    letter = registered(office, correspondent=citizen())
    dispatch(office.clerk, letter, recipients=[Sending(letter.correspondent, "email")])
    stop_emails(office.clerk, letter)
    rename_everything(office)
    assert "Новый бланк" in lines_of(office.clerk, letter)


def test_a_letterhead_in_use_is_not_cleared_away_as_unclaimed(office):
    upload(office, word_file("Старый бланк"))
    dispatch(office.clerk, letter := registered(office))
    for name in ("Бланк по ошибке", "Новый бланк"):
        upload(office, word_file(name))
    Content.objects.update(received_at=timezone.now() - 2 * UNCLAIMED_FOR)
    clear_unclaimed(unwatched)
    assert Content.objects.count() == 2
    assert "Старый бланк" in lines_of(office.clerk, letter)


def _split_field(file):
    run = file.add_paragraph().add_run()._r
    run.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): "begin"}))
    for piece in ("INCLUDE", 'TEXT "other.docx"'):
        run.append(instruction := OxmlElement("w:instrText"))
        instruction.text = piece
    run.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): "end"}))


def _element(tag, text="", **attributes):
    def add(file):
        SubElement(file.add_paragraph().add_run()._r, tag, attributes).text = text

    return add


def _part(kind):
    return lambda file: file.part.relate_to(Part(PackURI("/word/x.bin"), "application/x", b""), LINKS + kind)


def _svg(body):
    markup = f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">{body}</svg>'
    part = Part(PackURI("/word/media/emblem.svg"), "image/svg+xml", markup.encode())
    return lambda file: file.part.relate_to(part, LINKS + "image")


def _mail_merge(tag, value):
    return lambda file: SubElement(SubElement(file.settings.element, qn("w:mailMerge")), qn(tag), {qn("w:val"): value})


def test_an_svg_that_holds_all_its_parts_is_taken(office):
    emblem = _svg('<path id="wing"/><use xlink:href="#wing"/><image href="data:image/png;base64,AAAA"/>')
    assert upload(office, word_file(change=emblem)).status_code == 204


@pytest.mark.parametrize(
    ("runs", "change", "cause"),
    [
        (["{{ text.__class__ }}"], None, "no expression"),
        (["{% for x in text %}"], None, "no expression"),
        (["{{nubmer}}"], None, "nubmer"),
        ([], lambda file: file.paragraphs[0].clear(), "{{text}}"),
        ([], _split_field, "INCLUDETEXT"),
        ([], _part("vbaProject"), "vbaProject"),
        ([], _part("oleObject"), "oleObject"),
        ([], lambda file: file.part.relate_to("emblem.png", LINKS + "image", is_external=True), "emblem.png"),
        ([], _element("{urn:schemas-microsoft-com:vml}imagedata", src="logo.png"), "logo.png"),
        ([], _element(qn("w:delInstrText"), "INCLUDETEXT a.txt"), "a.txt"),
        ([], _svg('<image href="eagle.png"/>'), "eagle.png"),
        ([], _svg('<use xlink:href="shapes.svg#wing"/>'), "shapes.svg"),
        ([], _mail_merge("w:connectString", "Data Source=people.xlsx"), "people.xlsx"),
        ([], _mail_merge("w:query", "SELECT * FROM people"), "FROM people"),
        (["x" * 6_000_000], None, "5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_letterhead_that_could_run_or_load_anything_is_refused(office, runs, change, cause):
    answer = upload(office, word_file(*runs, change=change or (lambda file: None)))
    assert (answer.status_code, cause in answer.data["file"][0]) == (400, True)


def test_what_is_no_docx_is_refused(office):
    for data in (b"text", word_file()[:900], b"PK\x05\x06" + bytes(18)):
        assert "not a plain DOCX" in upload(office, data).data["file"][0]


def test_a_pdf_needs_libreoffice(office, monkeypatch):
    require_program("soffice")
    address = f"/api/v1/documents/{registered(office).pk}/letter.pdf"
    [page] = pypdfium2.PdfDocument(client_of(office.clerk).get(address).getvalue())
    assert "Крышу починят." in page.get_textpage().get_text_range()
    monkeypatch.setenv("PATH", "")
    assert client_of(office.clerk).get(address).status_code == 409
