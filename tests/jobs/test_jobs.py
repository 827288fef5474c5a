from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import OperationalError, transaction
from django.utils import timezone

from dms.jobs import kinds
from dms.jobs.models import Job
from dms.jobs.queue import MOST_ATTEMPTS, enqueue, sweep
from dms.jobs.runner import run, run_now, run_queued
from dms.operations.apps import VERIFY

LONG_AGO = timezone.now() - timedelta(hours=1)
VERIFICATION = kinds.KINDS[VERIFY]


def divide(progress, by=1):
    return 12 // by


@pytest.fixture(autouse=True)
def _only_test_kinds(db, monkeypatch):
    for name in list(kinds.KINDS):
        monkeypatch.delitem(kinds.KINDS, name)
    monkeypatch.setitem(kinds.KINDS, "divide", kinds.JobKind("divide", f"{__name__}.divide"))


def test_the_same_job_waits_once_and_runs_once():
    job = enqueue("divide", by=4)
    assert enqueue("divide", by=4) == job != enqueue("divide", by=3)
    run(job.pk)
    run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.result, job.attempts) == ("done", 3, 1)


def test_a_job_is_rolled_back_with_its_change():
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        enqueue("divide", by=1)
        divide(None, 0)
    assert not Job.objects.exists()


def test_a_failure_is_on_record():
    with pytest.raises(ValidationError, match="ZeroDivisionError"):
        run_now("divide", by=0)
    assert Job.objects.get().state == "failed"


def test_a_job_whose_worker_died_runs_again_but_not_for_ever():
    lost, hopeless, alive = (enqueue("divide", by=by) for by in (1, 2, 3))
    Job.objects.update(state="running", attempts=1)
    Job.objects.exclude(pk=alive.pk).update(seen_at=LONG_AGO)
    Job.objects.filter(pk=hopeless.pk).update(attempts=MOST_ATTEMPTS)
    sweep()
    run_queued()
    assert dict(Job.objects.values_list("id", "state")) == {lost.pk: "done", hopeless.pk: "failed", alive.pk: "running"}


def test_a_periodic_job_starts_when_its_time_has_come():
    kinds.KINDS["divide"] = kinds.JobKind("divide", f"{__name__}.divide", every=timedelta(minutes=5))
    for _ in range(2):
        sweep()
        run_queued()
    assert Job.objects.count() == 1
    Job.objects.update(created_at=LONG_AGO)
    sweep()
    assert Job.objects.count() == 2


def outlived(progress):
    """Falls silent for long enough that another worker takes the job, and then fails."""
    Job.objects.update(attempts=2)
    raise ZeroDivisionError


def loses_the_database(progress):
    raise OperationalError


@pytest.mark.parametrize("function", ["outlived", "loses_the_database"])
def test_a_stale_or_interrupted_run_does_not_decide_the_outcome(function):
    kinds.KINDS["divide"] = kinds.JobKind("divide", f"{__name__}.{function}")
    run(enqueue("divide").pk)
    assert Job.objects.get().state == "running"


def test_the_office_is_verified_once_a_week_at_night(time_machine):
    kinds.KINDS[VERIFY] = VERIFICATION
    noon = timezone.localtime().replace(hour=12)
    runs = []
    for hours in (0, 14, 38, 14 + 7 * 24 + 1):
        time_machine.move_to(noon + timedelta(hours=hours))
        sweep()
        run_queued()
        runs.append(Job.objects.filter(kind=VERIFY, state="done").count())
    assert runs == [0, 1, 1, 2]


def test_a_command_learns_why_its_job_lost_the_database():
    kinds.KINDS["divide"] = kinds.JobKind("divide", f"{__name__}.loses_the_database")
    with pytest.raises(OperationalError):
        run_now("divide")
