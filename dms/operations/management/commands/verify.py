from typing import Any

from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from dms.jobs.progress_bar import progress_bar
from dms.operations.actions.verify import verify
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Check the stored files against their hashes, and the search index against the cards.")

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bar() as progress:
            faults = verify(progress)
        if faults:
            raise CommandError("\n".join(faults))
        self.stdout.write(_("The files and the search index are in order."))
