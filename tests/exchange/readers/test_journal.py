from datetime import date

import pytest
import xlwt
from django.core.exceptions import ValidationError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from odf import opendocument
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from dms.documents.models import CustomField, Document
from dms.exchange import limits
from dms.exchange.readers.dates import parse_day
from dms.exchange.readers.journal import read_journal
from dms.people.models import Party
from tests.exchange.conftest import workbook

HEADER = ["№ п/п", "Вх. №", "Дата\nпоступления", "ОТ КОГО ", "Краткое содержание", "Отв. исп."]
TYPED = "Вх. №;Дата регистрации;Краткое содержание\r\n01-12/1;12.01.2026;О ремонте кровли\r\n;;\r\n"


@pytest.mark.parametrize(
    "cell",
    ["03.04.2026", "3.4.26", "до 03.04.2026 г.", "«03» апреля 2026 г.", "3-апр-26", "Apr 3, 2026", "2026/04/03",
     "46115", "2026-04-02T21:30:00Z", "03.04.2026 9:05"],
)  # fmt: skip
def test_spellings_of_a_date(cell):
    assert parse_day(cell) == date(2026, 4, 3)


@pytest.mark.parametrize("cell", ["31.02.2026", "03.04", "постоянно", "03/04/2026", "0001-01-01", "9999-12-31"])
def test_what_is_no_certain_date_is_refused(cell):
    with pytest.raises(ValidationError):
        parse_day(cell)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_encodings(bring, journal, encoding):
    bring(TYPED.encode(encoding))
    assert journal("number", "summary") == [("01-12/1", "О ремонте кровли")]


def test_an_office_workbook(bring, journal, tmp_path):
    january = [
        ["Журнал регистрации"], [], HEADER, [1, 2, 3, 4, 5, "—"], ["ЯНВАРЬ 2026"],
        [1, "01-12/1", date(2026, 1, 12), "ООО «Тепло»", "О кровле", "Орлова А.П."],
        [2, "01-12/2", "-//-", "то же", "О котле", "А. П. Орлова, Ким В.С."], [3], ["Итого: 2"],
    ]  # fmt: skip
    february = [HEADER, [1, "01-12/3", "3.2.26", 'ООО "Тепло"', "О трубе", "Орлова Анна Петровна"]]
    report = bring(workbook(tmp_path / "j.xlsx", Январь=january, Февраль=february, Справка=[["Телефоны"]]))
    assert journal("number", "registered_at", "correspondent", "executors") == [
        ("01-12/1", "2026-01-12T00:00:00", "ООО «Тепло»", "Орлова Анна Петровна"),
        ("01-12/2", "2026-01-12T00:00:00", "ООО «Тепло»", "Орлова Анна Петровна; Ким В.С."),
        ("01-12/3", "2026-02-03T00:00:00", "ООО «Тепло»", "Орлова Анна Петровна"),
    ]
    assert any("Справка" in warning for warning in report.warnings)


def test_an_old_workbook_with_a_header_in_two_tiers(bring, journal, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("2026")
    sheet.write_merge(0, 0, 0, 1, "Входящий")
    sheet.write_merge(0, 1, 2, 2, "Краткое содержание")
    sheet.write_merge(2, 3, 1, 1, "12.01.2026")
    for line, column, value in [(1, 0, "№"), (1, 1, "дата"), (2, 0, 7), (2, 2, "Раз"), (3, 0, 8), (3, 2, "Два")]:
        sheet.write(line, column, value)
    book.save(tmp_path / "j.xls")
    assert bring(tmp_path / "j.xls").problems == []
    assert journal("number", "registered_at", "summary")[1] == ("8", "2026-01-12T00:00:00", "Два")


def test_every_problem_is_named_and_nothing_is_saved(bring):
    report = bring(
        "number,registered_at,access,summary,executors\n1,01.02.2026,,a,Новый\n1,02.02.2026,,b,\n2,,,c,\n"
        "3,03.02.2026,секретно,d,\n4,04.02.2026,,e,f,g\n5,05.02.2026,,#REF!,\n,,,the rest of a text,\n"
    )
    assert sorted(problem.split(":")[0] for problem in report.problems) == [f"Row {n}" for n in range(3, 9)]
    assert not Document.objects.exists() and not Party.objects.exists()


def test_an_unpaired_quote_does_not_swallow_rows(bring):
    [problem] = bring('registered_at,summary\n01.02.2026,"a\n02.02.2026,b\n').problems
    assert problem.startswith("Row 2: A quotation mark")


def test_slashed_dates_follow_the_rest_of_the_file(bring, journal):
    assert bring("registered_at,summary\n03/04/2026,a\n").problems
    bring("registered_at,summary\n03/04/2026,a\n03/25/2026,b\n")
    assert journal("registered_at")[0] == ("2026-03-04T00:00:00",)


def test_similar_names_stay_apart(bring):
    names = ["Group 5", "Group 56", "Отдел ИТ", "Отдел ГО", "Отдел", "Комитет торговли, связи", "Ким В.С.", "Ким В.А."]
    bring("registered_at,executors\n" + "".join(f'01.02.2026,"{name}"\n' for name in names))
    assert sorted(Party.objects.values_list("name", flat=True)) == sorted(names)


def test_suggestions_get_one_row_for_each_row(tmp_path):
    (tmp_path / "q.csv").write_text("summary,kind\nИтого,\n,\nЯнварь,\n")
    assert [row.values.get("summary") for row in read_journal(tmp_path / "q.csv")] == ["Итого", None, "Январь"]


def test_limits(bring, tmp_path, monkeypatch):
    wide = workbook(tmp_path / "j.xlsx", Лист=[HEADER, ["x"] * (limits.MOST_COLUMNS + 1)])
    assert "500 columns" in bring(wide).problems[0]
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    assert "at most 2" in bring("registered_at,summary\n" + "01.02.2026,a\n" * 3).problems[0]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.integers(0, 140), st.binary(max_size=2) | st.text(';,"\n>\\-/0', max_size=4).map(str.encode)))
)
def test_an_altered_file_is_read_or_refused(bring, edits):
    content = bytearray(f"{TYPED}01-12/2;3.2.26;-//-\r\n".encode())
    for position, new in edits:
        content[position : position + 1] = new
    report = bring(bytes(content), dry_run=True)
    assert not (report.problems and report.added) and not Document.objects.exists()


def test_an_open_document_table(bring, journal, tmp_path):
    book, table = opendocument.OpenDocumentSpreadsheet(), Table(name="2026")
    for cells in (["Дата", "Исх. № и дата", "От кого"], ["12.01.2026", "№ 07/15 от 30.12.2025", "Школа"]):
        table.addElement(row := TableRow())
        for text in cells:
            row.addElement(cell := TableCell(valuetype="string"))
            cell.addElement(P(text=text))
    book.spreadsheet.addElement(table)
    book.save(tmp_path / "j.ods")
    assert "new numbers are issued" in bring(tmp_path / "j.ods").warnings[0]
    assert journal("number", "sender_number", "sender_date") == [("01-12/1", "07/15", "2025-12-30")]


def test_a_cell_merged_downwards_in_an_open_document_table(bring, journal, tmp_path):
    def cell(text, **spans):
        made = TableCell(valuetype="string", **spans)
        made.addElement(P(text=text))
        return made

    book, table = opendocument.OpenDocumentSpreadsheet(), Table(name="2026")
    table.addElement(blank := TableRow(numberrowsrepeated=2))
    blank.addElement(TableCell())
    for cells in (
        [cell("Дата"), cell("Содержание"), cell("Исполнитель")],
        [cell("12.01.2026"), cell("Крыша"), cell("Отдел ЖКХ", numberrowsspanned=2)],
        [cell("13.01.2026"), cell("Подвал"), CoveredTableCell()],
        [cell("14.01.2026"), cell("Двор"), TableCell()],
    ):
        table.addElement(row := TableRow())
        for one in (TableCell(numbercolumnsrepeated=2), *cells):
            row.addElement(one)
    book.spreadsheet.addElement(table)
    book.save(tmp_path / "j.ods")
    bring(tmp_path / "j.ods")
    assert journal("summary", "executors") == [("Крыша", "Отдел ЖКХ"), ("Подвал", "Отдел ЖКХ"), ("Двор", "")]


def test_valid_utf8_is_never_taken_for_a_code_page(bring, journal):
    bring("registered_at,summary,text\n01.02.2026,\\то же,A¿\n")
    assert journal("text") == [("A¿",)]


def test_another_systems_headings_and_text_prefixes(bring, journal):
    head = "Номер заявки;Дата подачи;Дата окончания;Тема;Текст заявки;Первый ответ\n"
    bring(head + "5;01.02.2026;03.02.2026;'Снег' во дворе;'Не чистят;'Почистили\n")
    assert journal("number", "card_state", "summary", "text") == [("5", "completed", "'Снег' во дворе", "Не чистят")]
    assert CustomField.objects.get().filled_later
