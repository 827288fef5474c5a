from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.exchange.importer.sources import import_path
from dms.exchange.options import DATE_ORDERS, ImportOptions
from dms.files.jobs import has_backlog
from dms.jobs.progress_bar import progress_bar
from dms.jobs.runner import run_now
from dms.people.models import operator
from dms.web.command import OfficeCommand


def pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(_("an equals sign is missing"))
    return name, value.strip()


class Command(OfficeCommand):
    help = _("Import a journal file, a Docsvision export or a rubric list: all of it, or nothing.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        repeated: dict[str, Any] = {"action": "append", "default": []}
        add = parser.add_argument
        add("path", type=Path, help=_("a CSV, XLSX, XLS or ODS file; a Docsvision folder or zip"))
        add("--dry-run", action="store_true", help=_("check the file and save nothing"))
        add("--journal", default="", metavar="NAME", help=_("the journal for rows that name none"))
        add("--rubrics", action="store_true", help=_("the file is a list of rubrics"))
        add("--column", type=pair, metavar="HEADING=COLUMN", help=_("say what a column is"), **repeated)
        add(
            "--name",
            type=pair,
            metavar="NAME=WHO",
            help=_("say who is meant by a name; nothing for someone new"),
            **repeated,
        )
        add("--skip-sheet", metavar="NAME", help=_("leave a sheet out"), **repeated)
        add("--dates", choices=DATE_ORDERS, help=_("how to read a date such as 03/04/2026"))

    def handle(self, *args: Any, path: Path, dry_run: bool, **given: Any) -> None:
        options = ImportOptions(
            journal=given["journal"],
            rubric_list=given["rubrics"],
            columns=dict(given["column"]),
            skipped_sheets=given["skip_sheet"],
            day_first=DATE_ORDERS.get(given["dates"]),
            names=dict(given["name"]),
        )
        with progress_bar() as progress:
            report = import_path(operator(), path, options, dry_run=dry_run, progress=progress)
        for warning in report.warnings:
            self.stderr.write(warning, self.style.WARNING)
        if report.unlisted_warnings:
            self.stderr.write(_("More remarks, not listed: %(count)d.") % {"count": report.unlisted_warnings})
        if report.questions:
            self.stderr.write(_('Answer with --name "NAME=WHO", or with --name "NAME=" for someone new.'))
        report.require_clean()
        counts = _("Added: %(added)d. Updated: %(updated)d. Unchanged: %(unchanged)d. Conflicts: %(conflicts)d.")
        self.stdout.write(counts % vars(report))
        if dry_run:
            self.stdout.write(_("Nothing was saved."))
        elif has_backlog():
            with progress_bar() as progress:
                run_now("files.backlog", progress)
