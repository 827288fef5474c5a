from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.exchange.importing import import_rows
from dms.exchange.journal_file import read_journal
from dms.jobs.bars import progress_bar
from dms.people.models import operator
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Import a journal file: all of it, or nothing.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--journal", default="", help=_("the journal for rows that name none"))
        parser.add_argument("--dry-run", action="store_true", help=_("check the file and save nothing"))

    def handle(self, *args: Any, path: Path, journal: str, dry_run: bool, **options: Any) -> None:
        with progress_bar() as progress:
            report = import_rows(
                operator(), path.name, lambda: read_journal(path), journal=journal, dry_run=dry_run, progress=progress
            )
        for warning in report.warnings:
            self.stderr.write(warning)
        self.stdout.write(_("Added: %(added)d. Updated: %(updated)d. Unchanged: %(unchanged)d.") % vars(report))
