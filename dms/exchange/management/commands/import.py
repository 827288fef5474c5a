from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from pathlib import Path
from shlex import quote
from typing import Any

from django.core.management import CommandError
from django.utils.translation import gettext as _

from dms.exchange.importer.batches import clear_leftovers
from dms.exchange.importer.sources import import_path
from dms.exchange.importer.undo import latest_batch_from, undo_import
from dms.exchange.options import DATE_ORDERS, ImportOptions
from dms.exchange.readers.columns import JOURNAL, RUBRIC_LIST
from dms.exchange.report import ImportReport
from dms.exchange.tables import state_counts
from dms.files.jobs import read_imported_files
from dms.jobs.progress_bar import progress_bar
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
        add("--dry-run", action="store_true", help=_("show how the file is read, and save nothing"))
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
        add("--answer", type=pair, metavar="QUESTION=CHOICE", help=_("answer any other question"), **repeated)
        add("--sheet", type=pair, metavar="SHEET=JOURNAL", help=_("say which journal a sheet goes to"), **repeated)
        add("--skip-sheet", metavar="NAME", help=_("leave a sheet out"), **repeated)
        add("--dates", choices=DATE_ORDERS, help=_("how to read a date such as 03/04/2026"))
        add("--undo", action="store_true", help=_("remove the cards that the last import of this file added"))

    def handle(self, *args: Any, path: Path, dry_run: bool, **given: Any) -> None:
        if given["undo"]:
            if dry_run:
                raise CommandError(_("--undo and --dry-run cannot be used together."))
            self._undo(path)
            return
        options = ImportOptions(
            journal=given["journal"],
            rubric_list=given["rubrics"],
            columns=dict(given["column"]),
            skipped_sheets=given["skip_sheet"],
            day_first=DATE_ORDERS.get(given["dates"]),
            names=dict(given["name"]),
            answers=dict(given["answer"]),
            sheet_journals=dict(given["sheet"]),
        )
        with progress_bar() as progress:
            report = import_path(operator(), path, options, dry_run=dry_run, progress=progress)
        for warning in report.warnings:
            self.stderr.write(warning, self.style.WARNING)
        if report.unlisted_warnings:
            self.stderr.write(_("More remarks, not listed: %(count)d.") % {"count": report.unlisted_warnings})
        if not (report.problems or report.questions):
            counts = _("Added: %(added)d. Updated: %(updated)d. Unchanged: %(unchanged)d. Conflicts: %(conflicts)d.")
            self.stdout.write(counts % vars(report))
        for line in _preview(report, options) if dry_run else ():
            self.stdout.write(line)
        for line in _ways_to_answer(report):
            self.stderr.write(line)
        report.require_clean()
        if dry_run:
            self.stdout.write(_("Nothing was saved."))
        else:
            with progress_bar() as progress:
                read_imported_files(progress)

    def _undo(self, path: Path) -> None:
        with progress_bar() as progress:
            clear_leftovers(progress)
            count = undo_import(operator(), latest_batch_from(path.resolve().name))
            clear_leftovers(progress)
        self.stdout.write(_("Cards removed: %(count)d.") % {"count": count})


def _preview(report: ImportReport, options: ImportOptions) -> Iterator[str]:
    labels = (RUBRIC_LIST if options.rubric_list else JOURNAL).choices()
    for sheet in report.sheets:
        goes_to = _("Leave out") if sheet["name"] in options.skipped_sheets else sheet.get("journal")
        yield " → ".join(filter(None, [sheet["name"] or _("File"), goes_to]))
        yield from (f"  {one['heading']} → {labels[one['column']]} ({one['column']})" for one in sheet["columns"])
    if report.added and not options.rubric_list:
        yield " ".join(f"{label}: {count}." for label, count in state_counts(vars(report)))
    for journal in report.journals:
        yield _("%(name)s: new cards %(added)d, next number %(next_number)s") % journal
    for new in report.new_names:
        yield _("%(directory)s, new:") % new
        yield from (f"  {name}" for name in new["names"])


def _ways_to_answer(report: ImportReport) -> Iterator[str]:
    for question in report.questions:
        flag, choices = "--answer", question["choices"]
        if question["option"] == "names":
            flag, choices = "--name", [*choices, {"value": "", "label": _("None of these: add a new one")}]
        yield question["text"]
        yield from (f"  {flag} {quote(question['name'] + '=' + one['value'])}  # {one['label']}" for one in choices)
