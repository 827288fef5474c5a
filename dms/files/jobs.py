"""Background work: reading files, and clearing away those that never reached a card."""

import time
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.documents.search.index import reindex
from dms.files.actions.attachments import TEXT_READ
from dms.files.models import Attachment, Content, Transcript, Upload
from dms.files.storage import incoming_folder, path_of
from dms.jobs.kinds import Progress
from dms.jobs.models import Job
from dms.people.models import operator
from dms.text.files.isolation import read_apart
from dms.text.files.results import Reading
from dms.text.terms import terms_of

UNCLAIMED_FOR = timedelta(days=7)


def read_content(progress: Progress, content: int) -> None:
    if waiting := Content.objects.filter(pk=content, state=Content.State.WAITING).first():
        reading = read_apart(path_of(waiting.sha256), waiting.name)
        # Looking up new words is the slow part of indexing: do it before taking the lock.
        terms_of(reading.text)
        _keep_reading(waiting, reading)


@change()
def _keep_reading(content: Content, reading: Reading) -> None:
    state = Content.State.READ if reading.text else Content.State.UNREADABLE
    waiting = Content.objects.filter(pk=content.pk, state=Content.State.WAITING)
    if waiting.update(state=state, problem=reading.problem) and reading.text:
        Transcript.objects.update_or_create(content=content, defaults={"text": reading.text})
        holders = list(content.attachments.filter(current=True))
        for attachment in holders:
            TEXT_READ.record(operator(), attachment.document_id, note=attachment.name, file=attachment.pk)
        reindex([attachment.document_id for attachment in holders])


def _backlog() -> QuerySet[Content]:
    """Waiting files without a job of their own. Those of a running import wait until it is published."""
    own_jobs = Job.objects.filter(kind="files.read", state__in=[Job.State.QUEUED, Job.State.RUNNING])
    taken = [arguments["content"] for arguments in own_jobs.values_list("arguments", flat=True)]
    importing = Attachment.objects.filter(content=OuterRef("pk"), document__batch__published=False)
    return Content.objects.filter(~Exists(importing), state=Content.State.WAITING).exclude(pk__in=taken)


def has_backlog() -> bool:
    return _backlog().exists()


def read_backlog(progress: Progress) -> int:
    """One file at a time and the newest first, so that an archive takes a single worker."""
    total, done = _backlog().count(), 0
    while content := _backlog().order_by("-received_at").first():
        read_content(progress, content.pk)
        done += 1
        progress(done / max(total, done), _("Reading files"))
    return done


def _unclaimed() -> QuerySet[Content]:
    return Content.objects.filter(attachments=None, uploads=None, received_at__lt=timezone.now() - UNCLAIMED_FOR)


def clear_unclaimed(progress: Progress) -> None:
    """Forget files of abandoned forms, deleted drafts and discarded imports, and what a killed process left."""
    with change():
        Upload.objects.filter(added_at__lt=timezone.now() - UNCLAIMED_FOR).delete()
    for pk, sha256 in list(_unclaimed().values_list("id", "sha256")):
        # The row goes first, so that a crash between the two leaves a spare file rather than a missing one.
        with change():
            _unclaimed().filter(pk=pk).delete()
        with change():
            if not Content.objects.filter(sha256=sha256).exists():
                path_of(sha256).unlink(missing_ok=True)
    for leftover in incoming_folder().glob("*"):
        if time.time() - leftover.stat().st_mtime > UNCLAIMED_FOR.total_seconds():
            leftover.unlink()
