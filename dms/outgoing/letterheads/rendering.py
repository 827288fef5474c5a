"""A document on its letterhead, as DOCX or PDF."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Semaphore

from django.conf import settings
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict
from dms.documents.models import Document
from dms.files.models import Content
from dms.files.storage import path_of
from dms.outgoing.actions.drafts import GENRES
from dms.outgoing.letterheads.values import genre_of, letter_of, values_of
from dms.text.files.isolation import call_in_subprocess
from dms.text.files.results import Unreadable

CONVERSION_SECONDS = 60

# LibreOffice takes seconds, and must not hold every thread of the web server.
_places = Semaphore(2)


def letterhead_file(genre: str, own: Content | None) -> bytes:
    from dms.outgoing.letterheads.standard import standard_letterhead

    return path_of(own.sha256).read_bytes() if own else standard_letterhead(genre)


def can_make_pdf() -> bool:
    return bool(shutil.which("soffice"))


def letter_name(document: Document, suffix: str) -> str:
    number = re.sub(r"[^\w-]+", "-", document.number) or "(проект)"
    return f"{GENRES[genre_of(document)].kind} {number}.{suffix}"


def render_letter(document: Document, suffix: str = "docx") -> bytes:
    from dms.outgoing.letterheads.placeholders import fill

    if not document.journal.is_own:
        raise Conflict(_("Only the office's own documents go on its letterhead."))
    letter = letter_of(document)
    filled = fill(letterhead_file(letter.genre, letter.letterhead), values_of(document))
    return _as_pdf(filled) if suffix == "pdf" else filled


def _as_pdf(docx: bytes) -> bytes:
    if not can_make_pdf():
        raise Conflict(_("A PDF needs LibreOffice on the server. Take the DOCX."))
    if not _places.acquire(blocking=False):
        raise Conflict(_("Other PDFs are being made. Try again in a few seconds."))
    try:
        (cache := Path(settings.HOME, "cache")).mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            (source := Path(scratch, "letter")).write_bytes(docx)
            arguments = str(source), ".docx", scratch
            call_in_subprocess("dms.text.files.conversion:convert", *arguments, seconds=CONVERSION_SECONDS)
            return Path(scratch, "file.pdf").read_bytes()
    except (Unreadable, FileNotFoundError):
        raise Conflict(_("LibreOffice could not make the PDF. Take the DOCX.")) from None
    finally:
        _places.release()
