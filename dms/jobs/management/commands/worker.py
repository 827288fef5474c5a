from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.jobs.celery import app
from dms.jobs.children import exit_with_parent
from dms.jobs.kinds import QUEUES
from dms.jobs.runner import PLACES
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Run background jobs.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", default=",".join(QUEUES), help=_("queues to serve, comma-separated"))
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, queues: str, supervised: bool, **options: Any) -> None:
        if supervised:
            exit_with_parent()
        if not set(queues.split(",")) <= set(QUEUES):
            raise CommandError(_("The queues are: %(names)s.") % {"names": ", ".join(QUEUES)})
        # One thread is to spare, for the scheduler's rounds.
        threads = sum(count for queue, count in PLACES.items() if queue in queues.split(",")) + 1
        settings = ["--pool=threads", f"--concurrency={threads}", f"--queues={queues}", "--loglevel=WARNING"]
        app.worker_main(["--quiet", "worker", *settings, "--without-gossip", "--without-mingle", "--without-heartbeat"])
