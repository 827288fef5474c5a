"""Imports that come by the page or over REST: the file is kept, and a job checks or imports it."""

import uuid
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
from dms.exchange.importer.batches import clear_leftovers, has_leftovers
from dms.exchange.importer.sources import import_path
from dms.exchange.models import Upload
from dms.exchange.options import ImportOptions
from dms.files.storage import file_name, require_size
from dms.jobs.kinds import Progress
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import Role, User
from dms.people.permissions import require_role

KEPT_FOR = timedelta(days=7)


def uploads_of(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(owner=require_role(user, Role.ADMIN)).select_related("job")


def receive_upload(actor: User, file: "File[Any]", options: ImportOptions, *, dry_run: bool = True) -> Upload:
    require_role(actor, Role.ADMIN)
    require_size(file.size)
    upload = Upload(owner=actor, name=file_name(file.name or ""))
    upload.file.save(uuid.uuid4().hex, file, save=False)
    with change():
        upload.save()
        return _queue(upload, options, dry_run)


@change()
def start_upload(actor: User, upload: Upload, options: ImportOptions, *, dry_run: bool) -> Upload:
    """Check the file again, or import it."""
    upload = uploads_of(actor).get(pk=upload.pk)
    if upload.busy or upload.state == Upload.State.DONE:
        raise Conflict(_("This file is being read, or has already been imported."))
    if not upload.file:
        raise ValidationError(_("The file is no longer kept. Upload it again."))
    return _queue(upload, options, dry_run)


def _queue(upload: Upload, options: ImportOptions, dry_run: bool) -> Upload:
    upload.options, upload.dry_run, upload.report = asdict(options), dry_run, None
    upload.language = translation.get_language()
    upload.job = enqueue("exchange.import", upload=upload.pk)
    upload.save()
    return upload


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
    return has_leftovers() or _expired().exists()


def clean_up(progress: Progress) -> None:
    clear_leftovers(progress)
    for upload in _expired():
        upload.file.delete()
