from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.jobs.progress_bar import progress_bar
from dms.operations.actions.backup import back_up
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Save the whole office to one file. It may keep running meanwhile.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with progress_bar() as progress:
            faults = back_up(file, progress)
        self.stdout.write(_("The backup is in %(path)s.") % {"path": file})
        if faults:
            raise CommandError("\n".join(faults))
