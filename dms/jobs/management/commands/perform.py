from argparse import ArgumentParser
from typing import Any

from dms.jobs.children import exit_with_parent, yield_processor
from dms.jobs.kinds import KINDS
from dms.jobs.models import Job
from dms.jobs.runner import perform
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = "Internal: the child process in which a worker runs a job that has a time limit."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("job", type=int)

    def handle(self, *args: Any, job: int, **options: Any) -> None:
        exit_with_parent()
        claimed = Job.objects.get(pk=job)
        if KINDS[claimed.kind].queue == "models":
            yield_processor()
        perform(claimed)
