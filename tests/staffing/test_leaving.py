import pytest
from django.core.exceptions import ValidationError
from rest_framework.test import APIClient

from dms.documents.actions.access import grant_access
from dms.documents.visibility import can_see
from dms.people.actions.tokens import issue_token
from dms.people.models import Party, Role
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.actions.reassignment import hand_over_task, reassign_task
from dms.resolutions.actions.reports import accept_report, submit_report
from dms.resolutions.models import Task
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import tasks_of
from dms.staffing.actions.departures import record_leaving, undo_leaving
from dms.staffing.actions.substitutions import name_substitute
from dms.staffing.models import Departure
from tests.conftest import PASSWORD, add_person, client_of
from tests.control.scenes import day, finish, give, letter, on, queries_of


@pytest.fixture(autouse=True)
def _in_july():
    with on("01.07"):
        yield


def held_by(user):
    tasks = Task.objects.filter(appointed=user.party, state__in=Task.UNFINISHED)
    return sorted(tasks.values_list("document", "due_on"))


def terms(*tasks):
    return [(task.document_id, task.due_on) for task in tasks]


def signs_in(user):
    credentials = {"username": user.username, "password": PASSWORD}
    return APIClient().post("/sign-in/", credentials, format="multipart").status_code == 302


@pytest.mark.parametrize("through", ["pages", "REST"])
def test_scenario_8_leaving(office, through):
    leaver, admin = office.executor, client_of(office.admin)
    first, second = give(office, leaver.party, "09.07"), give(office, leaver.party, "20.07")
    secret = give(office, leaver.party, "15.07", summary="Тайна", access="confidential")
    name_substitute(office.admin, office.manager.party, leaver.party, day("05.07"), day("18.07"))
    session, program = client_of(leaver), APIClient(headers={"Authorization": f"Token {issue_token(leaver, leaver)}"})
    assert program.get("/api/v1/notices/").status_code == 200

    url, body = f"/employees/{leaver.party_id}/handover/", {"successor": office.colleague.party_id}
    if through == "pages":
        assert admin.get(url).context["form"].tasks == [first, second]
        body |= {"left_on": "2027-07-01", f"task_{second.pk}": office.outsider.party_id}
        assert admin.post(url, body, format="multipart").status_code == 302
    else:
        assert [task["id"] for task in admin.get("/api/v1" + url).json()["results"]] == [second.pk, first.pk]
        body |= {"employee": leaver.party_id, "tasks": [{"task": second.pk, "to": office.outsider.party_id}]}
        made = [admin.post("/api/v1/departures/", body, headers={"Idempotency-Key": "k"}) for _ in range(2)]
        assert [(one.status_code, one.json()["left_on"]) for one in made] == [(201, "2027-07-01")] * 2

    assert (held_by(leaver), held_by(office.outsider)) == ([], terms(second))
    assert (held_by(office.colleague), held_by(office.manager)) == (terms(first), terms(secret))
    assert not can_see(office.admin, secret.document)
    assert not can_see(office.colleague, secret.document)
    assert session.get("/notices/").status_code == 302
    assert program.get("/api/v1/notices/").status_code == 401
    assert not signs_in(leaver)
    assert not leaver.party.substitutions.exists()
    offered = admin.get("/api/v1/directories/executors/").json()["results"]
    assert leaver.party_id not in [entry["id"] for entry in offered]


def test_an_admin_cannot_take_or_steer_confidential_work(office):
    secret = give(office, office.executor.party, access="confidential")
    admin, leaver = client_of(office.admin), {"employee": office.executor.party_id}
    steered = {"successor": office.colleague.party_id, "tasks": [{"task": secret.pk, "to": office.admin.party_id}]}
    for body, field in [({"successor": office.admin.party_id}, "successor"), (steered, "tasks")]:
        assert list(admin.post("/api/v1/departures/", leaver | body).json()) == [field]
    assert held_by(office.executor) == terms(secret)
    assert signs_in(office.executor)


@pytest.mark.parametrize("actor", ["admin", "manager"])
def test_closed_work_is_handed_only_to_those_already_inside(office, actor):
    secret = letter(office, access="restricted", addressees=[office.outsider.party])
    task = write_resolution(office.clerk, secret, [Item([office.executor.party])]).tasks.get()
    with pytest.raises(ValidationError, match="already takes part"):
        hand_over_task(getattr(office, actor), task, office.colleague.party)
    hand_over_task(getattr(office, actor), task, office.outsider.party)
    assert held_by(office.outsider) == terms(task)


def test_closed_work_reaches_the_registrar_when_its_author_has_left_too(office):
    secret = give(office, office.executor.party, "09.07", access="confidential")
    record_leaving(office.admin, office.manager.party, office.outsider.party)
    record_leaving(office.admin, office.executor.party, office.outsider.party)
    assert not can_see(office.outsider, secret.document)
    assert "the task needs another" in client_of(office.clerk).get("/notices/").text
    assert list(tasks_of(TaskPermissions(office.clerk))) == [secret]
    reassign_task(office.clerk, secret, office.colleague.party)
    assert held_by(office.colleague) == terms(secret)


def test_a_complaint_never_goes_to_the_official_it_is_about(office):
    about = {"subject": office.colleague.party}
    secret = give(office, office.executor.party, access="confidential", **about)
    ordinary = give(office, office.executor.party, **about)
    admin, url = client_of(office.admin), f"/employees/{office.executor.party_id}/handover/"
    body = {"successor": office.colleague.party_id, "left_on": "2027-07-01"}
    assert list(admin.post(url, body, format="multipart").context["form"].errors) == [f"task_{ordinary.pk}"]
    admin.post(url, body | {f"task_{ordinary.pk}": office.outsider.party_id}, format="multipart")
    assert (held_by(office.manager), held_by(office.colleague)) == (terms(secret), [])


def test_a_managers_successor_gets_the_unit_the_people_and_the_decisions(office):
    deputy = add_person("deputy", Role.MANAGER, manager=office.colleague.party)
    managers = dict(Party.objects.values_list("id", "manager"))
    task = give(office, office.outsider.party)
    unread, secret = letter(office), letter(office, access="confidential")
    submit_report(office.outsider, task, "Сделано")

    departure = record_leaving(office.admin, office.manager.party, deputy.party)
    assert set(deputy.party.managed.all()) == {office.unit, office.executor.party, office.colleague.party}
    assert can_see(deputy, unread)
    assert not can_see(deputy, secret)
    accept_report(deputy, task)

    undo_leaving(office.admin, departure)
    assert dict(Party.objects.values_list("id", "manager")) == managers
    assert not can_see(deputy, unread)


def test_closed_work_with_nobody_left_inside_is_opened_by_a_custodian(office):
    secret = letter(office, access="confidential", addressees=[])
    task = write_resolution(office.clerk, secret, [Item([office.outsider.party])]).tasks.get()
    submit_report(office.outsider, task, "Сделано")
    admin, successor = client_of(office.admin), add_person("second", Role.CLERK)
    assert "Name a custodian" not in admin.get("/departures/").text
    record_leaving(office.admin, office.clerk.party, successor.party)
    assert not can_see(successor, secret)
    assert "Name a custodian" in admin.get("/departures/").text

    successor.is_custodian = True
    successor.save()
    assert "Name a custodian" not in admin.get("/departures/").text
    grant_access(successor, secret, office.manager.party)
    accept_report(office.manager, task)
    assert Task.objects.get().state == "done"


@pytest.mark.parametrize("prefix", ["", "/api/v1"])
def test_a_mistaken_leaving_is_undone(office, prefix):
    leaver, session = office.executor, client_of(office.executor)
    done, kept = give(office, leaver.party, "09.07"), give(office, leaver.party, "12.07", access="confidential")
    departure = record_leaving(office.admin, leaver.party, office.colleague.party)
    finish(office, office.colleague, Task.objects.get(replaces=done))
    url = f"{prefix}/departures/{departure.pk}/undo/"
    assert client_of(office.manager).post(url).status_code == 403
    assert client_of(office.admin).post(url).status_code in (204, 302)
    assert held_by(leaver) == terms(kept)
    assert Party.objects.get(pk=leaver.party_id).left_on is None
    assert signs_in(leaver)
    assert session.get("/notices/").status_code == 302


def test_refusals(office):
    def post(actor, employee, **body):
        return client_of(actor).post("/api/v1/departures/", {"employee": employee.party_id, **body})

    assert post(office.manager, office.executor).status_code == 403
    assert list(post(office.admin, office.admin).json()) == ["employee"]
    assert list(post(office.admin, office.manager).json()) == ["successor"]
    assert list(post(office.admin, office.outsider, left_on="2027-07-02").json()) == ["left_on"]
    assert not Departure.objects.exists()
    assert [post(office.admin, office.outsider).status_code for _ in range(2)] == [201, 409]


def test_queries_do_not_grow_with_rows(office):
    paths = ["/departures/", f"/employees/{office.executor.party_id}/handover/"]

    def measure(leaver):
        give(office, office.executor.party)
        record_leaving(office.admin, leaver.party)
        return [queries_of(client_of(office.admin), prefix + path) for path in paths for prefix in ("", "/api/v1")]

    assert measure(office.colleague) == measure(office.outsider)


@pytest.mark.parametrize("successor", ["the lead", "the lead's helper", "a co-executor"])
def test_a_successor_who_is_on_the_item_already_keeps_one_task(office, successor):
    def tree():
        unfinished = Task.objects.filter(state__in=Task.UNFINISHED)
        return set(unfinished.values_list("appointed__name", "level", "role", "parent__appointed__name"))

    item = Item([office.executor.party, office.outsider.party], route=[office.colleague.party, office.clerk.party])
    write_resolution(office.manager, letter(office), [item])
    leaver, taker, lead, others = {
        "the lead": (office.colleague, office.executor, "Executor", {("Outsider", 1, "co", None)}),
        "the lead's helper": (office.executor, office.colleague, "Colleague", {("Outsider", 1, "co", None)}),
        "a co-executor": (office.executor, office.outsider, "Outsider", {("Colleague", 2, "lead", "Outsider")}),
    }[successor]
    below = ("Clerk", 3, "lead", "Colleague") if successor == "a co-executor" else ("Clerk", 2, "lead", lead)
    before = {row[:1] + row[2:3] for row in tree()}
    departure = record_leaving(office.admin, leaver.party, taker.party)
    assert tree() == {(lead, 1, "lead", None), below, *others}
    undo_leaving(office.admin, departure)
    assert {row[:1] + row[2:3] for row in tree()} == before
