from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from dms.jobs.celery import app
from dms.jobs.children import exit_with_parent
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Start periodic jobs and recover lost ones.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, supervised: bool, **options: Any) -> None:
        if supervised:
            exit_with_parent()
        # The in-memory scheduler is enough: when each job last ran is in the database.
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler", "--loglevel=WARNING"])
