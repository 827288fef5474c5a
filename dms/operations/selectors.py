"""How the installation is doing."""

import shutil
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Min, Q
from django.utils import timezone

from dms.history.models import Event
from dms.inbox.sources.state import source_states
from dms.jobs.kinds import KINDS, QUEUES
from dms.jobs.models import Job
from dms.jobs.queue import has_pulse
from dms.operations.actions.backup import BACKED_UP
from dms.operations.actions.verify import VERIFIED
from dms.people.models import Role, User
from dms.people.permissions import require_role

FAILURES_SHOWN = 20
BACKUP_OLD_AFTER = timedelta(days=7)


def office_status(viewer: User) -> dict[str, Any]:
    require_role(viewer, Role.ADMIN)
    now = timezone.now()
    backup, verification = (Event.objects.filter(action=action.code).last() for action in (BACKED_UP, VERIFIED))
    return {
        "worker_alive": has_pulse(),
        "free_bytes": shutil.disk_usage(settings.HOME).free,
        "queues": [_queue_status(queue) for queue in QUEUES],
        "failed_jobs": Job.objects.filter(state=Job.State.FAILED).order_by("-id")[:FAILURES_SHOWN],
        "sources": source_states(),
        "last_backup": backup,
        "backup_is_old": backup is None or now - backup.at > BACKUP_OLD_AFTER,
        "last_verification": verification,
    }


def _queue_status(queue: str) -> dict[str, Any]:
    waiting, running = Q(state=Job.State.QUEUED), Q(state=Job.State.RUNNING)
    jobs = Job.objects.filter(waiting | running, kind__in=[kind.name for kind in KINDS.values() if kind.queue == queue])
    counts = {"waiting": Count("id", filter=waiting), "running": Count("id", filter=running)}
    return {"name": queue} | jobs.aggregate(**counts, waiting_since=Min("created_at", filter=waiting))
