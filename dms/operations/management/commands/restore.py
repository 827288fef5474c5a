from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from dms.jobs.progress_bar import progress_bar
from dms.operations.actions.restore import restore
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Restore a backup into an empty office, on either database.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help=_("overwrite an office that is not empty"))

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        with progress_bar() as progress:
            restore(file, progress, replace=replace)
        self.stdout.write(_("The office has been restored."))
