"""Nobody judges their own work, holds an item twice, handles a complaint about themselves or outstays their task."""

from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.desk.actions.replies import prepare_reply
from dms.documents.permissions import require_changeable_files
from dms.documents.visibility import can_see
from dms.outgoing.actions.dispatch import dispatch
from dms.people.models import Party, Role
from dms.resolutions.actions.assignments import Item, delegate_task
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.extensions import MoreTime, extend_deadline
from dms.resolutions.actions.reassignment import reassign_task
from dms.resolutions.actions.reports import accept_report, submit_report
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import reports_to_review, tasks_of
from dms.staffing.actions.substitutions import name_substitute
from tests.conftest import add_person, client_of
from tests.resolutions.scenes import give, state_of


@pytest.mark.parametrize("through", ["self", "unit", "substitution"])
def test_an_author_who_does_the_work_is_judged_by_someone_else(office, letter, through):
    appointed = {"self": office.manager, "unit": office.unit, "substitution": office.executor}[through]
    [task] = give(office.manager, letter, appointed, due_on=date(2027, 3, 10))
    name_substitute(office.admin, office.executor.party, office.manager.party, date(2027, 3, 1), date(2027, 3, 9))
    with pytest.raises(PermissionDenied):
        extend_deadline(office.manager, task, MoreTime("Надо", days=5))
    submit_report(office.manager, task, "Готово")
    with pytest.raises(PermissionDenied):
        accept_report(office.manager, task)
    assert list(reports_to_review(TaskPermissions(office.clerk))) == [task]
    accept_report(office.clerk, task)
    assert state_of(letter) == "completed"


def test_work_goes_neither_up_nor_twice_to_anyone(office, letter, do):
    lead, co = give(office.manager, letter, office.executor, office.colleague)
    delegate = f"/tasks/{lead.pk}/delegate/"
    for party in (office.manager.party, office.unit, office.colleague.party):
        assert do(office.executor, delegate, executors=[party.pk]) == {"executors"}
    assert do(office.executor, delegate, executors=[office.outsider.party_id], route=[office.unit.pk]) == {"route"}
    assert [do(office.executor, delegate, executors=[office.outsider.party_id]) for _ in "12"] == [False, {"executors"}]
    below = lead.children.get()
    assert do(office.executor, f"/tasks/{below.pk}/reassign/", executor=office.manager.party_id) == {"executor"}
    assert do(office.manager, f"/tasks/{co.pk}/reassign/", executor=office.outsider.party_id) == {"executor"}
    assert not do(office.executor, delegate, executors=[office.manager.party_id], for_information=True)
    assert not do(office.manager, f"/tasks/{lead.pk}/reassign/", executor=office.outsider.party_id)


def test_the_head_of_the_executing_unit_cannot_be_named_as_complained_of(office, appeal):
    give(office.clerk, appeal, office.unit)
    with pytest.raises(ValidationError, match="Комитет ЖКХ"):
        correct_card(office.clerk, appeal, {"subject": office.manager.party}, None)


def test_a_complaint_about_a_unit_does_not_go_to_its_head(office, appeal):
    correct_card(office.clerk, appeal, {"subject": office.unit}, None)
    with pytest.raises(ValidationError, match="complaint is about"):
        give(office.clerk, appeal, office.manager)


def test_a_units_task_goes_to_the_clerk_when_the_official_complained_of_becomes_its_head(office, appeal):
    correct_card(office.clerk, appeal, {"subject": office.outsider.party}, None)
    [task] = give(office.clerk, appeal, office.unit)
    Party.objects.filter(pk=office.unit.pk).update(manager=office.outsider.party)
    with pytest.raises(PermissionDenied):
        submit_report(office.outsider, task, "Не подтвердилось")
    assert [list(tasks_of(TaskPermissions(one))) for one in (office.outsider, office.clerk)] == [[], [task]]


def test_an_author_later_named_as_complained_of_decides_nothing_more(office, appeal):
    [task] = give(office.manager, appeal, office.executor)
    correct_card(office.clerk, appeal, {"subject": office.manager.party}, None)
    submit_report(office.executor, task, "Подтвердилось")
    for attempt in (
        lambda: accept_report(office.manager, task),
        lambda: cancel_task(office.manager, task, "Не надо"),
        lambda: prepare_reply(office.manager, appeal),
        lambda: require_changeable_files(office.manager, appeal),
    ):
        with pytest.raises(PermissionDenied):
            attempt()
    accept_report(office.clerk, task)
    assert state_of(task) == "done"


def test_a_clerk_complained_of_neither_gives_out_the_complaint_nor_sends_its_reply(office, appeal):
    accused = add_person("accused", Role.CLERK)
    correct_card(office.clerk, appeal, {"subject": accused.party}, None)
    reply = register_and_assign(office.clerk, {}, draft=prepare_reply(office.clerk, appeal))
    for attempt in (lambda: give(accused, appeal, office.executor), lambda: dispatch(accused, reply)):
        with pytest.raises(PermissionDenied):
            attempt()


@pytest.mark.parametrize("restricted", ["before", "after"])
def test_a_wrongly_chosen_executor_loses_a_confidential_card(office, letter, restricted):
    if restricted == "before":
        correct_card(office.clerk, letter, {"access": "confidential"}, None)
    [task] = give(office.manager, letter, office.outsider)
    delegate_task(office.outsider, task, Item([office.colleague.party]))
    draft = prepare_reply(office.outsider, letter)
    reassign_task(office.manager, task, office.executor.party)
    if restricted == "after":
        correct_card(office.clerk, letter, {"access": "confidential"}, None)
    assert [can_see(one, letter) for one in (office.outsider, office.colleague, office.executor)] == [
        False,
        False,
        True,
    ]
    assert (can_see(office.outsider, draft), can_see(office.clerk, draft)) == (False, True)


def test_a_custodian_removes_someone_whose_work_has_ended(office, appeal):
    correct_card(office.clerk, appeal, {"access": "restricted"}, None)
    _lead, co = give(office.clerk, appeal, office.executor, office.colleague)
    submit_report(office.colleague, co, "Готово")
    accept_report(office.clerk, co)
    office.admin.is_custodian = True
    office.admin.save()
    custodian = client_of(office.admin)
    for user, stays in [(office.colleague, False), (office.executor, True)]:
        url = f"/documents/{appeal.pk}/access/{user.party_id}/withdraw/"
        assert (url in custodian.get(appeal.get_absolute_url()).text) != stays
        custodian.post(url)
        assert can_see(user, appeal) == stays
