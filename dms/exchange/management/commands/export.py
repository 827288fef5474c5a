from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.exchange.exporter.journal import export_to_path
from dms.people.models import operator
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Write the journal to a .csv or .xlsx file.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--restricted", action="store_true", help=_("include confidential and restricted cards"))

    def handle(self, *args: Any, file: Path, restricted: bool, **options: Any) -> None:
        export_to_path(operator(), file, restricted=restricted)
