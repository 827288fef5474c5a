import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from dms.documents.models import Rubric
from dms.jobs.models import Job
from rubrics.models import Evidence, Group, Suggestion
from rubrics.review.explanations import explanation
from tests.conftest import client_of, same_queries_for_more
from tests.rubrics.letters import CHANGES, every_change, reviewed, steady

API = "/api/v1/rubrics"


def test_every_kind_is_explained_to_the_admin_and_to_nobody_else(office):
    admin, clerk = client_of(office.admin), client_of(office.clerk)
    for suggestion in reviewed(every_change()).values():
        page, call = suggestion.get_absolute_url(), f"{API}/changes/{suggestion.pk}/"
        for url in (page, call, *(f"{base}{part}/" for base in (page, call) for part in ("documents", "preview"))):
            assert (admin.get(url).status_code, clerk.get(url).status_code) == (200, 403)
        for action in ("dismiss", "reopen", "undo", "postpone"):
            assert (clerk.post(f"{page}{action}/").status_code, clerk.post(f"{call}{action}/").status_code) == (
                403,
                403,
            )
        shown = admin.get(call).json()
        assert all(group["name"] and group["keywords"] for group in shown["groups"])
        assert all(map(sum, shown["trend"]["series"].values()))
        assert len(shown["picture"]) >= 2 and all(series["points"] for series in shown["picture"])
        with translation.override("ru"):
            assert "документ" in explanation(suggestion).lower()
    for url in (
        "/rubrics/review/",
        "/rubrics/review/rules/",
        f"{API}/changes/",
        f"{API}/review/",
        f"{API}/review/rules/",
    ):
        assert (admin.get(url).status_code, clerk.get(url).status_code) == (200, 403)


def test_a_split_is_edited_applied_and_undone_over_rest(office):
    reviewed(steady() + CHANGES["split"]())
    admin = client_of(office.admin)
    [split] = admin.get(f"{API}/changes/").json()["results"]
    url = f"{API}/changes/{split['id']}/"

    def post(action, **body):
        return admin.post(f"{url}{action}/", body, format="json")

    admin.put(url, {"groups": [{"name": "Свет"}, {"name": "Площадки"}]}, format="json")
    assert "already exists" in post("apply").content.decode()
    admin.put(url, {"groups": [{"name": "Собаки", "responsible": "Комитет ЖКХ"}, {}]}, format="json")
    first = admin.get(f"{url}documents/").json()["results"][0]
    assert "documents" in post("documents", documents=[10**15], group=None).json()
    assert "group" in post("documents", documents=[first["id"]], group=10**30).json()
    version = post("documents", documents=[first["id"]], group=split["groups"][1]["id"]).json()["version"]
    preview = admin.get(f"{url}preview/").json()
    assert [(one["name"], one["documents"]) for one in preview["targets"]] == [("Собаки", 29), ("Площадки", 26)]

    assert "until" in post("postpone", until="0001-01-01").json()
    assert [post(action).json()["state"] for action in ("postpone", "dismiss", "reopen")] == [
        "postponed",
        "dismissed",
        "open",
    ]
    assert post("apply", version=split["version"]).status_code == 409
    assert post("apply", version=version).json()["state"] == "applied"
    assert post("apply").status_code == 409
    assert post("undo").json()["state"] == "open"
    assert not Rubric.objects.filter(name="Собаки").exists()


def test_rules_are_checked_and_a_change_queues_a_review(office):
    admin = client_of(office.admin)
    assert "beta" in admin.patch(f"{API}/review/rules/", {"alpha": 0.8}, format="json").json()
    assert admin.patch(f"{API}/review/rules/", {"alpha": "nan"}, format="json").status_code == 400
    rules = admin.patch(f"{API}/review/rules/", {"quiet_days": 800}, format="json").json()
    assert Job.objects.filter(kind="rubrics.review", state="queued").exists()
    assert reviewed(steady() + CHANGES["retire"]()) == {}
    assert admin.post("/rubrics/review/rules/", rules | {"quiet_days": 400}, format="multipart").status_code == 302
    assert list(reviewed()) == ["retire"]


@pytest.mark.parametrize("url", ["/rubrics/review/", f"{API}/changes/"])
def test_the_list_takes_a_fixed_number_of_queries(office, url):
    def add():
        figures = dict.fromkeys(["strength", "certainty", "saving", "misfiled", "hard"], 1)
        suggestion = Suggestion.objects.create(change="split", **figures)
        suggestion.rubrics.add(Rubric.objects.create(name=f"Рубрика {suggestion.pk}"))
        Group.objects.create(suggestion=suggestion, keywords=["слово"], responsible=office.unit)

    same_queries_for_more(client_of(office.admin), url, add)


def test_evidence_takes_a_fixed_number_of_queries(office):
    new, admin = reviewed(steady() + CHANGES["new"]())["new"], client_of(office.admin)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for url in (
                new.get_absolute_url(),
                f"{new.get_absolute_url()}documents/",
                f"{API}/changes/{new.pk}/documents/",
            ):
                assert admin.get(url).status_code == 200
        return len(made)

    many = queries()
    Evidence.objects.exclude(pk=new.evidence.first().pk).delete()
    assert many <= queries()


def test_a_review_of_no_documents_does_not_vouch_for_the_rubrics(office):
    reviewed()
    assert "no documents to review" in client_of(office.admin).get("/rubrics/review/").text
