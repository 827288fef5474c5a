"""The office's state for Prometheus. It is read from the database, so every web process gives the same figures."""

from collections.abc import Iterator

from django.db.models import Count
from django.utils import timezone
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from dms.documents.models import Document
from dms.documents.models.deadlines import overdue_now
from dms.documents.visibility import visible_to
from dms.jobs.models import Job
from dms.operations.selectors import office_status
from dms.people.models import operator


def _gauge(name: str, meaning: str, values: float | dict[str, float], label: str = "") -> GaugeMetricFamily:
    if not isinstance(values, dict):
        return GaugeMetricFamily(f"dyak_{name}", meaning, values)
    family = GaugeMetricFamily(f"dyak_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


class OfficeCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        status, now = office_status(operator()), timezone.now()
        queues = {queue["name"]: queue for queue in status["queues"]}
        waited = {name: (now - (queue["waiting_since"] or now)).total_seconds() for name, queue in queues.items()}
        failed = Job.objects.filter(state=Job.State.FAILED).values_list("kind").annotate(Count("id"))
        backup, verification = status["last_backup"], status["last_verification"]
        documents = visible_to(operator()).filter(state=Document.State.OPEN)

        yield _gauge("worker_up", "1 while the scheduler, the broker and a worker are at work", status["worker_alive"])
        yield _gauge("disk_free_bytes", "Free space in DYAK_HOME", status["free_bytes"])
        for state in ("waiting", "running"):
            yield _gauge(f"jobs_{state}", f"Jobs {state}", {name: one[state] for name, one in queues.items()}, "queue")
        yield _gauge("jobs_longest_wait_seconds", "How long the oldest waiting job has waited", waited, "queue")
        yield _gauge("jobs_failed", "Jobs that failed in the last two weeks", dict(failed), "kind")
        yield _gauge("last_backup_timestamp_seconds", "0 if none was made", backup.at.timestamp() if backup else 0)
        yield _gauge("verification_faults", "At the last check", verification.details["faults"] if verification else 0)
        yield _gauge("documents_open", "Documents in progress", documents.count())
        yield _gauge("documents_overdue", "Documents past their deadline", documents.filter(overdue_now()).count())


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(OfficeCollector())
    return generate_latest(registry)
