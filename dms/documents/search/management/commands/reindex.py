from typing import Any

from django.utils.translation import gettext as _

from dms.documents.search.index import rebuild_index, stale_documents
from dms.documents.search.jobs import rebuild_outdated
from dms.jobs.progress_bar import progress_bar
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Bring the search index into line with the cards.")

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bar() as progress:
            rebuild_outdated(progress)
        stale = stale_documents()
        rebuild_index(stale)
        self.stdout.write(_("Index entries mended: %(count)d") % {"count": len(stale)})
