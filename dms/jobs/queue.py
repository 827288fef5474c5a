"""Putting jobs in the queue, and putting back those that were lost."""

import logging
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.jobs.kinds import KINDS, JobKind
from dms.jobs.models import Job, Pulse

logger = logging.getLogger(__name__)

LOST_AFTER = timedelta(seconds=30)
KEPT_FOR = timedelta(days=14)
MOST_ATTEMPTS = 3
RESENT_AT_ONCE = 50
SILENT_AFTER = timedelta(minutes=2)
NIGHT_HOURS = range(1, 6)


@change()
def enqueue(kind: str, /, **arguments: Any) -> Job:
    """Queue a job when the surrounding transaction commits, unless the same one is already waiting."""
    waiting = Job.objects.filter(kind=kind, state=Job.State.QUEUED, arguments=arguments).first()
    if waiting:
        return waiting
    job = Job.objects.create(kind=kind, arguments=arguments)
    transaction.on_commit(partial(_send, job))
    return job


def _send(job: Job) -> None:
    # Most commands send nothing, and Celery is slow to load.
    from kombu.exceptions import OperationalError

    from dms.jobs.celery import app

    try:
        app.send_task("run_job", (job.pk,), queue=KINDS[job.kind].queue, retry=False, ignore_result=True)
    except (OperationalError, OSError):
        logger.warning("The broker is down; %s will be sent again", job)


def send_next(queue: str) -> None:
    """Offer the queue's oldest waiting job again: its first message may have found every place taken."""
    kinds = [kind.name for kind in KINDS.values() if kind.queue == queue]
    if job := Job.objects.filter(state=Job.State.QUEUED, kind__in=kinds).order_by("id").first():
        _send(job)


def sweep() -> None:
    """The scheduler's round: recover lost jobs and start periodic ones."""
    now = timezone.now()
    Pulse.objects.update_or_create(pk=1, defaults={"at": now})
    silent = Job.objects.filter(seen_at__lt=now - LOST_AFTER)
    abandoned = silent.filter(state=Job.State.RUNNING)
    abandoned.filter(attempts__gte=MOST_ATTEMPTS).update(
        state=Job.State.FAILED, finished_at=now, error=_("The worker stopped while running this job.")
    )
    abandoned.update(state=Job.State.QUEUED)
    for job in silent.filter(state=Job.State.QUEUED, kind__in=KINDS).order_by("id")[:RESENT_AT_ONCE]:
        Job.objects.filter(pk=job.pk).update(seen_at=now)
        _send(job)
    Job.objects.filter(state__in=[Job.State.DONE, Job.State.FAILED], seen_at__lt=now - KEPT_FOR).delete()
    for kind in KINDS.values():
        try:
            if _is_due(kind):
                enqueue(kind.name)
        except Exception:
            logger.exception("Could not tell whether %s is due", kind.name)


def latest_job(kind: str) -> Job | None:
    """The one that is running, or else the newest."""
    jobs = Job.objects.filter(kind=kind).order_by("-created_at")
    return jobs.filter(state=Job.State.RUNNING).first() or jobs.first()


def has_pulse() -> bool:
    return Pulse.objects.filter(at__gt=timezone.now() - SILENT_AFTER).exists()


def is_night() -> bool:
    return timezone.localtime().hour in NIGHT_HOURS


def _is_due(kind: JobKind) -> bool:
    if kind.every is None:
        return False
    latest = latest_job(kind.name)
    if latest and (latest.pending or timezone.now() - latest.created_at < kind.every):
        return False
    return kind.when is None or bool(import_string(kind.when)())
