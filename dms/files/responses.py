"""Giving a stored file to someone who may see it, in such a way that it cannot run in the site."""

from datetime import timedelta

from django.http import FileResponse
from django.utils import timezone

from dms.db.transaction import Conflict
from dms.documents.actions.access import log_access
from dms.files.models import Attachment, Content
from dms.files.problems import explain
from dms.files.selectors import visible_file
from dms.files.storage import path_of
from dms.people.models import User
from dms.text.files.results import Gap, Problem

SITTING = timedelta(minutes=5)


def opened_file(user: User, pk: int, **where: int) -> Attachment:
    """A visible file whose contents are about to be shown."""
    attachment = visible_file(user, pk, **where)
    log_access(user, attachment.document, attachment.name)
    return attachment


def leafed_file(user: User, pk: int) -> Attachment:
    """`opened_file` for a page of it: one sitting makes one line in the viewing log, however many pages it takes."""
    attachment = visible_file(user, pk)
    lately = attachment.document.viewings.filter(login=user.username, at__gt=timezone.now() - SITTING)
    if not lately.filter(what=attachment.name).exists():
        log_access(user, attachment.document, attachment.name)
    return attachment


def file_response(content: Content, name: str, *, inline: bool = False) -> FileResponse:
    shown_as = content.inline_type if inline else ""
    try:
        file = path_of(content.sha256).open("rb")
    except FileNotFoundError:
        raise Conflict(explain([Gap(Problem.MISSING)])) from None
    response = FileResponse(
        file,
        as_attachment=not shown_as,
        filename=name,
        content_type=shown_as or "application/octet-stream",
    )
    # Browsers' PDF viewers do not start in a sandbox; they keep a PDF's scripts away from the site themselves.
    confinement = "" if shown_as == "application/pdf" else "sandbox; default-src 'none'; "
    response["Content-Security-Policy"] = confinement + "frame-ancestors 'self'"
    response["X-Frame-Options"] = "SAMEORIGIN"
    response["Cache-Control"] = "private, no-store"
    return response
