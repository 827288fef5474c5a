"""Importing whatever a path holds: a journal file, a Docsvision export or a rubric list."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from dms.exchange.importer.pipeline import run_import
from dms.exchange.importer.rubric_list import import_rubrics
from dms.exchange.options import ImportOptions
from dms.exchange.readers.columns import JOURNAL, RUBRIC_LIST
from dms.exchange.readers.docsvision import Docsvision
from dms.exchange.readers.docsvision_files import CARD, is_docsvision, open_export
from dms.exchange.readers.journal import JournalFile
from dms.exchange.readers.tables import open_table
from dms.exchange.report import ImportRefused, ImportReport
from dms.jobs.kinds import Progress, unwatched
from dms.people.models import Role, User
from dms.people.permissions import require_role


def import_path(
    actor: User,
    path: Path,
    options: ImportOptions,
    *,
    name: str = "",
    dry_run: bool = False,
    progress: Progress = unwatched,
) -> ImportReport:
    """All or nothing: if the report has problems or questions, nothing was saved."""
    require_role(actor, Role.ADMIN)
    report, name = ImportReport(), name or path.resolve().name
    run = partial(run_import, actor, name, options=options, report=report, dry_run=dry_run, progress=progress)
    try:
        with suppress(ImportRefused):
            if not path.exists():
                raise ValidationError(_("There is no file or folder “%(path)s”.") % {"path": path})
            if name.lower() == CARD and path.is_file():
                raise ValidationError(_("Give the whole Docsvision export, as a folder or a zip."))
            if options.rubric_list:
                with open_table(path, RUBRIC_LIST) as sheets:
                    import_rubrics(actor, name, sheets, options, report, dry_run=dry_run)
            elif is_docsvision(path):
                with open_export(path) as folders:
                    run(Docsvision(folders).rows)
            else:
                with open_table(path, JOURNAL) as sheets:
                    run(JournalFile(sheets, options, name).rows)
    except ValidationError as error:
        report.problems += error.messages
    if report.problems or report.questions:
        report.added = report.updated = report.unchanged = 0
    return report
