from typing import Any

from django.utils.translation import gettext as _

from dms.documents.search.index import rebuild_index, stale_documents
from dms.web.command import OfficeCommand


class Command(OfficeCommand):
    help = _("Bring the search index into line with the cards.")

    def handle(self, *args: Any, **options: Any) -> None:
        stale = stale_documents()
        rebuild_index(stale)
        self.stdout.write(_("Index entries mended: %(count)d") % {"count": len(stale)})
