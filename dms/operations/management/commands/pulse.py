from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.jobs.queue import has_pulse
from dms.operations.outages import DISK_FULL, disk_is_full
from dms.web.command import OfficeCommand

# Less than a container's health check allows.
LOCK_SECONDS = 10


class Command(OfficeCommand):
    help = _("Fail unless changes can be saved and background jobs run.")

    def handle(self, *args: Any, **options: Any) -> None:
        if disk_is_full():
            raise CommandError(DISK_FULL)
        settings.WRITE_LOCK_SECONDS = min(settings.WRITE_LOCK_SECONDS, LOCK_SECONDS)
        with change():
            if not has_pulse():
                raise CommandError(_("The worker, the scheduler or the broker is not answering."))
