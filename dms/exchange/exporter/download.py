"""The filtered journal as a download, for the page and for REST."""

import codecs
from tempfile import TemporaryFile

from django.http import FileResponse, Http404, HttpRequest
from django.utils import timezone

from dms.documents.search.selectors import filtered
from dms.exchange.exporter.journal import FORMATS, export_journal
from dms.people.permissions import current_user
from dms.web.spreadsheets import XLSX


def journal_download(request: HttpRequest, suffix: str, *, for_people: bool) -> FileResponse:
    """The file is written whole before any of it is sent, so that a failure cannot pass for a short journal."""
    if suffix not in FORMATS:
        raise Http404
    documents = filtered(request)
    out = TemporaryFile()  # noqa: SIM115 (the response closes it)
    if for_people and suffix == "csv":
        # Without the mark Excel takes UTF-8 for the system's own encoding.
        out.write(codecs.BOM_UTF8)
    restricted = request.GET.get("restricted") in ("1", "true")
    export_journal(current_user(request), documents, out, suffix, restricted=restricted, for_people=for_people)
    out.seek(0)
    name, media_type = (
        f"journal-{timezone.localdate()}.{suffix}",
        XLSX if suffix == "xlsx" else "text/csv; charset=utf-8",
    )
    return FileResponse(out, as_attachment=True, filename=name, content_type=media_type)
