from datetime import timedelta

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill

VERIFY = "operations.verify"


class OperationsConfig(AppConfig):
    """Looking after an installation: backups, verification and the status page."""

    name = "dms.operations"

    def ready(self) -> None:
        declare(
            JobKind(
                VERIFY,
                "dms.operations.actions.verify.verify",
                queue="models",
                time_limit=timedelta(hours=12),
                every=timedelta(days=7),
                when="dms.jobs.queue.is_night",
            )
        )
        declare(
            JobKind(
                "operations.backup",
                "dms.operations.jobs.scheduled_backup",
                queue="models",
                every=timedelta(hours=20),
                when="dms.operations.jobs.backup_is_due",
            )
        )
        fill("nav.admin", "operations/nav.html", 90)
