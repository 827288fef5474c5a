"""Who gives time, and how far."""

from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.documents.models import Urgency
from dms.people.models import Role
from dms.resolutions.actions.assignments import Item, delegate_task
from dms.resolutions.actions.extensions import MoreTime, ask_extension, extend_deadline, grant_extension
from dms.resolutions.models import Extension
from dms.resolutions.permissions import TaskPermissions
from dms.resolutions.selectors import requests_awaiting
from dms.staffing.actions.substitutions import name_substitute
from tests.conftest import add_person, client_of
from tests.resolutions.scenes import deadline_of, give


@pytest.mark.parametrize("substituted", [False, True])
def test_a_manager_who_executes_an_item_asks_its_author(office, letter, substituted):
    actor = head = add_person("head", Role.MANAGER)
    [task] = give(office.manager, letter, head)
    if substituted:
        name_substitute(head, head.party, (actor := office.outsider).party, date(2027, 3, 1), date(2027, 3, 9))
    client, url, wanted = client_of(actor), f"/documents/{letter.pk}/extend/", {"reason": "Не успеваю", "days": 7}
    assert client.post(f"/api/v1{url}", wanted).status_code == 403
    assert client.post(url, wanted, format="multipart").status_code == 302
    assert deadline_of(letter) == deadline_of(task) == "02.04"
    assert requests_awaiting(TaskPermissions(office.manager)).get().task == task

    clerks = ask_extension(office.clerk, letter, MoreTime("Просят", days=7))
    assert not requests_awaiting(TaskPermissions(actor)).exists()
    with pytest.raises(PermissionDenied):
        grant_extension(actor, clerks)


def test_moving_another_deadline_gives_the_actors_own_task_no_time(office, letter):
    [top] = give(office.manager, letter, office.executor)
    own = delegate_task(office.executor, top, Item([office.clerk.party]))
    correct_card(office.clerk, letter, {"due_on": date(2027, 4, 9)}, None)
    assert (deadline_of(top), deadline_of(own)) == ("09.04", "02.04")


def test_a_co_executor_gets_no_time_past_the_lead(office, appeal):
    _lead, co = give(office.manager, appeal, office.executor, office.colleague)
    asked = ask_extension(office.colleague, co, MoreTime("Болею", new_due_on=date(2027, 4, 15)))
    with pytest.raises(ValidationError, match=r"lead is due on 01\.04\.2027"):
        grant_extension(office.manager, asked)
    assert (deadline_of(co), deadline_of(appeal)) == ("17.03", "01.04")
    extend_deadline(office.manager, co, MoreTime("Болеет", new_due_on=date(2027, 4, 1)))
    assert deadline_of(co) == "01.04"


def test_the_legal_extension_is_spent_knowingly_and_the_citizen_gets_no_private_words(office, appeal):
    [lead] = give(office.manager, appeal, office.executor)
    grant = f"/extensions/{ask_extension(office.executor, lead, MoreTime('Болею', days=14)).pk}/grant/"
    manager = client_of(office.manager)
    page = manager.post(grant, format="multipart").text
    assert ("only extension, to 15.04.2027" in page, "Awaiting a decision" in page) == (True, True)
    assert deadline_of(appeal) == deadline_of(lead) == "01.04"
    manager.post(grant, {"notice_reason": "Запрошены сведения"}, format="multipart")
    text = Extension.objects.get(statutory=True).notice.body.text
    assert ("Запрошены сведения" in text, "Болею" in text) == (True, False)


def test_a_program_that_gives_no_reason_for_the_citizen_sends_none(office, appeal):
    [lead] = give(office.manager, appeal, office.executor)
    asked = ask_extension(office.executor, lead, MoreTime("Болею", days=14))
    assert client_of(office.manager).post(f"/api/v1/extensions/{asked.pk}/grant/").status_code == 200
    assert Extension.objects.get(statutory=True).notice.body.text.endswith("15.04.2027.")


@pytest.mark.parametrize(
    ("today", "urgency", "lead_due", "co_due"),
    [
        ((4, 1), "Срочно", "11.01", "11.01"),
        ((4, 1), "Оперативно", "14.01", "11.01"),
        ((2, 3), "Весьма срочно", "03.03", "03.03"),
    ],
)
def test_a_counted_deadline_is_a_working_day_after_its_start(office, on, today, urgency, lead_due, co_due):
    on(*today)
    document = register_and_assign(office.clerk, {"summary": "Письмо", "urgency": Urgency.objects.get(name=urgency)})
    lead, co = give(office.clerk, document, office.executor, office.colleague)
    assert (deadline_of(lead), deadline_of(co)) == (lead_due, co_due)


def test_a_typed_day_off_is_refused_with_a_day_that_would_do(office, letter):
    with pytest.raises(ValidationError, match=r"08\.03\.2027 is a day off.*05\.03\.2027"):
        give(office.manager, letter, office.executor, due_on=date(2027, 3, 8))
    with pytest.raises(ValidationError, match=r"10\.04\.2027 is a day off"):
        extend_deadline(office.manager, letter, MoreTime("Нужно", new_due_on=date(2027, 4, 10)))
