"""The one job behind destruction and erasure. Each step is safe to repeat, so after a kill it goes on where it was."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from dms.archive.actions.destruction import BATCH, destroy_batch, remaining_documents
from dms.archive.erasure.copies import sweep
from dms.archive.erasure.database import compact, database_bytes
from dms.archive.models import Act, Cleanup
from dms.db.transaction import change
from dms.jobs.kinds import Progress
from dms.jobs.models import Job
from dms.jobs.queue import is_night

# Rewriting a larger database would hold up the office, so it waits for the night, but not for a second one.
COMPACTED_AT_ONCE = 100 * 2**20
LONGEST_WAIT = timedelta(days=1)


def erase(progress: Progress) -> None:
    for act in Act.objects.filter(state=Act.State.APPROVED).order_by("id"):
        total, done = remaining_documents(act).count(), 0
        while destroy_batch(act):
            done += BATCH
            progress(0.8 * done / max(total, done), _("Destroying documents"))
    if unswept := list(Cleanup.objects.filter(swept=False)):
        progress(0.8, _("Removing copies"))
        # Asked before the sweep: a job that ends during it may already have written something again.
        settled = [cleanup.pk for cleanup in unswept if not _is_waiting(cleanup)]
        sweep(unswept)
        with change():
            Cleanup.objects.filter(pk__in=settled).update(swept=True, files=[])
    if _may_compact():
        progress(0.9, _("Rewriting the database"))
        swept = list(Cleanup.objects.filter(swept=True).values_list("id", flat=True))
        if compact():
            with change():
                Cleanup.objects.filter(pk__in=swept).delete()


def _is_waiting(cleanup: Cleanup) -> bool:
    return Job.objects.filter(pk__in=cleanup.awaited_jobs, state=Job.State.RUNNING).exists()


def _may_compact() -> bool:
    oldest = Cleanup.objects.filter(swept=True).order_by("id").first()
    if oldest is None:
        return False
    return is_night() or timezone.now() - oldest.created_at > LONGEST_WAIT or database_bytes() <= COMPACTED_AT_ONCE


def has_work() -> bool:
    can_be_swept = not all(map(_is_waiting, Cleanup.objects.filter(swept=False)))
    return can_be_swept or Act.objects.filter(state=Act.State.APPROVED).exists() or _may_compact()
