from datetime import date
from io import BytesIO

import pytest
import xlsxwriter
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from dms.archive.importer import import_list, read_retention
from dms.archive.models import CaseFile
from dms.archive.selectors import case_files
from tests.conftest import client_of

PRINTED = [
    ["Администрация города", "", "", "УТВЕРЖДАЮ", ""],
    ["НОМЕНКЛАТУРА ДЕЛ на 2027 год"],
    ["Индекс дела", "Заголовок дела", "Кол-во томов (частей)", "Срок хранения и № статьи по перечню", "Примечание"],
    ["1", "2", "3", "4", "5"],
    ["01. Канцелярия"],
    ["01-01", "Постановления\nглавы", "02", "Постоянно\nст. 2", ""],
    ["01-02", "Обращения граждан", "-", "5 л. ЭПК ст. 154", "Переходящее"],
    ["01-03", "Резерв", "", "", ""],
    ["02", "Комитет ЖКХ"],
    ["02-01", "Инструкции. Копии", "", "ДЗН", ""],
    ["Итоговая запись о категориях и количестве дел"],
    ["Постоянного", "1", "", "0", ""],
]


def as_csv(rows, encoding="cp1251"):
    text = "\r\n".join(";".join(f'"{cell}"' for cell in row) for row in rows)
    return SimpleUploadedFile("список.csv", text.encode(encoding))


def as_workbook(rows):
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd.mmm"}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return SimpleUploadedFile("список.xlsx", file.getvalue())


def stored(year=2027):
    rows = case_files().filter(year=year)
    return [(one.index, one.title, one.section, one.volumes, one.retention, one.article) for one in rows]


@pytest.mark.parametrize("saved", [as_csv, as_workbook])
def test_a_list_is_read_as_it_is_printed_and_a_second_import_changes_nothing(office, saved):
    assert import_list(office.clerk, saved(PRINTED), 2027, dry_run=True).added == 3
    assert not stored()
    assert len(import_list(office.clerk, saved(PRINTED), 2027).skipped) == 1
    assert stored() == [
        ("01-01", "Постановления главы", "01. Канцелярия", 2, "Permanently", "ст. 2"),
        ("01-02", "Обращения граждан", "01. Канцелярия", 1, "5 years ЭПК", "ст. 154"),
        ("02-01", "Инструкции. Копии", "02 Комитет ЖКХ", 1, "ДЗН", ""),
    ]
    assert CaseFile.objects.get(carried_over=True).index == "01-02"
    assert import_list(office.clerk, saved(PRINTED), 2027).unchanged == 3


def test_a_downloaded_list_is_read_back(office):
    import_list(office.clerk, as_csv(PRINTED), 2027)
    download = client_of(office.clerk).get("/archive/?year=2027&export=xlsx").content
    import_list(office.clerk, SimpleUploadedFile("список.xlsx", download), 2028)
    assert stored(2028) == stored()


@pytest.mark.parametrize(
    ("text", "years", "condition", "needs_review"),
    [
        ("1 год (1), ст.19б", 1, "", False),
        ("3г.", 3, "", False),
        ("10", 10, "", False),
        ("50/75 лет ЭПК ст. 445", 75, "", True),
        ("5 лет после истечения срока действия договора", 5, "после истечения срока действия договора", False),
        ("До минования надобности", None, "До минования надобности", False),
    ],
)
def test_retention_is_read_as_it_is_written(text, years, condition, needs_review):
    fields = read_retention(text)
    assert (fields["years"], fields["condition"], fields["needs_review"]) == (years, condition, needs_review)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["03-01", "Приказы", "", "6 мес.", ""], "row 11: The retention “6 мес.”"),
        (["03-01", "Приказы", "", "", ""], "row 11: The retention"),
        (["1-1", "Приказы", "", "5 лет", ""], "twice"),
        ([date(2027, 3, 1), "Приказы", "", "5 лет", ""], "into a date"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_saved(office, row, message):
    with pytest.raises(ValidationError, match=message):
        import_list(office.clerk, as_workbook([*PRINTED[:10], row]), 2027)
    assert not stored()
