"""The filtered journal as a download, for the page and for REST."""

import codecs
import json
import threading
from tempfile import TemporaryFile
from typing import IO, Any

from django.http import FileResponse, Http404, HttpRequest
from django.utils import timezone, translation

from dms.documents.search.selectors import filtered
from dms.exchange.exporter.journal import FORMATS, export_journal
from dms.jobs.children import start_child
from dms.people.permissions import current_user
from dms.web.spreadsheets import XLSX
from dms.web.threads import spare_threads

# A longer journal is written by a child process: in a thread it would keep the interpreter from the pages.
MOST_WRITTEN_HERE = 500

_turn = threading.Lock()


def journal_download(request: HttpRequest, suffix: str, *, for_people: bool) -> FileResponse:
    """The file is written whole before any of it is sent, so that a failure cannot pass for a short journal."""
    if suffix not in FORMATS:
        raise Http404
    user, documents = current_user(request), filtered(request)
    out = TemporaryFile()  # noqa: SIM115 (the response closes it)
    if for_people and suffix == "csv":
        # Without the mark Excel takes UTF-8 for the system's own encoding.
        out.write(codecs.BOM_UTF8)
    options: dict[str, Any] = {"for_people": for_people, "restricted": request.GET.get("restricted") in ("1", "true")}
    ids = documents.order_by().values_list("id", flat=True)
    if ids[MOST_WRITTEN_HERE:].exists():
        options |= {"user": user.pk, "language": translation.get_language(), "suffix": suffix}
        _write_in_child(out, json.dumps({"ids": list(ids), **options}))
    else:
        export_journal(user, documents, out, suffix, **options)
    out.seek(0)
    name, media_type = (
        f"journal-{timezone.localdate()}.{suffix}",
        XLSX if suffix == "xlsx" else "text/csv; charset=utf-8",
    )
    return FileResponse(out, as_attachment=True, filename=name, content_type=media_type)


def _write_in_child(out: IO[bytes], order: str) -> None:
    out.flush()
    with spare_threads.standing_in(), _turn, start_child("write_download", stdout=out) as child:
        assert child.stdin
        child.stdin.write(f"{order}\n".encode())
        child.stdin.flush()
        if child.wait():
            raise ChildProcessError(child.returncode, "The journal could not be written")
