from datetime import UTC, date, datetime

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from dms.desk.actions.cards import annul_card, close_card, register_and_assign
from dms.desk.actions.replies import link
from dms.documents.models import Kind
from dms.outgoing.actions.drafts import GENRES, start_draft
from dms.outgoing.actions.orders import OrderItem, assign_items, issue_repeats, stop_repeats
from dms.outgoing.models import RepeatingItem
from dms.people.models import Party
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.reports import accept_report, submit_report
from dms.resolutions.models import TermRule
from dms.staffing.actions.departures import record_leaving
from tests.conftest import client_of
from tests.outgoing.post_room import registered, state_of
from tests.outgoing.scenes import signed

TEXT = """ПРИКАЗЫВАЮ:
1. Орлову П.П. ежемесячно представлять отчёт, первый до 31.01.2027.
2. Контроль оставляю за собой."""


@pytest.fixture
def on(time_machine):
    def go(month, day):
        time_machine.move_to(datetime(2027, month, day, 9, tzinfo=UTC))
        issue_repeats()
        issue_repeats()

    return go


@pytest.fixture
def order(office, on):
    on(1, 18)
    kind = Kind.objects.get_or_create(name="Приказ")[0]
    return registered(office, "internal", kind=kind, text=TEXT, addressees=[office.manager.party])


def repeat(office, order, period="weekly", due_on=date(2027, 1, 22), **item):
    assign_items(office.manager, order, [OrderItem([office.executor.party], "Отчёт", due_on, period, **item)])
    return RepeatingItem.objects.get()


def deadlines(order):
    return [f"{one.due_on:%d.%m}" for one in order.tasks.all()]


def finish(office, order):
    submit_report(office.executor, order.tasks.last(), "Готово")
    accept_report(office.manager, order.tasks.last())


def test_an_order_has_a_deadline_only_by_a_rule_for_its_kind(office, order):
    assert (order.due_on, registered(office, "internal").due_on) == (None, date(2027, 2, 18))
    assert registered(office, "incoming", kind=order.kind).due_on
    TermRule.objects.create(name="Приказы", length=10, kind=order.kind)
    assert registered(office, "internal", kind=order.kind).due_on == date(2027, 1, 28)


def test_the_page_offers_the_items_of_the_text(office, order):
    orlov, manager = Party.objects.create(name="Орлов Пётр Петрович"), client_of(office.manager)
    first, second = manager.get(address := f"/documents/{order.pk}/items/").context["formset"].initial
    assert (first["executors"], first["due_on"], first["repeat"]) == ([orlov], date(2027, 1, 31), "monthly")
    typed = {f"form-0-{name}": value for name, value in (first | {"executors": [orlov.pk]}).items()}
    typed |= {"form-1-text": second["text"], "form-TOTAL_FORMS": 4, "form-INITIAL_FORMS": 2}
    assert "Give the first" in manager.post(address, typed | {"form-0-due_on": ""}, format="multipart").text
    assert "at least one" in manager.post(address, typed | {"form-2-text": "Ещё"}, format="multipart").text
    assert manager.post(address, typed, format="multipart").status_code == 302
    assert deadlines(order) == ["29.01"]


def test_repeats_keep_their_day_through_days_off_and_february(office, order, on):
    repeat(office, order, "monthly", date(2027, 1, 31), until=date(2027, 4, 30))
    for month, day in ((1, 31), (2, 1), (3, 1), (4, 1), (5, 1), (9, 1)):
        on(month, day)
    assert deadlines(order) == ["29.01", "26.02", "31.03", "30.04"]


def test_each_missed_repeat_is_issued_once_and_is_not_overdue(office, order, on, monkeypatch):
    repeat(office, order)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(RepeatingItem, "schedule", lambda self: 1 / 0)
        on(1, 25)
    on(2, 9)
    assert deadlines(order) == ["22.01", "10.02", "10.02", "12.02"]


def test_an_order_is_complete_only_after_its_last_repeat(office, order, on):
    repeat(office, order, until=date(2027, 1, 29))
    finish(office, order)
    assert (state_of(order), order.tasks.last().author) == ("open", office.manager.party)
    on(1, 23)
    finish(office, order)
    assert (state_of(order), deadlines(order)) == ("completed", ["22.01", "29.01"])


def test_items_that_a_clerk_gives_out_are_the_signers(office):
    draft = signed(office, start_draft(office.executor, GENRES["order"], {"text": TEXT}))
    order = register_and_assign(office.clerk, {}, draft=draft)
    task = assign_items(office.clerk, order, [OrderItem([office.colleague.party], "Отчёт")]).tasks.get()
    assert (task.author, task.given_by) == (office.manager.party, office.clerk.party)


@pytest.mark.parametrize(
    ("name", "genre", "is_dated"), [("Протокол разногласий", "other", True), ("Решение", "order", False)]
)
def test_an_admin_says_which_kinds_are_orders(office, name, genre, is_dated):
    client_of(office.admin).post(
        reverse("admin:documents_kind_add"), {"name": name, "genre": genre}, format="multipart"
    )
    assert bool(registered(office, "internal", kind=Kind.objects.get(name=name)).due_on) == is_dated


@pytest.mark.parametrize("is_done", [False, True])
def test_a_leavers_repeats_go_to_the_successor(office, order, on, is_done):
    repeat(office, order)
    if is_done:
        finish(office, order)
    record_leaving(office.admin, office.executor.party, successor=office.colleague.party)
    on(1, 25)
    assert (order.tasks.last().appointed, deadlines(order)[-1]) == (office.colleague.party, "29.01")


def test_with_no_successor_the_order_waits_in_plain_sight(office, order, on):
    repeat(office, order)
    cancel_task(office.manager, order.tasks.get(), "Не нужен")
    record_leaving(office.admin, office.executor.party)
    on(1, 25)
    assert (RepeatingItem.objects.get().ending, state_of(order), deadlines(order)) == ("nobody", "open", ["22.01"])


@pytest.mark.parametrize("how", ["cancelled", "annulled", "closed", "stopped"])
def test_repeats_end_with_their_order(office, order, on, how):
    item = repeat(office, order)
    with pytest.raises(PermissionDenied):
        stop_repeats(office.executor, item)
    {
        "cancelled": lambda: link(office.clerk, registered(office, "internal"), "cancels", order),
        "annulled": lambda: annul_card(office.clerk, order, "Ошибка"),
        "closed": lambda: close_card(office.clerk, order),
        "stopped": lambda: stop_repeats(office.manager, item),
    }[how]()
    on(2, 1)
    assert (deadlines(order), RepeatingItem.objects.get().next_on) == (["22.01"], None)


def test_items_over_rest(office, order):
    manager, address = client_of(office.manager), f"/api/v1/documents/{order.pk}/items/"
    item = {"executors": ["Executor", "Colleague"], "repeat": "quarterly"}
    assert "due_on" in manager.post(address, {"items": [item]}, format="json").data["items"]["0"]
    [made] = manager.post(address, {"items": [item | {"due_on": "2027-03-31"}]}, format="json").data["results"]
    assert made["next_on"] == "2027-04-01"
    assert manager.post(f"{address}{made['id']}/stop/").data["results"][0]["ending"] == "stopped"
