"""What waits for a decision stands on the list of someone who can take it."""

import pytest

from dms.db.transaction import Conflict
from dms.desk.actions.cards import correct_card, register_and_assign
from dms.documents.visibility import can_see
from dms.notices.models import Notice
from dms.resolutions.actions.extensions import MoreTime, ask_extension, extend_deadline
from dms.resolutions.actions.reports import submit_report
from dms.resolutions.models import Extension
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import reports_to_review, requests_awaiting
from tests.resolutions.scenes import give, state_of

WEEK = MoreTime("Не успеваем", days=7)


def test_a_request_that_nobody_can_decide_is_refused(office, on):
    letter = register_and_assign(office.clerk, {"summary": "Письмо"}, [office.outsider.party])
    with pytest.raises(Conflict, match="address it to a manager"):
        ask_extension(office.clerk, letter, WEEK)
    assert not Extension.objects.exists()
    correct_card(office.clerk, letter, {"addressees": [office.manager.party]}, None)
    assert ask_extension(office.clerk, letter, WEEK) == requests_awaiting(TaskPermissions(office.manager)).get()


def test_a_superior_who_takes_no_part_hears_of_the_request(office, on):
    letter = register_and_assign(office.clerk, {"summary": "Письмо"}, [office.executor.party])
    heard = Notice.objects.filter(user=office.manager)
    assert not heard.exists()
    ask_extension(office.clerk, letter, WEEK)
    assert heard.count() == 1


def test_a_clerk_alone_on_a_closed_card_is_told_who_is_missing(office, on, do):
    letter = register_and_assign(office.clerk, {"summary": "Тайна", "access": "confidential"}, [office.clerk.party])
    task = letter.tasks.get()
    assert do(office.clerk, f"/tasks/{task.pk}/report/", text="Сделано") in (409, {"__all__"})
    assert state_of(task) == "open"
    correct_card(office.clerk, letter, {"addressees": [office.manager.party]}, None)
    submit_report(office.clerk, task, "Сделано")
    assert reports_to_review(TaskPermissions(office.manager)).get() == task


def test_the_clerk_sees_the_notice_of_a_confidential_appeals_extension(office, appeal):
    correct_card(office.clerk, appeal, {"access": "confidential"}, None)
    give(office.manager, appeal, office.executor)
    assert can_see(office.clerk, extend_deadline(office.manager, appeal, WEEK).notice)
