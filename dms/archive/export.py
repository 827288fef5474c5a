"""A case file as a zip: a folder for each volume and document, and an index of them all."""

import io
import re
from collections.abc import Iterator
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZipFile

from django.db.models import F, Prefetch, QuerySet
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.archive.models import CaseFile
from dms.archive.selectors import contents_of
from dms.documents.actions.access import log_accesses
from dms.documents.models import Document
from dms.files.models import Attachment
from dms.files.storage import path_of
from dms.people.models import User
from dms.web.spreadsheets import write_xlsx

# In Cyrillic, this still fits in the 255 bytes that file systems allow.
LONGEST_NAME = 100
FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


def safe_name(name: str) -> str:
    """One that Windows can unpack."""
    path = PurePath(FORBIDDEN.sub("_", name).strip(" .") or "_")
    return path.stem[:LONGEST_NAME] + path.suffix[:10]


def export_case(user: User, case: CaseFile) -> IO[bytes]:
    """A temporary file, read from its start. It has the cards that the user sees, with their current files."""
    documents = contents_of(user, case)
    log_accesses(user, documents, "export")
    header = [_("No."), _("Volume"), _("Number"), _("Date"), _("Summary"), _("Correspondent"), _("Sheets")]
    file, index = TemporaryFile(), io.BytesIO()  # noqa: SIM115
    with ZipFile(file, "w") as archive:
        write_xlsx(index, [*header, _("File"), "SHA-256"], _add_documents(archive, documents))
        archive.writestr(_("Contents list") + ".xlsx", index.getvalue())
    file.seek(0)
    return file


def _add_documents(archive: ZipFile, documents: QuerySet[Document]) -> Iterator[list[Any]]:
    """Yields the index's row for each file that it adds, and for each card that has none."""
    current = Prefetch("attachments", Attachment.objects.filter(current=True).select_related("content"))
    cards = documents.select_related("correspondent", "body").prefetch_related(current)
    in_order = cards.annotate(volume=F("placement__volume")).order_by("volume", "registered_at", "id")
    for serial, card in enumerate(in_order.iterator(200), 1):
        volume, day = card.volume, timezone.localdate(card.registered_at)
        folder = _("Volume") + f" {volume}/{serial:04} {safe_name(card.number)}"
        row = [serial, volume, card.number, day, card.summary, str(card.correspondent or ""), card.sheets]
        files = list(card.attachments.all())
        if card.body.text:
            archive.writestr(name := f"{folder}/" + _("Text") + ".txt", card.body.text)
            yield [*row, name]
        elif not files:
            yield row
        for place, attached in enumerate(files, 1):
            archive.write(path_of(attached.content.sha256), name := f"{folder}/{place} {safe_name(attached.name)}")
            yield [*row, name, attached.content.sha256]


def case_response(user: User, case: CaseFile) -> FileResponse:
    return FileResponse(
        export_case(user, case), as_attachment=True, filename=safe_name(f"{case.year} {case.index}.zip")
    )
