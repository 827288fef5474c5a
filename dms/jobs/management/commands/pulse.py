from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.jobs.queue import has_pulse
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Fail unless the scheduler, the broker and a worker are all at work.")

    def handle(self, *args: Any, **options: Any) -> None:
        if not has_pulse():
            raise CommandError(_("The worker, the scheduler or the broker is not answering."))
