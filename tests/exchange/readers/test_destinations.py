import pytest

from dms.documents.models import Document, Journal
from dms.people.models import Party
from tests.exchange.conftest import workbook

ROWS = [["Рег. №", "Дата", "Содержание"], ["5", "01.02.2026", "О кровле"]]


def test_sheets_go_where_their_names_and_titles_say(bring, tmp_path):
    Journal.objects.create(name="Приказы по кадрам", type="internal")
    expected = {
        "Исх.2025": "Исходящие",
        "Входящие обращения": "Обращения граждан",
        "Служебные записки": "Внутренние",
        "Приказы по кадрам 2026": "Приказы по кадрам",
        "Прочее": "Входящие",
    }
    sheets = dict.fromkeys(expected, ROWS[:1])
    sheets |= {"Январь": [["Журнал регистрации исходящих документов"], *ROWS], "Февраль": ROWS[:1]}
    report = bring(workbook(tmp_path / "j.xlsx", **sheets), dry_run=True)
    by_title = dict.fromkeys(["Январь", "Февраль"], "Исходящие")
    assert {sheet["name"]: sheet["journal"] for sheet in report.sheets} == expected | by_title


@pytest.mark.parametrize(
    ("rows", "options", "type"),
    [
        ("Исх. №;Дата\n5;01.02.2026\n", {}, "outgoing"),
        ("Исх. №;Дата;От кого\n5;01.02.2026;Школа\n", {}, "incoming"),
        ("Рег. №;Дата\nОГ-5;01.02.2026\n", {}, "appeals"),
        ("Рег. №;Дата\nОГ-5;01.02.2026\n", {"journal": "Внутренние"}, "internal"),
        ("Журнал;Дата\nИсходящая почта;01.02.2026\n", {}, "outgoing"),
    ],
)
def test_the_journal_of_a_plain_file(bring, rows, options, type):
    bring(rows, **options)
    assert Document.objects.get().journal.type == type


def test_recipients_of_outgoing_letters_are_not_employees(bring, journal):
    bring(
        "Журнал;Дата;От кого;Кому\nВходящие;01.02.2026;Школа;Ким В.С.\n"
        'Исходящие;02.02.2026;Ким В.С.;"Орловой А.П.; Министерству связи"\n'
    )
    assert journal("correspondent", "co_applicants", "addressee") == [
        ("Школа", "", "Ким В.С."),
        ("Орлова А.П.", "Министерство связи", ""),
    ]
    assert Party.objects.count() == 1


@pytest.mark.parametrize("rows", ["Рег. №;Дата;Содержание\n5;01.02.2026;Яма\n", "Дата;Содержание\n01.02.2026;Яма\n"])
def test_the_same_rows_for_another_journal_are_asked_about(bring, rows):
    bring(rows, journal="appeals")
    [question] = bring(rows).questions
    assert bring(rows, answers={question["name"]: "same"}).unchanged == 1
    assert Document.objects.count() == 1
    assert bring(rows.replace("Яма", "Свет"), dry_run=True).added == 1
    assert bring(rows, answers={question["name"]: "new"}).added == 1


def test_in_an_outgoing_journal_sent_to_is_no_executor(bring, journal):
    bring("Исх. №;Дата;Кому направлен;Исполнитель\n5;01.02.2026;Школа № 4;Ким В.С.\n")
    assert journal("correspondent", "executors") == [("Школа № 4", "Ким В.С.")]


@pytest.mark.parametrize(("name", "type"), [("Исходящие_2026.csv", "outgoing"), ("outgoing.csv", "incoming")])
def test_a_russian_file_name_tells_the_journal(bring, tmp_path, name, type):
    (tmp_path / name).write_text("Дата;Содержание\n01.12.2026;Отчёт\n")
    bring(tmp_path / name)
    assert Document.objects.get().journal.type == type


def test_a_journal_of_appeals_names_its_applicants_and_keeps_the_unanswered_open(bring, journal):
    rows = "Дата;Ф.И.О.;Адрес;Дата ответа\n01.12.2026;Котов А.А.;ул. Мира, 2;15.12.2026\n20.12.2026;Сомова А.А.;;\n"
    bring(rows, journal="appeals")
    assert journal("correspondent", "correspondent_address", "card_state", "due_on") == [
        ("Котов А.А.", "ул. Мира, 2", "completed", ""),
        ("Сомова А.А.", "", "open", "2027-01-19"),
    ]
