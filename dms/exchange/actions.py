"""Imports that come by the page or over REST: the file is kept, and a job checks or imports it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from dms.db.transaction import Conflict, change
from dms.exchange.importer.batches import clear_leftovers
from dms.exchange.importer.sources import import_path
from dms.exchange.importer.undo import undo_import
from dms.exchange.models import Upload
from dms.exchange.options import ImportOptions
from dms.exchange.selectors import has_unfinished_import, uploads_of
from dms.files.storage import file_name, require_size
from dms.jobs.kinds import Progress
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import Role, User
from dms.people.permissions import require_role

KEPT_FOR = timedelta(days=7)


@contextmanager
def stored_upload(actor: User, file: "File[Any]") -> Iterator[Upload]:
    """The file on disk, written before any lock is taken. It is removed again unless the block saves the upload."""
    require_role(actor, Role.ADMIN)
    require_size(file.size)
    upload = Upload(owner=actor, name=file_name(file.name or ""))
    upload.file.save(uuid.uuid4().hex, file, save=False)
    try:
        yield upload
    finally:
        if not Upload.objects.filter(pk=upload.pk or 0, file=upload.file.name).exists():
            upload.file.delete(save=False)


@change()
def queue_upload(upload: Upload, options: ImportOptions, *, dry_run: bool) -> Upload:
    upload.options, upload.dry_run, upload.report = asdict(options), dry_run, None
    upload.language = translation.get_language()
    upload.save()
    upload.job = enqueue("exchange.import", upload=upload.pk)
    upload.save(update_fields=["job"])
    return upload


def receive_upload(actor: User, file: "File[Any]", options: ImportOptions, *, dry_run: bool = True) -> Upload:
    with stored_upload(actor, file) as upload:
        return queue_upload(upload, options, dry_run=dry_run)


@change()
def start_upload(actor: User, upload: Upload, options: ImportOptions, *, dry_run: bool) -> Upload:
    """Check the file again, or import it."""
    upload = uploads_of(actor).get(pk=upload.pk)
    if upload.busy or upload.finished:
        raise Conflict(_("This file is being read, or has already been imported."))
    if not upload.file:
        raise ValidationError(_("The file is no longer kept. Upload it again."))
    return queue_upload(upload, options, dry_run=dry_run)


@change()
def undo_upload(actor: User, upload: Upload) -> int:
    """Returns the number of cards that go. They are hidden at once, and a job removes them."""
    upload = uploads_of(actor).get(pk=upload.pk)
    count = undo_import(actor, (upload.report or {}).get("batch"))
    enqueue("exchange.tidy")
    return count


def run_upload(progress: Progress, upload: int) -> None:
    waiting = Upload.objects.filter(pk=upload, report__isnull=True).select_related("owner").first()
    if waiting is None:
        return
    with translation.override(waiting.language):
        path, options = Path(waiting.file.path), ImportOptions(**waiting.options)
        report = import_path(
            waiting.owner, path, options, name=waiting.name, dry_run=waiting.dry_run, progress=progress
        )
    waiting.report = asdict(report)
    waiting.save(update_fields=["report"])
    if waiting.state == Upload.State.DONE:
        waiting.file.delete()


def _expired() -> QuerySet[Upload]:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).exclude(file="")
    return old.exclude(job__state__in=[Job.State.QUEUED, Job.State.RUNNING])


def needs_cleanup() -> bool:
    return has_unfinished_import() or _expired().exists()


def clean_up(progress: Progress) -> None:
    clear_leftovers(progress)
    for upload in _expired():
        upload.file.delete()
