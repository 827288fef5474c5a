import pytest

from dms.documents.models import Document
from tests.exchange.conftest import workbook


@pytest.mark.parametrize(
    ("heading", "cell", "access"),
    [
        ("Ограничение доступа", "ДСП", "restricted"),
        ("Ограничение доступа", "нет", "ordinary"),
        ("Ограничительная пометка", "Для служебного пользования", "restricted"),
        ("Пометка", "д.с.п., экз. № 2", "restricted"),
        ("Пометка", "ДCП", "restricted"),
        ("Пометка", "Д С П", "restricted"),
        ("Пометка", '"Для  служебного\nпользования"', "restricted"),
        ("Ограничение доступа", "не установлено", "ordinary"),
        ("Пометка", "лично", "ordinary"),
        ("Примечание", "Конфиденциально", "confidential"),
        ("Рег. №", "15дсп", "restricted"),
        ("Содержание", "О закупке ДСП для школы", "ordinary"),
        ("Секретарь", "Орлова", "ordinary"),
    ],
)
def test_a_plain_mark_of_access(bring, journal, heading, cell, access):
    report = bring(f"Дата;Текст;{heading}\n01.02.2026;а;{cell}\n02.02.2026;б;\n")
    assert journal("access") == [(access,), ("ordinary",)]
    assert report.restricted == (access != "ordinary")


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Ограничение доступа", "персональные данные"),
        ("Ограничение доступа", "не разглашать"),
        ("Ограничение доступа", "без копирования"),
        ("Открытый доступ", "нет"),
        ("Пометка", "доступ ограничен"),
        ("ДСП", "да"),
        ("Конфиденциальность", "+"),
        ("Материал", "ДСП"),
        ("Примечание", "приложение ДСП хранится в сейфе"),
        ("Пометка", "секретно"),
        ("Вид документа", "Письмо ДСП"),
        ("Содержание", "Схема охраны (ДСП)"),
    ],
)
def test_access_in_doubt_is_asked_once(bring, journal, heading, cell):
    rows = f"Дата;Текст;{heading}\n01.02.2026;а;{cell}\n02.02.2026;б;{cell}\n03.02.2026;в;\n"
    [question] = bring(rows).questions
    assert not Document.objects.exists()
    assert bring(rows, answers={question["name"]: "nonsense"}).questions
    bring(rows, answers={question["name"]: "confidential"})
    assert journal("access") == [("confidential",), ("confidential",), ("ordinary",)]


def test_a_sheet_of_restricted_papers_is_asked_about(bring, tmp_path):
    rows = [["Журнал учёта документов с пометкой ДСП"], ["Дата", "Содержание"], ["01.02.2026", "Схема"]]
    assert len(bring(workbook(tmp_path / "j.xlsx", Лист1=rows)).questions) == 1


MARKS = {
    "исполнено 25.12.2026": ("completed", "2026-12-25"),
    "24.12.26": ("completed", "2026-12-24"),
    "Исх. № 15 от 23.12.2026": ("completed", "2026-12-23"),
    "В дело": ("archived", ""),
    "+": ("archived", ""),
    "": ("open", ""),
    "не исполнено": ("open", ""),
    "не рассмотрено": ("open", ""),
    "ответ не направлен": ("open", ""),
    "ответ готовится": ("open", ""),
    "исп. 22.12.2026": ("completed", "2026-12-22"),
    "исполнено в срок 21.12.2026": ("completed", "2026-12-21"),
    "в работе": ("open", ""),
    "срок продлён до 30.01.2027": ("open", ""),
    "исполнено частично 25.12.2026": ("open", ""),
}


@pytest.mark.parametrize("heading", ["Отметка об исполнении", "Статус"])
def test_marks_of_completion(bring, journal, heading):
    bring(f"Дата;Исполнитель;{heading}\n" + "".join(f"01.12.2026;Ким В.С.;{mark}\n" for mark in MARKS))
    found = journal(heading, "card_state", "completed_at")
    assert {mark.removeprefix("'"): (state, day[:10]) for mark, state, day in found} == MARKS


def test_an_unclear_mark_is_asked_about_and_a_later_one_completes_the_card(bring, journal):
    rows = "Вх. №;Дата;Отметка об исполнении\n1;01.12.2026;{}\n"
    [question] = bring(rows.format("у Петровой")).questions
    bring(rows.format("у Петровой"), answers={question["name"]: "open"})
    assert journal("card_state") == [("open",)]
    assert bring(rows.format("выполнено 05.12.2026")).updated == 1
    assert journal("card_state") == [("completed",)]


def test_a_card_first_imported_as_ordinary_is_restricted_and_not_added_again(bring, journal):
    rows = "Дата;Примечание\n01.02.2026;приложение ДСП\n"
    for access in ("ordinary", "restricted"):
        bring(rows, answers={"Примечание: дсп": access})
        assert journal("access") == [(access,)]


@pytest.mark.parametrize("mark", ["до 15.12.2026", "ответ к 15.12.2026", "будет исполнено", "Исп. Петрова"])
def test_a_plan_or_a_name_is_not_taken_for_finished_work(bring, mark):
    assert len(bring(f"Дата;Отметка об исполнении\n01.12.2026;{mark}\n").questions) == 1


@pytest.mark.parametrize(("heading", "access"), [("Доступ", "restricted"), ("access", "ordinary")])
def test_a_mark_counts_beside_an_offices_own_column_of_access(bring, journal, heading, access):
    bring(f"Дата;{heading};Пометка\n01.02.2026;Общий;ДСП\n")
    assert journal("access") == [(access,)]


def test_a_file_named_as_restricted_is_asked_about(bring, tmp_path):
    (path := tmp_path / "Журнал_ДСП_2026.csv").write_text("Дата;Содержание\n01.02.2026;Схема\n")
    assert len(bring(path).questions) == 1
