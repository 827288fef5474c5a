import csv
import io
import itertools

import openpyxl
import pytest

from dms.exchange.exporter.journal import export_to_path
from dms.exchange.importer.sources import import_path
from dms.exchange.options import ImportOptions
from dms.people.models import operator


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture
def bring(db, tmp_path):
    """Imports a path, or text or bytes as a CSV file, and returns the report."""
    names = itertools.count()

    def run(source, actor=None, dry_run=False, **options):
        if isinstance(source, str | bytes):
            path = tmp_path / f"{next(names)}.csv"
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            source = path
        return import_path(actor or operator(), source, ImportOptions(**options), dry_run=dry_run)

    return run


@pytest.fixture
def journal(db, tmp_path):
    """The whole journal as exported; with names of columns, only those."""

    def read(*columns):
        export_to_path(operator(), tmp_path / "out.csv", restricted=True)
        rows = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
        return [tuple(row[column] for column in columns) for row in rows] if columns else rows

    return read
