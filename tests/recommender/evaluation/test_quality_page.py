from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from dms.jobs.models import Job
from dms.jobs.runner import run_queued
from recommender.evaluation import actions, jobs, panels, selectors
from recommender.evaluation.apps import EVALUATE
from recommender.evaluation.models import Evaluation
from recommender.methods import METHODS, method_title
from recommender.selectors import Rate
from tests.conftest import client_of

PAGES = ["/quality/", "/quality/methods/", "/quality/in-use/", "/api/v1/quality/"]


@pytest.fixture
def few_methods(monkeypatch):
    monkeypatch.setattr(jobs, "METHODS", {name: METHODS[name] for name in ("knn", "addressee", "median")})


def evaluate(office, all_methods=False):
    job = actions.request_evaluation(office.admin, all_methods)
    run_queued()
    job.refresh_from_db()
    assert (job.state, job.error) == (Job.State.DONE, "")


def test_only_an_admin_sees_or_starts_an_evaluation(office):
    clerk = client_of(office.clerk)
    assert {clerk.get(page).status_code for page in PAGES} == {403}
    starts = ["/quality/", "/quality/methods/", "/api/v1/quality/evaluations/"]
    assert {clerk.post(start, {}).status_code for start in starts} == {403}
    assert not Job.objects.exists()


def test_an_admin_evaluates_and_reads_the_result(office, journal, browse):
    journal(100)
    page = browse(office.admin)
    page.click("text=Administration")
    page.click("text=Quality of suggestions")
    page.click("text=Evaluate now")
    expect(page.get_by_role("status")).to_contain_text("waiting its turn")
    run_queued()
    expect(page.locator(".tile[aria-current=true]")).to_contain_text("100.0%")
    expect(page.locator("section", has_text="By executors' workload")).to_contain_text("10–99")
    expect(page.locator("section", has_text="by period")).to_contain_text("21.03.2024")
    page.click(".tile:has-text('Days')")
    expect(page.locator("section", has_text="Forecast against fact").locator("circle")).to_have_count(20)


def test_comparison_through_rest(office, journal, few_methods):
    journal()
    admin = client_of(office.admin)
    assert admin.post("/api/v1/quality/evaluations/", {"all_methods": "perhaps"}).status_code == 400
    first, second = (admin.post("/api/v1/quality/evaluations/", {"all_methods": True}) for _ in range(2))
    assert (first.status_code, first.json()["state"], first.json()["id"]) == (202, "queued", second.json()["id"])
    run_queued()
    quality = admin.get("/api/v1/quality/").json()
    assert (quality["evaluation"], quality["comparison_job"]["state"]) == (None, "done")
    assert [(row["task"], row["method"]) for row in quality["comparison"]["rows"]] == [
        ("kind", "knn"),
        ("executor1", "knn"),
        ("days", "median"),
    ]
    page = admin.get("/quality/methods/", headers={"Accept-Language": "en"}).text
    assert ">Tkachenko: nearest neighbours</td>" in page
    assert "no document has an addressee" in page


def test_queries_do_not_grow_with_the_history(office, journal, few_methods):
    admin, counts = client_of(office.admin), []
    for size in (5, 40):
        journal(size)
        evaluate(office)
        evaluate(office, all_methods=True)
        with CaptureQueriesContext(connection) as queries:
            assert {admin.get(page, {"task": "unknown"}).status_code for page in PAGES} == {200}
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert list(Evaluation.objects.values_list("documents", flat=True)) == [40, 40]


def test_an_empty_office_and_a_failed_run_are_explained(office):
    evaluate(office)
    Job.objects.create(kind=EVALUATE, state=Job.State.FAILED, error="The disk is full.")
    page = client_of(office.admin).get("/quality/", headers={"Accept-Language": "en"}).text
    assert "too little history" in page
    assert "The disk is full." in page


def test_the_schedule_repeats_an_evaluation_only_when_there_are_new_documents(office, journal):
    journal(2)
    assert not selectors.is_outdated()
    evaluate(office)
    assert not selectors.is_outdated()
    journal(3)
    assert selectors.is_outdated()


def test_acceptance_is_charted_by_month():
    rates = [Rate("kind", date(2024, 1, 1), 4, 3), Rate("executor", date(2024, 2, 1), 5, 1)]
    assert [dot["title"] for dot in panels.acceptance_chart(rates).dots] == [
        "01.2024, Kind: 75%",
        "02.2024, Executor: 20%",
    ]
    assert panels.acceptance_chart([]) is None
    assert [(row["shown"], row["accepted"]) for row in panels.acceptance_totals(rates).rows] == [(4, 3), (5, 1)]


def test_an_interrupted_comparison_keeps_the_rows_that_were_ready(office, journal, few_methods):
    def stop_at_the_last(share, method):
        if method == method_title("median"):
            raise TimeoutError

    journal()
    with pytest.raises(TimeoutError):
        jobs.compare_all(stop_at_the_last)
    page = client_of(office.admin).get("/quality/methods/", headers={"Accept-Language": "en"}).text
    assert "Tkachenko: nearest neighbours" in page
    assert "Not every method has been scored yet." in page


def test_every_method_has_a_title_of_its_own():
    assert len({str(method.title) for method in METHODS.values()} - {""}) == len(METHODS)
