from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from dms.jobs.celery import app
from dms.jobs.lifeline import exit_with_parent
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Run background jobs.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", default="office,files,models", help=_("queues to serve, comma-separated"))
        parser.add_argument("--threads", type=int, default=4, help=_("jobs to run at once"))
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, queues: str, threads: int, supervised: bool, **options: Any) -> None:
        if supervised:
            exit_with_parent()
        settings = ["--pool=threads", f"--concurrency={threads}", f"--queues={queues}", "--loglevel=WARNING"]
        app.worker_main(["--quiet", "worker", *settings, "--without-gossip", "--without-mingle", "--without-heartbeat"])
