"""Background work: reading files, preparing their pages, and clearing away what is no longer needed."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.files.actions.transcripts import save_text
from dms.files.letters import keep_letter
from dms.files.models import Attachment, Content, Upload
from dms.files.pages import pictures, words
from dms.files.selectors import unneeded_contents
from dms.files.storage import delete_if_unlisted, erase_pages, incoming_folder, pages_root, path_of
from dms.jobs.kinds import Progress
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.text.files.isolation import extract_in_subprocess
from dms.text.files.results import LongFile

UNCLAIMED_FOR = timedelta(days=7)


def read_content(progress: Progress, content: int) -> None:
    """Read a file if that takes seconds; otherwise leave it to `read_long_files`."""
    if waiting := Content.objects.filter(pk=content, state=Content.State.WAITING).first():
        if waiting.uploads.exists():
            keep_letter(waiting)
        try:
            _read(waiting, only_short=True)
        except LongFile:
            with change():
                Content.objects.filter(pk=content).update(is_long=True)
                enqueue("files.long")


def _read(content: Content, *, only_short: bool = False) -> None:
    extracted = extract_in_subprocess(path_of(content.sha256), content.name, only_short=only_short)
    # Before the text, so that whoever finds the file read finds these too.
    if pictures.has_own_pages(content):
        words.save_words(content, extracted.pages)
    save_text(content, extracted)


def prepare_pages(progress: Progress, content: int) -> None:
    """For a file that someone has opened: an office file's PDF, or places of words that the cache does not have."""
    stored = Content.objects.filter(pk=content).first()
    if stored is None:
        return
    pictures.convert(stored)
    if (source := pictures.source_of(stored)) and not words.has_words(stored):
        try:
            words.save_words(stored, extract_in_subprocess(source, "file.pdf", only_short=True).pages)
        except LongFile:
            if not pictures.has_own_pages(stored):
                # An office file full of pasted scans is not worth recognising twice. Its text has the marks.
                words.save_words(stored, [])
                return
            with change():
                Content.objects.filter(pk=content).update(is_long=True, is_outdated=True)
                enqueue("files.long")


def _waiting() -> QuerySet[Content]:
    """Those of a running import wait until it is published."""
    importing = Attachment.objects.filter(content=OuterRef("pk"), document__batch__published=False)
    return Content.objects.filter(~Exists(importing), state=Content.State.WAITING)


def _backlog() -> QuerySet[Content]:
    """Files that may be short and have no job of their own, the newest first."""
    own_jobs = Job.objects.filter(kind="files.read", state__in=[Job.State.QUEUED, Job.State.RUNNING])
    taken = [arguments["content"] for arguments in own_jobs.values_list("arguments", flat=True)]
    return _waiting().filter(is_long=False).exclude(pk__in=taken).order_by("-received_at")


def _long_files() -> QuerySet[Content]:
    return _waiting().filter(is_long=True).order_by("size")


def _outdated() -> QuerySet[Content]:
    return Content.objects.filter(is_outdated=True).exclude(state=Content.State.WAITING).order_by("-received_at")


def has_backlog() -> bool:
    return _backlog().exists()


def has_long_files() -> bool:
    return _long_files().exists() or _outdated().exists()


def _read_each(progress: Progress, read: Callable[[Content], None], *queues: Callable[[], QuerySet[Content]]) -> int:
    """One file at a time, each from the first queue that has any."""
    total, done = sum(queue().count() for queue in queues), 0
    while content := next(filter(None, (queue().first() for queue in queues)), None):
        read(content)
        done += 1
        progress(done / max(total, done), _("Reading files"))
    return done


def read_backlog(progress: Progress) -> int:
    return _read_each(progress, lambda content: read_content(progress, content.pk), _backlog)


def read_long_files(progress: Progress) -> int:
    """When none is waiting, those that an earlier version may have misread."""
    return _read_each(progress, _read, _long_files, _outdated)


def read_imported_files(progress: Progress) -> int:
    """For the import command, which may have no worker beside it. It does not wait for anybody else's files."""
    imported = Attachment.objects.filter(content=OuterRef("pk"), added_by=None)
    return _read_each(progress, _read, lambda: _waiting().filter(Exists(imported)))


def _unclaimed() -> QuerySet[Content]:
    return unneeded_contents().filter(received_at__lt=timezone.now() - UNCLAIMED_FOR)


def clear_unclaimed(progress: Progress) -> None:
    """Forget files of abandoned forms, deleted drafts and discarded imports, and what a killed process left."""
    with change():
        Upload.objects.filter(added_at__lt=timezone.now() - UNCLAIMED_FOR).delete()
    for pk, sha256 in list(_unclaimed().values_list("id", "sha256")):
        # The row goes first, so that a crash between the two leaves a spare file rather than a missing one.
        with change():
            _unclaimed().filter(pk=pk).delete()
        delete_if_unlisted(sha256)
    for leftover in incoming_folder().glob("*"):
        if time.time() - leftover.stat().st_mtime > UNCLAIMED_FOR.total_seconds():
            leftover.unlink()


def clear_pages(progress: Progress) -> None:
    """Drop pictures that are no longer looked at, and whatever was made of a file just as it was deleted."""
    for group in pages_root().glob("*"):
        # Listed before the query, so that a file that comes meanwhile is not taken for a deleted one.
        folders = list(group.iterdir())
        known = set(Content.objects.filter(sha256__startswith=group.name).values_list("sha256", flat=True))
        for folder in folders:
            if folder.name in known:
                pictures.drop_unused(folder)
            else:
                erase_pages(folder.name)
