import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Journal, Urgency
from dms.notices.models import Notice
from dms.people.models import Substitution
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.models import Extension, Report, Task
from dms.staffing.actions.departures import record_leaving
from tests.conftest import client_of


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
    assert do(office.executor, f"/tasks/{top.pk}/delegate/", executors=[other], due_on="2027-03-23") == {"due_on"}
    for giver, taker in [(office.executor, other), (office.outsider, office.unit.pk)]:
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
    document = register_and_assign(office.clerk, {"summary": "Письмо", "journal": Journal.objects.get(type=journal)})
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
    ask = f"/tasks/{give(office, appeal).pk}/ask-extension/"
    assert do(office.executor, ask, reason="Запрос", days=31) == {"days"}
    assert not do(office.executor, ask, reason="Запрос", days=30)
    grant = f"/extensions/{Extension.objects.get().pk}/grant/"
    assert grant in card(office.manager, appeal)
    assert "Запрос" in client_of(office.manager).get("/tasks/").text
    assert do(office.executor, grant) == 403
    assert not do(office.manager, grant, notice_reason="Нужны сведения")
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


def test_a_paper_for_information_completes_when_all_have_read_it(office, on, do):
    document, readers = register_and_assign(office.clerk, {"summary": "Приказ"}), [office.executor, office.colleague]
    item = Item([one.party for one in readers], for_information=True)
    first, second = write_resolution(office.clerk, document, [item]).tasks.all()
    assert do(office.executor, f"/tasks/{first.pk}/report/", text="Готово") in (409, {"__all__"})
    assert do(office.executor, f"/tasks/{second.pk}/acknowledge/") == 403
    for reader, task, state in zip(readers, (first, second), ("open", "completed"), strict=True):
        assert not do(reader, f"/tasks/{task.pk}/acknowledge/")
        document.refresh_from_db()
        assert document.state == state


def test_work_never_goes_to_a_complaints_subject_or_to_a_leaver(office, on, do):
    complaint = register_and_assign(office.clerk, {"summary": "Жалоба", "subject": office.manager.party})
    task = give(office, complaint)
    record_leaving(office.admin, office.outsider.party)
    for party in (office.manager.party, office.unit, office.outsider.party):
        assert do(office.executor, f"/tasks/{task.pk}/delegate/", executors=[party.pk]) == {"executors"}
        assert do(office.clerk, f"/tasks/{task.pk}/reassign/", executor=party.pk) == {"executor"}
    assert not do(office.executor, f"/tasks/{task.pk}/report/", text="Проверено")
    assert do(office.manager, f"/tasks/{task.pk}/accept/") == 403
    assert Task.objects.get().state == "reported"


def test_a_documents_extension_is_refused_asked_again_and_granted(office, appeal, on, do):
    task, client = give(office, appeal), client_of(office.executor)

    def ask():
        return client.post(f"/api/v1/documents/{appeal.pk}/ask-extension/", {"reason": "Запрос", "days": 14})

    first = ask().json()["id"]
    assert ask().status_code == 409
    assert do(office.clerk, f"/extensions/{first}/grant/") == 403
    assert do(office.manager, f"/extensions/{first}/refuse/", comment="") == {"comment"}
    assert not do(office.manager, f"/extensions/{first}/refuse/", comment="Успеете")
    assert do(office.manager, f"/extensions/{first}/grant/") in (409, {"__all__"})
    assert "Успеете" in card(office.executor, appeal)
    assert Task.objects.get().due_on == task.due_on

    assert not do(office.manager, f"/extensions/{ask().json()['id']}/grant/", notice_reason="Нужны сведения")
    task = Task.objects.get()
    assert str(task.due_on) == str(task.document.due_on) == "2027-04-15"
    assert "Open the notice" in client_of(office.clerk).get("/tasks/?tab=notices").text


def test_an_appeal_whose_term_ran_out_is_not_extended(office, appeal, on, do):
    give(office, appeal)
    extend = f"/documents/{appeal.pk}/extend/"
    assert extend in card(office.manager, appeal)
    on(2, 4)
    assert extend not in card(office.manager, appeal)
    assert do(office.manager, extend, reason="Не успели", days=10) == {"days"}


def test_a_retry_with_the_same_key_does_nothing_twice(office, appeal):
    def twice(user, path, body):
        client, key = client_of(user), {"Idempotency-Key": path}
        first, second = (client.post(f"/api/v1{path}", body, headers=key) for _ in range(2))
        assert (first.status_code, second.status_code, second.json()["id"]) == (201, 201, first.json()["id"])
        return first.json()["id"]

    twice(office.clerk, f"/documents/{appeal.pk}/resolutions/", {"items": [{"executors": [office.executor.party_id]}]})
    top = Task.objects.get().pk
    child = twice(office.executor, f"/tasks/{top}/delegate/", {"executors": [office.outsider.party_id]})
    child = twice(office.executor, f"/tasks/{child}/reassign/", {"executor": office.colleague.party_id})
    twice(office.colleague, f"/tasks/{child}/report/", {"text": "Готово"})
    twice(office.executor, f"/tasks/{top}/ask-extension/", {"reason": "Запрос", "days": 5})
    assert [model.objects.count() for model in (Task, Report, Extension)] == [3, 1, 1]


def test_imported_work_is_carried_on(office, on, do, tmp_path):
    journal = tmp_path / "journal.csv"
    journal.write_text("registered_at,summary,executors,due_on,completed_at\n01.03.2027,Кровля,Executor,26.03.2027,\n")
    call_command("import", str(journal))
    task = Task.objects.get()
    assert "Кровля" in client_of(office.executor).get("/tasks/").text
    assert not do(office.executor, f"/tasks/{task.pk}/report/", text="Готово")
    assert not do(office.manager, f"/tasks/{task.pk}/accept/")
    assert Task.objects.get().document.state == "completed"


def test_a_double_click_gives_work_and_time_once(office, on):
    document, client = register_and_assign(office.clerk, {"summary": "Письмо"}), client_of(office.clerk)

    def click_twice(path, **typed):
        typed["csrfmiddlewaretoken"] = str(client.get(path).context["csrf_token"])
        assert [client.post(path, typed, format="multipart").status_code for _ in range(2)] == [302, 302]

    item = {"form-0-executors": office.executor.party_id, "form-0-due_on": "2027-03-15"}
    click_twice(f"/documents/{document.pk}/resolution/", **item, **{"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0})
    for due_on in ("2027-03-16", "2027-03-17"):
        click_twice(f"/tasks/{Task.objects.get().pk}/extend/", reason="Запрос", days=1)
        assert str(Task.objects.get().due_on) == due_on
