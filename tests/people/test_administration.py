from datetime import date

import pytest

from dms.history.models import Event
from dms.people.models import Office, Party, User
from dms.people.selectors import office_details
from dms.resolutions.workdays import Calendar
from tests.conftest import client_of

PASSWORDS = {"password1": "long-and-unusual", "password2": "long-and-unusual"}
CALENDAR = "/admin/resolutions/calendaryear/?year=2027"


@pytest.fixture
def send(office):
    return lambda url, **typed: client_of(office.admin).post(url, typed, format="multipart")


def test_an_employee_and_their_login_are_made_in_one_step(office, send):
    send("/admin/people/party/add/", name="Ким В.С.", unit=office.unit.pk, username="kim", role="manager", **PASSWORDS)
    user = User.objects.get(username="kim")
    assert (user.party.name, user.party.unit, user.role) == ("Ким В.С.", office.unit, "manager")
    assert user.check_password("long-and-unusual")


def test_a_double_click_adds_one_employee(office, browse):
    page, sent = browse(office.admin), []
    page.goto("/admin/people/party/add/")
    page.fill("[name=name]", "Ким В.С.")
    # With no content for an answer, the form stays on screen, as it does while a server is slow.
    page.route("**/party/add/", lambda route: (sent.append(route.request.method), route.fulfill(status=204)))
    click = "document.querySelector('main button.primary').click()"
    with page.expect_response("**/party/add/"):
        page.evaluate(click)
    page.evaluate(click)
    page.wait_for_timeout(100)
    assert sent == ["POST"]


def test_an_employee_needs_no_login(send):
    send("/admin/people/party/add/", name="Ким В.С.", role="executor")
    assert not Party.objects.get(name="Ким В.С.").logins.exists()


@pytest.mark.parametrize(
    ("login", "field"),
    [({"username": "CLERK", **PASSWORDS}, "username"), (PASSWORDS, "username"), ({"username": "kim"}, "password1")],
)
def test_a_refused_login_leaves_no_employee_behind(send, login, field):
    page = send("/admin/people/party/add/", name="Ким В.С.", role="executor", **login)
    assert field in page.context["adminform"].form.errors
    assert not Party.objects.filter(name="Ким В.С.").exists()


def test_the_tree_puts_each_unit_before_its_head_staff_and_inner_units(office):
    Party.objects.filter(pk=office.manager.party_id).update(unit=office.unit)
    inner = Party.objects.create(name="Аварийная служба", is_unit=True, unit=office.unit)
    Party.objects.create(name="Дежурный", unit=inner)
    rows = client_of(office.admin).get("/admin/people/party/").context["table"].rows
    assert [(row.depth, row.name) for row in rows] == [
        *((0, "Admin"), (0, "Clerk"), (0, "Outsider"), (0, "Комитет ЖКХ")),
        *((1, "Manager"), (1, "Colleague"), (1, "Executor"), (1, "Аварийная служба"), (2, "Дежурный")),
    ]


def test_the_office_has_one_set_of_details_with_a_history(send):
    assert "inn" in send("/admin/people/office/", name="Администрация", inn="123").context["form"].errors
    for name in ("Администрация", "Администрация города"):
        send("/admin/people/office/", name=name)
    assert (Office.objects.count(), office_details().name) == (1, "Администрация города")
    assert Event.objects.last().details["changes"] == {"name": ["Администрация", "Администрация города"]}


def test_a_click_changes_that_day_of_the_calendar_alone(send):
    send(CALENDAR, off=["2027-04-14"])
    # A second admin, whose page is older, makes a Sunday and a holiday working days.
    send(CALENDAR, was_off=["2027-04-18", "2027-03-08", "2027-04-17"], off=["2027-04-17"], confirmed="on")
    days = [date(2027, 4, 14), date(2027, 4, 17), date(2027, 4, 18), date(2027, 3, 8), date(2027, 1, 7)]
    assert [Calendar().is_working(day) for day in days] == [False, False, True, True, False]
    assert Calendar().unconfirmed_years(days[0], days[0]) == []


def test_a_day_of_another_year_is_refused(send):
    send(CALENDAR, off=["2028-04-14"])
    assert Calendar().is_working(date(2028, 4, 14))
