from datetime import UTC, datetime

import pytest

from dms.desk.actions.cards import register_and_assign
from dms.desk.actions.replies import prepare_reply, unlink
from dms.documents.actions.registration import delete_draft, save_draft
from dms.outgoing.actions.approval import decide, recall, send_for_approval
from dms.outgoing.actions.dispatch import dispatch
from dms.outgoing.selectors.routes import Route
from dms.resolutions.actions.assignments import Item, delegate_task, write_resolution
from tests.conftest import client_of
from tests.outgoing.post_room import citizen, registered, state_of
from tests.outgoing.scenes import TEXT, appeal_from, reply_to, sent


def states(document):
    return list(document.tasks.values_list("state", flat=True))


def test_a_reply_sent_in_time_counts_as_on_time_however_late_it_is_signed(office, time_machine):
    time_machine.move_to(datetime(2027, 3, 2, 9, tzinfo=UTC))
    appeal = appeal_from(office)
    draft = sent(office, [office.colleague], draft=reply_to(office, appeal))
    decide(office.colleague, draft, "approve")
    assert states(appeal) == ["reported"]
    time_machine.move_to(datetime(2027, 5, 5, 9, tzinfo=UTC))
    assert "accepts the report of: Executor" in client_of(office.manager).get(f"/queue/signature/{draft.pk}/").text
    decide(office.manager, draft, "sign")
    assert (states(appeal), appeal.tasks.get().done_late, state_of(appeal)) == (["done"], False, "open")
    dispatch(office.clerk, register_and_assign(office.clerk, {}, draft=draft))
    assert (states(appeal), state_of(appeal)) == (["done"], "completed")


def test_the_reply_is_reported_and_accepted_up_the_chain(office):
    appeal = registered(office, "appeals", correspondent=citizen(), addressees=[office.manager.party])
    write_resolution(office.manager, appeal, [Item([office.colleague.party])])
    delegate_task(office.colleague, appeal.tasks.get(), Item([office.executor.party]))
    draft = sent(office, [office.colleague], draft=reply_to(office, appeal))
    decide(office.colleague, draft, "approve")
    assert states(appeal) == ["reported", "done"]
    decide(office.manager, draft, "sign")
    assert states(appeal) == ["done", "done"]


def test_an_author_who_signs_does_not_accept_their_own_work(office):
    draft = reply_to(office, appeal := appeal_from(office))
    send_for_approval(office.executor, draft, Route([], office.executor.party))
    decide(office.executor, draft, "sign")
    assert states(appeal) == ["reported"]
    register_and_assign(office.clerk, {}, draft=draft)
    assert appeal.tasks.get().reports.get(state="accepted").decided_by == office.clerk.party


@pytest.mark.parametrize("how", ["returned", "recalled", "deleted", "unlinked", "emptied"])
def test_a_reply_that_leaves_its_route_is_no_report(office, how):
    draft = sent(office, [office.colleague], draft=reply_to(office, appeal := appeal_from(office)))
    save_draft(office.executor, {"text": "Иначе."}, draft=draft)
    assert states(appeal) == ["reported"]
    {
        "returned": lambda: decide(office.colleague, draft, "reject", "Неверно"),
        "recalled": lambda: recall(office.executor, draft),
        "deleted": lambda: delete_draft(office.executor, draft),
        "unlinked": lambda: unlink(office.executor, draft.links.get()),
        "emptied": lambda: save_draft(office.executor, {"text": ""}, draft=draft),
    }[how]()
    assert (states(appeal), appeal.tasks.get().reports.get().state) == (["open"], "lapsed")


def test_an_interim_reply_is_no_report(office):
    draft = prepare_reply(office.executor, appeal := appeal_from(office), interim=True)
    sent(office, draft=save_draft(office.executor, {"text": TEXT}, draft=draft))
    assert states(appeal) == ["open"]
