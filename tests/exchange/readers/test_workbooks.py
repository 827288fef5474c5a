from datetime import date

import openpyxl
import pytest
import xlwt
from odf import opendocument
from odf.table import Table, TableCell, TableRow
from odf.text import P

from dms.exchange import limits
from dms.exchange.readers.workbooks.cells import cell_of
from tests.exchange.conftest import workbook

HEADER = ["Рег. №", "Дата", "Содержание"]
FORMATS = {'"01-12/"0': "01-12/7", "0000": "0007"}
EXPECTED = [(number, "2026-02-01T00:00:00", "О кровле") for number in FORMATS.values()]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (147, r"\В\х\-General", "Вх-147"),
        (12345, '000"/26";@', "12345/26"),
        (112, r"00\-00", "01-12"),
        ("7а", '"ОГ-"@', "ОГ-7а"),
        (1250, "#,##0.00", ["number", "1250"]),
        (7, "0_ ;[Red]-0", ["number", "7"]),
        (7.5, "0000", ["number", "7.5"]),
    ],
)
def test_a_number_as_it_is_shown(value, code, shown):
    assert cell_of(value, code) == shown


def xlsx(path, stray):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    for row, code in enumerate(FORMATS, start=2):
        book.active.append([7, date(2026, 2, 1), "О кровле"])
        book.active.cell(row, 1).number_format = code
    book.active.merge_cells("C2:C3")
    book.active["XFD1048576"] = stray
    book.save(path)


def xls(path, stray):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Лист")
    for column, heading in enumerate(HEADER):
        sheet.write(0, column, heading)
    for row, code in enumerate(FORMATS, start=1):
        sheet.write(row, 0, 7, xlwt.easyxf(num_format_str=code))
        sheet.write(row, 1, date(2026, 2, 1), xlwt.easyxf(num_format_str="dd.mm.yyyy"))
    sheet.write_merge(1, 2, 2, 2, "О кровле")
    sheet.write(65535, 255, stray)
    book.save(path)


def ods(path, stray):
    def cell(text, **attributes):
        made = TableCell(**attributes)
        made.addElement(P(text=text))
        return made

    day = {"valuetype": "date", "datevalue": "2026-02-01"}
    rows = [map(cell, HEADER)]
    rows += [
        [cell(one, valuetype="float", value=7), cell("1 фев", **day), cell("О кровле")] for one in FORMATS.values()
    ]
    rows += [[], [TableCell(numbercolumnsrepeated=16_000), cell(stray)]]
    book, table = opendocument.OpenDocumentSpreadsheet(), Table(name="Лист")
    for cells in rows:
        table.addElement(row := TableRow(numberrowsrepeated=1 if cells else 1_000_000))
        for one in cells:
            row.addElement(one)
    book.spreadsheet.addElement(table)
    with path.open("wb") as file:
        book.write(file)


def spreadsheet_ml(path, stray):
    def cell(text, type="String", more=""):
        return f'<Cell {more}><Data ss:Type="{type}">{text}</Data></Cell>'

    space, day = "urn:schemas-microsoft-com:office:spreadsheet", cell("2026-02-01T00:00:00.000", "DateTime")
    styles = "".join(
        f"<Style ss:ID='s{n}'><NumberFormat ss:Format='{code}'/></Style>" for n, code in enumerate(FORMATS)
    )
    path.write_text(
        f'\n<?xml version="1.0" encoding="windows-1251"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
        f'<Styles>{styles}</Styles><Worksheet ss:Name="Лист"><Table><Row>{"".join(map(cell, HEADER))}</Row>'
        + "<Row>" + cell(7, "Number", "ss:StyleID='s0'") + day + cell("О кровле", more="ss:MergeDown='1'") + "</Row>"
        + "<Row>" + cell(7, "Number", "ss:StyleID='s1'") + day + "</Row>"
        + "<Row ss:Index='60000'>" + cell(stray, more="ss:Index='200'") + "</Row></Table></Worksheet></Workbook>",
        encoding="cp1251",
    )  # fmt: skip


def html(path, stray):
    path.write_text(
        "<!DOCTYPE html><meta charset=windows-1251><table><tr><td><table><tr><td colspan=3>Журнал"
        f"<thead></thead><tr><th>{'<th>'.join(HEADER)}"
        "<tr><td>01-12/7<td rowspan=2>01.02.2026<td>О<br>кровле<tr><td><b>00</b>07<td>О&nbsp;кровле"
        f"<tr><td colspan=90><td>{stray}</table></table>",
        encoding="cp1251",
    )


@pytest.mark.parametrize("write", [xlsx, xls, ods, spreadsheet_ml, html])
def test_every_format_is_read_as_shown_and_a_stray_cell_costs_nothing(bring, journal, tmp_path, monkeypatch, write):
    monkeypatch.setattr(limits, "WORKBOOK_MEMORY", 300 * limits.MEGABYTE)
    write(tmp_path / "journal.xls", "опечатка")
    report = bring(tmp_path / "journal.xls")
    assert report.problems == []
    assert journal("number", "registered_at", "summary") == EXPECTED
    assert sum("“опечатка” is not a document" in warning for warning in report.warnings) == 1


@pytest.mark.parametrize("corner", ["XFD1048576", "AZ1000000"])
def test_a_stray_cell_in_a_plain_workbook(bring, tmp_path, monkeypatch, corner):
    monkeypatch.setattr(limits, "WORKBOOK_MEMORY", 300 * limits.MEGABYTE)
    book = openpyxl.load_workbook(path := workbook(tmp_path / "j.xlsx", Лист=[HEADER, [1, "01.02.2026", "а"]]))
    book.active[corner] = 1
    book.save(path)
    assert bring(path).added == 1
