"""Writing tables that a spreadsheet opens safely: a user's text is never a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from dms.text.names import clean

Rows = Iterable[Sequence[Any]]

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
LONGEST_CELL = 32_767
MOST_ROWS = 1_048_576
# Text that already has guards gets one more, so that taking one off always gives the text back.
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")


def guarded(text: str) -> str:
    return "'" + text if FORMULA_START.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA_START.match(text) else text


def _wall_clock(moment: datetime) -> datetime:
    return timezone.localtime(moment).replace(tzinfo=None)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, datetime):
        return _wall_clock(value).isoformat()
    return guarded(value) if isinstance(value, str) else value


def write_csv(out: IO[str], header: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(out)
    writer.writerow(map(_csv_cell, header))
    writer.writerows(map(_csv_cell, row) for row in rows)


def write_xlsx(out: Any, header: Sequence[Any], rows: Rows) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        day, moment = (book.add_format({"num_format": shape}) for shape in ("dd.mm.yyyy", "dd.mm.yyyy hh:mm"))
        sheet.set_column(0, len(header) - 1, 22)
        sheet.freeze_panes(1, 0)
        for column, title in enumerate(header):
            sheet.write_string(0, column, clean(str(title)), bold)
        for line, row in enumerate(rows, start=1):
            for column, value in enumerate(row):
                if line >= MOST_ROWS or (isinstance(value, str) and len(value) > LONGEST_CELL):
                    raise ValidationError(
                        _("Row %(row)d does not fit in a workbook. Export to CSV instead.") % {"row": line + 1}
                    )
                if isinstance(value, datetime):
                    sheet.write_datetime(line, column, _wall_clock(value), moment)
                elif isinstance(value, date):
                    sheet.write_datetime(line, column, value, day)
                elif isinstance(value, int | float):
                    sheet.write_number(line, column, value)
                elif value:
                    sheet.write_string(line, column, clean(str(value)))


def xlsx_response(name: str, header: Sequence[Any], rows: Rows) -> HttpResponse:
    from io import BytesIO

    workbook = BytesIO()
    write_xlsx(workbook, header, rows)
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.xlsx")}
    return HttpResponse(workbook.getvalue(), content_type=XLSX, headers=headers)
