"""Running a job: claiming it, showing signs of life, and writing down how it ended."""

import logging
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.jobs.children import start_child
from dms.jobs.kinds import KINDS, QUEUES, Progress, unwatched
from dms.jobs.models import Job
from dms.jobs.queue import send_next

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 5
PROGRESS_SECONDS = 0.5
# Each queue has places of its own in a worker, so that training and file reading cannot starve each other.
# In `files`, an import, a long scan and a backlog may each hold a place for long; one more is for fresh uploads.
# The inbox takes two more there, and two in `office` for its mailbox and its folder, which may hang.
PLACES = dict.fromkeys(QUEUES, 2) | {"office": 4, "files": 6}

_places = {queue: threading.Semaphore(count) for queue, count in PLACES.items()}


def run(job_id: int) -> None:
    """Run a queued job in a worker. Repeated or stale messages find nothing to claim."""
    name = Job.objects.filter(pk=job_id).values_list("kind", flat=True).first()
    kind = KINDS.get(name or "")
    if kind is None or not _places[kind.queue].acquire(blocking=False):
        return
    try:
        job = _claim(job_id)
        if job is None:
            return
        with _heartbeat(job):
            if kind.time_limit is None:
                perform(job)
            else:
                _perform_in_child(job, kind.time_limit)
    finally:
        _places[kind.queue].release()
    send_next(kind.queue)


def run_now(kind: str, /, progress: Progress = unwatched, **arguments: Any) -> Any:
    """Run a job in this process, on record like any other, and return its result."""
    # It starts with no attempts left: when the person who asked for it stops it, no worker should take it up.
    job = Job.objects.create(kind=kind, arguments=arguments, state=Job.State.RUNNING, attempts=100)
    with _heartbeat(job):
        outage = perform(job, progress)
    if outage:
        raise outage
    if job.state != Job.State.DONE:
        raise ValidationError(job.error)
    return job.result


def run_queued() -> None:
    """Run every waiting job in this process, including those that they queue."""
    while queued := Job.objects.filter(state=Job.State.QUEUED).order_by("id").values_list("id", flat=True):
        jobs = [job for job in map(_claim, queued) if job]
        if not jobs:
            return
        for job in jobs:
            perform(job)


@change()
def _claim(job_id: int) -> Job | None:
    job = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).first()
    if job is None or Job.objects.filter(kind=job.kind, arguments=job.arguments, state=Job.State.RUNNING).exists():
        return None
    job.state, job.seen_at, job.attempts = Job.State.RUNNING, timezone.now(), job.attempts + 1
    job.save()
    return job


def _this_run(job: Job) -> QuerySet[Job]:
    """Matches nothing once the job was taken for lost and given to another worker."""
    return Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)


def perform(job: Job, watcher: Progress = unwatched) -> Exception | None:
    """Returns the database's failure, if one kept the outcome from being written."""
    last_written = 0.0

    def progress(share: float, step: str) -> None:
        nonlocal last_written
        watcher(share, step)
        if time.monotonic() - last_written > PROGRESS_SECONDS:
            _this_run(job).update(progress=share, step=str(step)[:300])
            last_written = time.monotonic()

    try:
        job.result = import_string(KINDS[job.kind].function)(progress, **job.arguments)
    except ValidationError as refusal:
        _finish(job, "\n".join(refusal.messages))
    except (InterfaceError, OperationalError) as outage:
        # The job stays as it is: without a heartbeat it is soon run again.
        logger.exception("%s lost the database", job)
        return outage
    except Exception as failure:
        logger.exception("%s failed", job)
        # Admins read this, and an exception's message may quote a restricted document.
        _finish(job, (isinstance(failure, OSError) and failure.strerror) or type(failure).__name__)
    else:
        _finish(job)
    return None


def _finish(job: Job, error: str = "") -> None:
    job.state, job.error = Job.State.FAILED if error else Job.State.DONE, error
    _this_run(job).update(state=job.state, error=error, result=job.result, progress=1, finished_at=timezone.now())


def _perform_in_child(job: Job, limit: timedelta) -> None:
    with start_child("perform", str(job.pk)) as child:
        try:
            child.wait(limit.total_seconds())
        except subprocess.TimeoutExpired:
            child.kill()
            _finish(job, _("Stopped after %(seconds)d seconds.") % {"seconds": limit.total_seconds()})
    if child.returncode:
        _finish(job, _("The job's process ended unexpectedly with code %(code)d.") % {"code": child.returncode})


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            try:
                _this_run(job).update(seen_at=timezone.now())
            except DatabaseError:
                logger.warning("Missed a heartbeat of %s", job)
            finally:
                connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
