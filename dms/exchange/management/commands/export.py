from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.documents.models import Access
from dms.documents.visibility import visible_to
from dms.exchange.exporting import journal_table
from dms.people.models import operator
from dms.web.command import OfficeCommand
from dms.web.spreadsheets import write_csv, write_xlsx


class Command(OfficeCommand):
    help = _("Write the journal to a .csv or .xlsx file.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--restricted", action="store_true", help=_("include confidential and restricted cards"))

    def handle(self, *args: Any, file: Path, restricted: bool, **options: Any) -> None:
        documents = visible_to(operator())
        table = journal_table(documents if restricted else documents.filter(access=Access.ORDINARY))
        if file.suffix.lower() == ".xlsx":
            with file.open("wb") as workbook:
                write_xlsx(workbook, *table)
        elif file.suffix.lower() == ".csv":
            with file.open("w", encoding="utf-8", newline="") as text:
                write_csv(text, *table)
        else:
            raise CommandError(_("The file's name must end in .csv or .xlsx."))
