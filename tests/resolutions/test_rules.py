"""The rules at work on cards, and an administrator's changes to them."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.documents.models import Document, Kind, Urgency
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.models import CalendarDay, Task, TermRule
from tests.conftest import client_of
from tests.control.scenes import day


def correct(office, document, **card):
    document = Document.objects.get(pk=document.pk)
    correct_card(office.clerk, document, card, document.version)
    return Document.objects.get(pk=document.pk).due_on


def test_a_counted_term_follows_the_urgency_and_a_typed_one_does_not(office, on):
    document = register_and_assign(office.clerk, {"summary": "Письмо"}, [office.executor.party, office.colleague.party])
    assert correct(office, document, urgency=Urgency.objects.get(name="Срочно")) == day("05.03")
    assert {task.due_on for task in Task.objects.all()} == {day("05.03")}
    assert correct(office, document, due_on=day("19.03")) == day("19.03")
    assert correct(office, document, urgency=None) == day("19.03")
    assert correct(office, document, due_on=None) == day("02.04")
    assert Task.objects.first().due_on == day("02.04")


def test_an_appeals_term_cannot_be_typed_past_the_law(office, appeal):
    with pytest.raises(ValidationError, match=r"due_on.*01\.04\.2027"):
        register_and_assign(office.clerk, {"summary": "Ещё", "journal": appeal.journal, "due_on": day("02.04")})
    with pytest.raises(ValidationError, match=r"due_on.*01\.04\.2027"):
        correct(office, appeal, due_on=day("02.04"))
    assert Document.objects.get().due_on == day("01.04")
    assert correct(office, appeal, due_on=day("26.03")) == day("26.03")


@pytest.mark.parametrize(("received", "late"), [("01.03", False), ("26.02", True)])
def test_an_appeal_is_registered_within_three_days(office, appeal, received, late):
    correct(office, appeal, received_on=day(received))
    assert ("Registered late" in client_of(office.clerk).get(appeal.get_absolute_url()).text) == late


def test_an_appeal_is_forwarded_within_seven_days_of_registration(office, appeal, on):
    on(4)
    forward = [Item([office.executor.party], forwarding=True)]
    assert write_resolution(office.clerk, appeal, forward).tasks.get().due_on == day("09.03")
    with pytest.raises(ValidationError, match="forwarding"):
        write_resolution(office.clerk, register_and_assign(office.clerk, {"summary": "Письмо"}), forward)


def test_an_edited_rule_sets_new_terms_and_leaves_old_ones(office, on):
    admin, card = client_of(office.admin), {"summary": "Запрос", "kind": Kind.objects.create(name="Депутатский запрос")}
    rule = {"name": "Запрос депутата", "length": 15, "unit": "days", "kind": card["kind"].pk}
    assert client_of(office.clerk).post("/api/v1/term-rules/", rule).status_code == 403
    assert list(admin.post("/api/v1/term-rules/", rule | {"length": 0}).json()) == ["length"]
    made = admin.post("/api/v1/term-rules/", rule).json()
    assert admin.post("/api/v1/term-rules/", rule | {"name": "Тот же случай"}).status_code == 400
    earlier = register_and_assign(office.clerk, card)

    edited = rule | {"length": 3, "unit": "working_days", "purpose": "work", "shift": "back"}
    page = reverse("admin:resolutions_termrule_change", args=[made["id"]])
    assert admin.post(page, edited, format="multipart").status_code == 302
    assert register_and_assign(office.clerk, card).due_on == day("05.03")
    assert "15 calendar days = 17.03.2027" in admin.get(earlier.get_absolute_url()).text


def test_an_office_with_no_rules_still_works(office, on):
    TermRule.objects.all().delete()
    document = register_and_assign(office.clerk, {"summary": "Письмо"}, [office.executor.party, office.colleague.party])
    assert [task.due_on for task in document.tasks.all()] == [None, None]
    assert client_of(office.executor).get(document.get_absolute_url()).status_code == 200


def test_a_regional_day_off_moves_new_terms_and_the_year_is_confirmed(office, appeal):
    admin, url = client_of(office.admin), "/api/v1/calendar/2027/"
    assert "Nobody has confirmed" in admin.get(appeal.get_absolute_url()).text
    federal = admin.get(url).json()["days"]
    year = {"confirmed": True, "days": [*federal, {"day": "2027-04-01", "is_working": False}]}
    assert client_of(office.clerk).put(url, year).status_code == 403
    assert list(admin.put(url, year | {"days": [{"day": "2028-04-01"}]}).json()) == ["days"]
    assert admin.put(url, year).status_code == 200
    assert CalendarDay.objects.filter(day__year=2027).count() == len(federal) + 1
    assert register_and_assign(office.clerk, {"summary": "Ещё", "journal": appeal.journal}).due_on == day("31.03")
    assert Document.objects.get(pk=appeal.pk).due_on == day("01.04")
    assert "Nobody has confirmed" not in admin.get(appeal.get_absolute_url()).text
