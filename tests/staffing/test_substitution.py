import pytest

from dms.people.models import Substitution
from dms.resolutions.actions.reports import submit_report
from tests.conftest import client_of
from tests.control.scenes import give, on, queries_of

JULY = {"starts_on": "2027-07-05", "ends_on": "2027-07-18"}


def name(actor, absent, substitute, **changes):
    body = JULY | {"absent": absent.party_id, "substitute": substitute.party_id} | changes
    return client_of(actor).post("/api/v1/substitutions/", body)


def opens(user, task):
    return client_of(user).get(f"/api/v1/documents/{task.document_id}/").status_code == 200


@pytest.mark.parametrize("through", ["pages", "REST"])
def test_scenario_8_leave(office, through):
    substitute = office.outsider
    with on("01.07"):
        task, secret = give(office, office.executor.party), give(office, office.executor.party, access="restricted")
        client, body = client_of(office.executor), JULY | {"substitute": substitute.party_id}
        if through == "pages":
            assert client.post("/substitutions/", body, format="multipart").status_code == 302
        else:
            assert client.post("/api/v1/substitutions/", body).status_code == 201
    with on("04.07", 23, 50):
        assert not opens(substitute, task)
    with on("05.07", 0, 10):
        assert opens(substitute, task)
        assert not opens(substitute, secret)
        assert "You are a substitute until 18.07.2027: Executor" in client_of(substitute).get("/").text
    with on("18.07", 23, 50):
        report = submit_report(substitute, task, "Сделано")
        assert (report.author, report.on_behalf_of) == (substitute.party, office.executor.party)
        assert "Outsider for Executor" in client_of(office.manager).get(task.get_absolute_url()).text
    with on("19.07", 0, 10):
        assert not opens(substitute, task)


@pytest.mark.parametrize(
    ("actor", "status"), [("executor", 201), ("manager", 201), ("admin", 201), ("clerk", 403), ("colleague", 403)]
)
def test_who_may_name_a_substitute(office, actor, status):
    with on("01.07"):
        assert name(getattr(office, actor), office.executor, office.colleague).status_code == status


def test_ending_early_closes_access_at_once(office):
    with on("01.07"):
        task = give(office, office.executor.party)
        pk = name(office.executor, office.executor, office.outsider).json()["id"]
    with on("10.07"):
        url = f"/api/v1/substitutions/{pk}/end/"
        assert client_of(office.colleague).post(url).status_code == 404
        assert client_of(office.outsider).post(url).status_code == 403
        assert client_of(office.manager).post(f"/substitutions/{pk}/end/").status_code == 302
        assert not opens(office.outsider, task)
        assert client_of(office.manager).post(url).status_code == 409
        assert len(client_of(office.clerk).get("/api/v1/substitutions/?on=2027-07-09").json()["results"]) == 1
        assert client_of(office.clerk).get("/api/v1/substitutions/?on=2027-07-10").json()["results"] == []


def test_refusals_name_their_field(office):
    with on("10.07"):
        name(office.admin, office.executor, office.colleague)
        for field, value in [
            ("substitute", office.colleague.party_id),
            ("substitute", office.executor.party_id),
            ("substitute", office.unit.pk),
            ("ends_on", "2027-07-01"),
            ("ends_on", "2027-07-09"),
            ("ends_on", "9999-12-31"),
        ]:
            body = JULY | {"substitute": office.outsider.party_id, field: value}
            assert list(client_of(office.executor).post("/api/v1/substitutions/", body).json()) == [field]
        body = JULY | {"absent": office.outsider.party_id, "substitute": office.manager.party_id}
        page = client_of(office.manager).post("/substitutions/", body, format="multipart")
        assert list(page.context["form"].errors) == ["absent"]
    assert Substitution.objects.count() == 1


def test_queries_do_not_grow_with_substitutions(office):
    def measure(substitute):
        name(office.manager, office.executor, substitute)
        return [queries_of(client_of(office.manager), url) for url in ("/substitutions/", "/api/v1/substitutions/")]

    with on("01.07"):
        assert measure(office.colleague) == measure(office.outsider)
