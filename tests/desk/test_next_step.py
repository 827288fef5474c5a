import re
from datetime import date

import pytest
from django.utils.html import strip_tags
from time_machine import travel

from dms.desk.actions.cards import annul_card, close_card, register_and_assign
from dms.documents import next_step
from dms.documents.models import Document, Journal
from dms.people.models import Party, User
from dms.resolutions.actions.assignments import Item, delegate_task, write_resolution
from dms.resolutions.actions.reports import accept_report, return_task, submit_report
from tests.conftest import client_of

DUE = date(2027, 3, 10)


@pytest.fixture(autouse=True)
def _on_a_working_day():
    with travel("2027-03-02 09:00"):
        yield


@pytest.fixture
def line(office):
    def of(document):
        page = client_of(office.clerk).get(document.get_absolute_url()).text
        return " ".join(strip_tags(re.search(r'id="next-step">(.*?)</p>', page, re.DOTALL)[1]).split())

    return of


def registered(office, journal_type="incoming", **card):
    journal = Journal.objects.filter(type=journal_type).first()
    return register_and_assign(office.clerk, {"summary": "Крыша", "journal": journal, **card})


def test_the_line_follows_a_letter_from_registration_to_completion(office, line):
    letter = registered(office, addressees=[office.manager.party])
    assert line(letter) == "Awaits a resolution: Manager"
    task = write_resolution(office.manager, letter, [Item([office.executor.party], due_on=DUE)]).tasks.get()
    assert line(letter) == "Being carried out: Executor, due on 10.03.2027"
    below = delegate_task(office.executor, task, Item([office.colleague.party], due_on=DUE))
    with travel("2027-03-11 09:00"):
        assert line(letter) == "Being carried out: Colleague, was due on 10.03.2027"
    return_task(office.colleague, below, "Не наше")
    assert line(letter) == "A returned task awaits another executor: Executor"
    submit_report(office.executor, task, "Сделано")
    assert line(letter) == "A report awaits review: Manager · A returned task awaits another executor: Executor"
    User.objects.filter(pk=office.manager.pk).update(is_active=False)
    assert line(letter).startswith("A report awaits review: the registry office")
    accept_report(office.clerk, task)
    assert line(letter) == "Completed. Nothing more is to be done."


def test_a_document_with_nobody_at_work_says_what_it_waits_for(office, line):
    assert line(registered(office, "outgoing")) == "Awaits dispatch: the registry office"
    appeal = registered(office, "appeals", addressees=[office.manager.party])
    task = write_resolution(office.manager, appeal, [Item([office.executor.party])]).tasks.get()
    submit_report(office.executor, task, "Сделано")
    accept_report(office.manager, task)
    assert line(appeal).startswith("The applicant awaits a reply: Executor, due on ")
    paper = registered(office, addressees=[office.manager.party])
    write_resolution(office.manager, paper, [Item([office.colleague.party], for_information=True)])
    assert line(paper) == "Given to be read: Colleague"


def test_a_leavers_letter_is_with_the_registry_office(office, line):
    letter = registered(office, addressees=[office.manager.party])
    Party.objects.filter(pk=office.manager.party_id).update(left_on=date(2027, 3, 1))
    assert line(letter) == "Awaits a resolution: the registry office"


def test_a_document_that_is_not_in_work_says_so(office, line):
    closed, annulled, archived = (registered(office) for _ in range(3))
    close_card(office.clerk, closed, "К сведению")
    annul_card(office.clerk, annulled, "Ошибка")
    Document.objects.filter(pk=archived.pk).update(state="archived")
    assert [line(one).split(".")[0] for one in (closed, annulled, archived)] == [
        "Completed",
        "Registration annulled: Ошибка",
        "From the archive",
    ]


def test_another_part_can_take_the_line(office, line, monkeypatch):
    monkeypatch.setattr(next_step, "_sources", list(next_step._sources))
    next_step.add_source(lambda user, document: [], order=1)
    next_step.add_source(lambda user, document: [next_step.NextStep("To be stamped", [user.party])], order=1)
    assert line(registered(office)) == "To be stamped: Clerk"
