from argparse import ArgumentParser
from typing import Any

from dms.jobs.lifeline import exit_with_parent
from dms.jobs.models import Job
from dms.jobs.running import perform
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = "Internal: the child process in which a worker runs a job that has a time limit."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)

    def handle(self, *args: Any, job: int, **options: Any) -> None:
        exit_with_parent()
        perform(Job.objects.get(pk=job))
