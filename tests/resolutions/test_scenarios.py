import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dms.desk.intake import take_in
from dms.documents.models import Journal, Urgency
from dms.notices.models import Notice
from dms.people.models import Correspondent, Substitution
from dms.resolutions.assigning import Item, write_resolution
from dms.resolutions.models import Extension, Task
from tests.conftest import client_of


@pytest.fixture(params=["pages", "rest"])
def do(request):
    """Takes a step through the pages or REST. Returns the fields refused, or the status of another refusal."""

    def post(user, path, **data):
        if request.param == "rest":
            path = path.replace("/ask/", "/ask-extension/").replace("/resolution/", "/resolutions/")
            reply = client_of(user).post(f"/api/v1{path}", data)
            return set(reply.json()) if reply.status_code == 400 else reply.status_code > 400 and reply.status_code
        if items := data.pop("items", None):
            data = {f"form-{n}-{name}": value for n, item in enumerate(items) for name, value in item.items()}
            data |= {"form-TOTAL_FORMS": len(items), "form-INITIAL_FORMS": 0}
        reply = client_of(user).post(path, data, format="multipart")
        return (
            set(reply.context["form"].errors)
            if reply.status_code == 200
            else reply.status_code >= 400 and reply.status_code
        )

    return post


@pytest.fixture
def appeal(office, on):
    card = {"summary": "Нет тепла", "journal": Journal.objects.get(type="appeals")}
    return take_in(office.clerk, card | {"correspondent": Correspondent.objects.create(name="Иванова")})


def give(office, document, **item):
    return write_resolution(office.clerk, document, [Item([office.executor.party], **item)]).tasks.get()


def card(user, document):
    return client_of(user).get(document.get_absolute_url()).text


def test_a_resolution_is_written_passed_down_printed_and_cancelled(office, appeal, do):
    lead, co, other = (one.party_id for one in (office.executor, office.colleague, office.outsider))
    items = [
        {"executors": [lead, co], "due_on": "2027-03-22"},
        {"executors": [other], "urgency": Urgency.objects.get(name="Срочно").pk},
        {"executors": [other], "for_information": True},
    ]
    assert not do(office.clerk, f"/documents/{appeal.pk}/resolution/", items=items)
    assert [str(task.due_on) for task in appeal.tasks.all()] == ["2027-03-22", "2027-03-12", "2027-03-05", "None"]
    assert Notice.objects.filter(user=office.outsider).count() == 1
    top = task = appeal.tasks.first()
    assert do(office.executor, f"/tasks/{top.pk}/delegate/", executors=[co], due_on="2027-03-23") == {"due_on"}
    for giver, taker in [(office.executor, co), (office.colleague, lead)] * 5:
        assert not do(giver, f"/tasks/{task.pk}/delegate/", executors=[taker])
        task = task.children.get()
    assert f'holds" id="task-{task.pk}"' in card(office.manager, appeal)
    assert "12.03.2027" in client_of(office.clerk).get(f"/resolutions/{top.resolution_id}/slip/").text
    assert not do(office.clerk, f"/tasks/{top.pk}/cancel/", reason="Отпало")
    assert {task.state for task in appeal.tasks.filter(item=1)} == {"cancelled"}


def test_a_misrouted_task_is_reassigned_with_its_term(office, appeal, do):
    task = give(office, appeal)
    assert do(office.executor, f"/tasks/{task.pk}/return/", reason=" ") == {"reason"}
    assert not do(office.executor, f"/tasks/{task.pk}/return/", reason="Не наше")
    assert "Не наше" in client_of(office.clerk).get("/tasks/").text
    assert not do(office.clerk, f"/tasks/{task.pk}/reassign/", executor=office.colleague.party_id)
    assert list(appeal.tasks.values_list("state", "due_on")) == [("replaced", task.due_on), ("open", task.due_on)]


@pytest.mark.parametrize(("journal", "state"), [("appeals", "open"), ("incoming", "completed")])
def test_the_accepted_report_dates_the_work(office, on, do, journal, state):
    document = take_in(office.clerk, {"summary": "Письмо", "journal": Journal.objects.get(type=journal)})
    task = give(office, document)
    on(23)
    assert not do(office.executor, f"/tasks/{task.pk}/report/", text="Готово")
    assert do(office.executor, f"/tasks/{task.pk}/accept/") == 403
    assert not do(office.manager, f"/tasks/{task.pk}/rework/", comment="Нет акта")
    on(25)
    assert not do(office.executor, f"/tasks/{task.pk}/report/", text="Акт приложен")
    on(29)
    assert not do(office.manager, f"/tasks/{task.pk}/accept/")
    task = Task.objects.get()
    assert (task.completed_at.day, task.document.state) == (25, state)
    assert "Нет акта" in card(office.executor, document)


def test_an_appeal_is_extended_once(office, appeal, do):
    ask = f"/tasks/{give(office, appeal).pk}/ask/"
    assert do(office.executor, ask, reason="Запрос", days=31) == {"days"}
    assert not do(office.executor, ask, reason="Запрос", days=30)
    grant = f"/extensions/{Extension.objects.get().pk}/grant/"
    assert grant in card(office.manager, appeal)
    assert "Запрос" in client_of(office.manager).get("/tasks/").text
    assert do(office.executor, grant) == 403
    assert not do(office.manager, grant)
    assert "30.04.2027" in card(office.executor, appeal)
    assert "30.04.2027" in appeal.extensions.get(task=None).notice.body.text
    assert do(office.executor, ask, reason="Ещё", days=5) == {"days"}


def test_a_substitute_works_under_their_own_name(office, appeal, do):
    task, days = give(office, appeal), {"starts_on": "2027-03-01", "ends_on": "2027-03-05"}
    assert do(office.outsider, f"/tasks/{task.pk}/report/", text="Готово") == 404
    Substitution.objects.create(absent=office.executor.party, substitute=office.outsider.party, **days)
    assert not do(office.outsider, f"/tasks/{task.pk}/report/", text="Готово")
    assert "Outsider for Executor" in card(office.manager, appeal)


def test_lists_cost_the_same_however_long(office, appeal):
    client, counts = client_of(office.clerk), []
    whole = f"/api/v1/documents/{appeal.pk}"
    paths = [
        "/tasks/?tab=given",
        "/api/v1/tasks/",
        "/api/v1/extensions/",
        "/api/v1/term-rules/",
        "/api/v1/calendar/2027/",
    ]
    for _round in range(2):
        client.post(
            f"/api/v1/tasks/{give(office, appeal, due_on=appeal.due_on.replace(month=3, day=9)).pk}/extend/",
            {"reason": "x", "days": 1},
        )
        with CaptureQueriesContext(connection) as queries:
            for path in [*paths, "/api/v1/tasks/?waiting=work", f"{whole}/resolutions/", f"{whole}/term/"]:
                assert client.get(path).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
