"""What completes a document, and on whose list it waits until then."""

from dms.desk.actions.cards import annul_card, close_card, register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.models import Document, Journal
from dms.outgoing.actions.dispatch import dispatch
from dms.people.models import Correspondent, Role
from dms.resolutions import selectors
from dms.resolutions.actions.assignments import Item, delegate_task
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.reassignment import reassign_task
from dms.resolutions.actions.reports import accept_report, acknowledge_task, return_task, submit_report
from dms.resolutions.models import Report, Task
from dms.resolutions.permissions import TaskPermissions
from dms.staffing.actions.departures import record_leaving
from tests.conftest import add_person, client_of
from tests.resolutions.scenes import give, state_of


def waits_for(user, document):
    permissions = TaskPermissions(user)
    lists = {
        "resolution": selectors.awaiting_resolution(permissions.documents),
        "reply": selectors.awaiting_reply(permissions.documents),
        "dispatch": selectors.awaiting_dispatch(permissions.documents),
        "my resolution": selectors.to_resolve(permissions),
        "my reply": selectors.to_answer(permissions),
    }
    return {name for name, documents in lists.items() if document in documents}


def finish(office, executor, task):
    submit_report(executor, task, "Готово")
    accept_report(office.manager, task)


def registered_reply(office, document, **card):
    return register_and_assign(office.clerk, card, draft=prepare_reply(office.clerk, document))


def test_cancelling_the_lead_after_a_co_executor_finished_completes_nothing(office, letter):
    lead, co = give(office.manager, letter, office.executor, office.colleague)
    finish(office, office.colleague, co)
    assert waits_for(office.manager, letter) == set()
    cancel_task(office.manager, lead, "Не тот исполнитель")
    assert state_of(letter) == "open"
    assert waits_for(office.manager, letter) == {"resolution", "my resolution"}


def test_reading_completes_nothing_once_work_was_asked_for(office, letter):
    [lead] = give(office.manager, letter, office.executor)
    first, second = give(office.manager, letter, office.colleague, office.outsider, for_information=True)
    acknowledge_task(office.colleague, first)
    cancel_task(office.manager, lead, "Отпало")
    assert waits_for(office.clerk, letter) == {"resolution"}
    acknowledge_task(office.outsider, second)
    assert state_of(letter) == "open"


def test_a_reassigned_returned_and_cancelled_task_leaves_the_document_on_a_list(office, letter):
    [task] = give(office.manager, letter, office.executor)
    task = reassign_task(office.manager, task, office.colleague.party)
    return_task(office.colleague, task, "Не наше")
    cancel_task(office.manager, task, "Решу позже")
    assert "my resolution" in waits_for(office.manager, letter)
    assert letter.number in client_of(office.clerk).get("/").text


def test_work_closed_from_above_is_not_done(office, letter):
    [top] = give(office.manager, letter, office.executor)
    below = delegate_task(office.executor, top, Item([office.colleague.party, office.outsider.party]))
    submit_report(office.colleague, below, "Почти")
    finish(office, office.executor, top)
    assert list(top.children.values_list("state", "completed_at")) == [("closed", None)] * 2
    assert (Report.objects.get(task=below).state, state_of(letter)) == ("lapsed", "completed")


def test_a_clerk_does_not_accept_their_own_report_by_closing_the_card(office, letter):
    [task] = give(office.manager, letter, office.clerk)
    submit_report(office.clerk, task, "Готово")
    close_card(office.clerk, letter)
    assert Task.objects.get().state == "closed"


def test_an_appeal_waits_for_its_reply_and_again_when_that_is_annulled(office, appeal):
    finish(office, office.executor, *give(office.manager, appeal, office.executor))
    assert waits_for(office.executor, appeal) == {"reply", "my reply"}
    reply = registered_reply(office, appeal)
    assert waits_for(office.clerk, reply) == {"dispatch"}
    dispatch(office.clerk, reply)
    assert (state_of(appeal), waits_for(office.clerk, reply)) == ("completed", set())
    annul_card(office.clerk, reply, "Не тот адрес")
    assert waits_for(office.executor, appeal) == {"reply", "my reply"}


def test_annulling_the_reply_that_alone_completed_a_letter_reopens_it(office, letter):
    dispatch(office.clerk, reply := registered_reply(office, letter))
    assert state_of(letter) == "completed"
    annul_card(office.clerk, reply, "Ошибка")
    assert waits_for(office.clerk, letter) == {"resolution"}


def test_an_outgoing_letter_is_not_complete_until_it_is_sent(office, on):
    card = {"summary": "Запрос", "journal": Journal.objects.get(type="outgoing"), "addressees": [office.manager.party]}
    outgoing = register_and_assign(office.clerk, card)
    finish(office, office.executor, *give(office.manager, outgoing, office.executor))
    assert waits_for(office.clerk, outgoing) == {"dispatch"}


def test_only_a_letter_to_an_applicant_closes_an_appeal_and_the_clerk_sees_that(office, appeal):
    def page(reply):
        return client_of(office.clerk).get(f"/documents/{reply.pk}/dispatch/").text

    [task] = give(office.manager, appeal, office.executor, text="Проверить котельную")
    inquiry = registered_reply(office, appeal, correspondent=Correspondent.objects.create(name="Теплосеть"))
    assert "not addressed to its sender" in page(inquiry)
    dispatch(office.clerk, inquiry)
    finish(office, office.colleague, *give(office.manager, appeal, office.colleague))
    assert (state_of(appeal), state_of(task)) == ("open", "open")

    appeal.co_applicants.add(neighbour := Correspondent.objects.create(name="Петров"))
    reply = registered_reply(office, appeal, correspondent=neighbour)
    assert "Executor: Проверить котельную" in page(reply)
    dispatch(office.clerk, reply)
    assert (state_of(appeal), state_of(task)) == ("completed", "closed")


def test_preparing_a_reply_again_opens_the_same_draft(office, appeal):
    give(office.manager, appeal, office.executor)
    client, url = client_of(office.executor), f"/documents/{appeal.pk}/reply/"
    first, again, interim = (client.post(url, sent, format="multipart").url for sent in ({}, {}, {"interim": 1}))
    assert first == again != interim
    assert Document.objects.filter(state="draft").count() == 2


def test_a_leavers_letters_wait_for_each_successor_in_turn(office, letter):
    first, second = add_person("first", Role.MANAGER), add_person("second", Role.MANAGER)
    cancel_task(office.manager, *give(office.manager, letter, office.outsider), "Отпало")
    for leaver, successor in [(office.manager, first), (first, second)]:
        record_leaving(office.admin, leaver.party, successor.party)
        assert "my resolution" in waits_for(successor, letter)
