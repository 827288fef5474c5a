from dms.jobs.models import Job
from dms.jobs.queue import sweep
from dms.jobs.runner import run_queued
from tests.conftest import client_of, same_queries_for_more


def test_the_status_shows_queues_failures_and_the_last_verification(office):
    admin = client_of(office.admin)
    assert "is not answering" in admin.get("/status/").text
    admin.post("/status/")
    Job.objects.create(kind="recommender.train", state="failed", error="No space left on device")
    status = admin.get("/api/v1/status/").json()
    assert [(queue["name"], queue["waiting"]) for queue in status["queues"]] == [
        ("office", 0),
        ("files", 0),
        ("models", 1),
    ]
    assert (status["last_backup"], status["last_verification"]) == (None, None)

    run_queued()
    sweep()
    page = admin.get("/status/").text
    assert ("No faults" in page, "No space left" in page, "is not answering" in page) == (True, True, False)


def test_the_status_costs_the_same_queries_with_more_failures(office):
    same_queries_for_more(client_of(office.admin), "/status/", lambda: Job.objects.create(kind="x", state="failed"))
