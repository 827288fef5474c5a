import pytest

from dms.control.worklists import LISTS
from dms.documents.actions.registration import save_draft
from dms.documents.models import Journal
from dms.people.models import Party, Role
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.extensions import MoreTime, ask_extension
from dms.resolutions.actions.reassignment import reassign_task
from dms.resolutions.actions.reports import return_task, submit_report
from tests.conftest import add_person, client_of
from tests.control.scenes import appeal, finish, give, letter, on, queries_of


def fill_desks(office):
    executor = office.executor
    with on("02.03"):
        save_draft(office.clerk, {"summary": "Черновик"})
        appeal(office)
        give(office, executor.party, "09.03")
        give(office, executor.party, "12.03")
        ask_extension(executor, give(office, executor.party, "25.03"), MoreTime("Срок мал", days=5))
        give(office, Party.objects.create(name="Архив", is_unit=True), "25.03")
        give(office, office.unit, "25.03")
        submit_report(executor, give(office, executor.party, "05.03"), "Сделано")
        return_task(executor, give(office, executor.party, "05.03"), "Не наше")


def sizes(user):
    lists = client_of(user).get("/api/v1/control/").json()
    return {f"{one['kind']}/{one['name']}": one["count"] for one in lists if one["count"]}


def test_each_role_starts_with_its_own_work(office):
    fill_desks(office)
    with on("10.03"):
        assert sizes(office.clerk) == dict.fromkeys(
            ["documents/drafts", "documents/unassigned", "tasks/returned", "tasks/ownerless", "tasks/overdue"], 1
        )
        assert sizes(office.executor) == dict.fromkeys(
            ["tasks/my-overdue", "tasks/my-due-soon", "tasks/my-other", "tasks/my-reported"], 1
        )
        assert sizes(office.manager) == dict.fromkeys(
            [
                *("documents/awaiting-resolution", "documents/asking-for-time", "tasks/to-review"),
                *("tasks/returned-to-me", "tasks/overdue", "tasks/due-soon", "tasks/my-other"),
            ],
            1,
        )
        assert "My overdue tasks" in client_of(office.executor).get("/").text
        assert "Nothing needs your attention" in client_of(office.outsider).get("/").text


def test_an_open_document_that_nobody_works_on_is_on_the_clerks_list(office):
    finish(office, office.executor, give(office, office.executor.party, document=appeal(office)))
    cancel_task(
        office.manager, reassign_task(office.manager, give(office, office.outsider.party), office.executor.party), "Нет"
    )
    letter(office, journal=Journal.objects.get(type=Journal.Type.OUTGOING))
    assert sizes(office.clerk) == {"documents/awaiting-reply": 1, "documents/unassigned": 1, "documents/to-dispatch": 1}
    assert sizes(office.executor) == {"documents/to-answer": 1}


def test_an_admin_is_led_through_the_first_steps_until_the_office_works(db, request):
    admin = client_of(add_person("first", Role.ADMIN))
    assert 'href="/import/">Import the old journal' in admin.get("/").text
    letter(request.getfixturevalue("office"))
    assert "First steps" not in admin.get("/").text


def test_lists_narrow_and_hide_what_the_reader_may_not_see(office):
    with on("02.03"):
        secret = give(office, office.executor.party, "05.03", summary="Тайна", access="confidential")
        other = give(office, office.outsider.party, "04.03")

    def overdue(user, **query):
        return [task["id"] for task in client_of(user).get("/api/v1/control/tasks/overdue/", query).json()["results"]]

    with on("10.03"):
        assert overdue(office.clerk) == [other.pk, secret.pk]
        assert overdue(office.clerk, executor=office.unit.pk) == [secret.pk]
        assert overdue(office.admin) == [other.pk]
        assert "Тайна" in client_of(office.clerk).get("/control/tasks/overdue/").text
        assert "Тайна" not in client_of(office.admin).get("/").text
        assert client_of(office.clerk).get("/control/tasks/nothing/").status_code == 404


@pytest.mark.parametrize("role", ["clerk", "manager"])
def test_queries_do_not_grow_with_rows(office, role):
    paths = [f"control/{kind}/{name}/" for kind in LISTS for name in LISTS[kind]]
    reports = ["discipline/", "discipline/tasks/", "appeals/", "appeals/?by=unit", "appeals/documents/"]
    reports += ["appeals/questions/"]
    urls = ["/", "/api/v1/control/", *(prefix + path for path in paths for prefix in ("/", "/api/v1/"))]
    urls += [prefix + path for path in reports for prefix in ("/control/", "/api/v1/reports/")]

    def measure():
        fill_desks(office)
        with on("10.03"):
            client = client_of(getattr(office, role))
            return {url: queries_of(client, url) for url in urls}

    assert measure() == measure()
