import html
import re
from io import BytesIO

import openpyxl
import pytest

from dms.desk.actions.cards import close_card, correct_card
from dms.people.actions.directories import delete_entry, save_entry
from dms.people.models import Party
from dms.resolutions.actions.assignments import Item, delegate_task, write_resolution
from dms.resolutions.actions.closing import cancel_task
from dms.resolutions.actions.extensions import MoreTime, extend_deadline
from dms.resolutions.actions.reassignment import hand_over_task, reassign_task
from dms.resolutions.actions.reports import accept_report, return_task, send_for_rework, submit_report
from dms.staffing.actions.merges import merge_parties
from tests.conftest import client_of
from tests.control.scenes import day, finish, give, letter, on

MARCH = {"first": "2027-03-01", "last": "2027-03-31", "as_of": "2027-04-01"}


def report(user, **query):
    response = client_of(user).get("/api/v1/reports/discipline/", MARCH | query)
    assert response.status_code == 200, response.data
    return response.json()


def counts(user, **query):
    return report(user, **query)["total"]["counts"]


@pytest.fixture
def ten_items(office):
    """Scenario 7. Returns the item that is still open."""
    executor, outsider = office.executor, office.outsider
    with on("02.03"):
        punctual = [give(office, executor.party, "15.03") for _ in range(5)]
        extended, cancelled = (give(office, executor.party, "15.03") for _ in range(2))
        *late, unfinished = (give(office, outsider.party, "22.03") for _ in range(3))
    with on("15.03"):
        for task in punctual:
            finish(office, executor, task)
        extend_deadline(office.manager, extended, MoreTime("Нужна экспертиза", new_due_on=day("26.03")))
        cancel_task(office.manager, cancelled, "Отозвано")
    with on("25.03"):
        finish(office, executor, extended)
        for task in late:
            finish(office, outsider, task)
    return unfinished


def test_scenario_7_over_rest(office, ten_items):
    with on("01.04"):
        first = report(office.clerk)
    assert first["total"]["counts"] == {"on_time": 6, "late": 2, "overdue": 1}
    assert (first["total"]["total"], first["total"]["on_time_percent"]) == (9, 66.7)
    assert [(row["name"], row["on_time_percent"]) for row in first["rows"]] == [("Executor", 100), ("Outsider", 0)]
    with on("05.04"):
        finish(office, office.outsider, ten_items)
        assert report(office.clerk) == first
        assert counts(office.clerk, as_of="05.04.2027") == {"on_time": 6, "late": 3}
        units = report(office.clerk, by="unit")["rows"]
        assert [(row["name"], row["total"]) for row in units] == [("Комитет ЖКХ", 6), ("No unit", 3)]
        listed = client_of(office.clerk).get("/api/v1/reports/discipline/tasks/", MARCH | {"outcome": "overdue"})
        assert [task["id"] for task in listed.json()["results"]] == [ten_items.pk]


@pytest.mark.parametrize("by", ["executor", "unit"])
def test_scenario_7_in_pages_where_every_figure_opens_its_list(office, ten_items, by):
    with on("05.04"):
        finish(office, office.outsider, ten_items)
        client = client_of(office.clerk)
        page = client.get("/control/discipline/", MARCH | {"by": by}).text
        assert re.findall(r"<strong>([\d.]+)</strong>", page) == ["9", "6", "2", "1", "66.7"]
        figures = re.findall(r'href="(/control/discipline/tasks/[^"]+)">(?:<span[^>]*>)?(\d+)<', page)
        assert len(figures) == 9
        for url, count in figures:
            assert len(client.get(html.unescape(url)).context["table"].current_page().rows) == int(count)
        exported = client.get("/control/discipline/", MARCH | {"by": by, "export": "xlsx"})
        listed = client.get("/control/discipline/tasks/", MARCH | {"outcome": "overdue", "export": "xlsx"})
    assert list(openpyxl.load_workbook(BytesIO(exported.content)).active.values)[-1][2:] == (
        9,
        6,
        2,
        1,
        0,
        0,
        0,
        0,
        66.7,
    )
    _header, row = openpyxl.load_workbook(BytesIO(listed.content)).active.values
    assert (row[0], row[-1]) == (ten_items.document.number, "Overdue")


LATER_STEPS = {
    "extended": lambda o, task: extend_deadline(o.manager, task, MoreTime("Срок мал", new_due_on=day("20.04"))),
    "cancelled": lambda o, task: cancel_task(o.manager, task, "Отозвано"),
    "reassigned": lambda o, task: reassign_task(o.manager, task, o.colleague.party),
    "returned": lambda o, task: return_task(o.executor, task, "Не наше"),
    "reported": lambda o, task: submit_report(o.executor, task, "Сделано"),
    "handed over": lambda o, task: hand_over_task(o.admin, task, o.colleague.party),
}


@pytest.mark.parametrize("step", LATER_STEPS)
def test_what_happens_later_leaves_a_past_report_alone(office, step):
    with on("02.03"):
        task = give(office, office.executor.party, "22.03")
    with on("01.04"):
        before = report(office.clerk)
    with on("02.04", 0, 1):
        LATER_STEPS[step](office, task)
        give(office, office.executor.party)
        assert report(office.clerk) == before
        assert report(office.clerk, as_of="2027-04-02") != before
        assert report(office.clerk, first="2027-04-01", last="2027-04-30")["rows"] == []
    assert before["total"]["counts"] == {"overdue": 1}


@pytest.mark.parametrize(
    ("decide", "outcome"),
    [
        (lambda o, task: accept_report(o.manager, task), "on_time"),
        (lambda o, task: send_for_rework(o.manager, task, "Дополнить"), "overdue"),
        (lambda o, task: hand_over_task(o.admin, task, o.colleague.party), "review"),
    ],
)
def test_a_report_under_review_is_not_overdue(office, decide, outcome):
    with on("02.03"):
        task = give(office, office.executor.party, "26.03")
    with on("25.03"):
        submit_report(office.executor, task, "Сделано")
    with on("02.04"):
        decide(office, task)
        assert counts(office.clerk) == {"review": 1}
        assert counts(office.clerk, as_of="2027-04-02") == {outcome: 1}


@pytest.mark.parametrize("corrected", ["26.02", "20.04"])
def test_correcting_a_cards_term_leaves_a_past_report_alone(office, corrected):
    with on("15.02"):
        task = give(office, office.executor.party, due_on=day("22.03"))
    with on("02.04"):
        correct_card(office.clerk, task.document, {"due_on": day(corrected)}, task.document.version)
        assert counts(office.clerk) == {"overdue": 1}
        assert counts(office.clerk, as_of="2027-04-02") == {}


def test_a_returned_task_is_not_held_against_the_executor(office):
    with on("02.03"):
        task = give(office, office.executor.party, "22.03")
        return_task(office.executor, task, "Не наше")
    with on("02.04"):
        reassign_task(office.manager, task, office.colleague.party)
        assert counts(office.clerk) == {"returned": 1}


def test_work_closed_from_above_is_counted_apart(office):
    with on("02.03"):
        task, put_away = (give(office, office.executor.party, "22.03") for _ in range(2))
        delegate_task(office.executor, task, Item([office.colleague.party]))
        finish(office, office.executor, task)
        close_card(office.clerk, put_away.document)
    with on("01.04"):
        found = report(office.clerk)
        listed = client_of(office.clerk).get("/api/v1/reports/discipline/tasks/", MARCH | {"outcome": "closed"})
    assert [(row["counts"], row["on_time_percent"]) for row in found["rows"]] == [
        ({"closed": 1}, None),
        ({"on_time": 1, "closed": 1}, 100),
    ]
    assert len(listed.json()["results"]) == 2


def test_a_later_handover_of_one_report_does_not_put_a_fellow_under_review(office):
    with on("02.03"):
        item = Item([office.outsider.party, office.executor.party, office.colleague.party], due_on=day("22.03"))
        _lead, reported, silent = write_resolution(office.manager, letter(office), [item]).tasks.all()
        submit_report(office.executor, reported, "Сделано")
    with on("02.04"):
        hand_over_task(office.admin, hand_over_task(office.admin, reported, office.unit), office.clerk.party)
        reassign_task(office.manager, silent, office.admin.party)
        assert counts(office.clerk) == {"review": 1, "overdue": 2}


def move(office, user, unit):
    user.party.unit = unit
    save_entry(office.admin, user.party)


def by_unit(office, **query):
    return {row["name"]: row["total"] for row in report(office.clerk, by="unit", **query)["rows"]}


def test_a_task_stays_with_the_unit_where_it_was_given(office):
    roads, parks = (Party.objects.create(name=name, is_unit=True) for name in ("Дороги", "Парки"))
    for today, unit in (("02.03", roads), ("09.03", parks), ("16.03", None)):
        with on(today):
            give(office, office.executor.party, "22.03")
            move(office, office.executor, unit)
    with on("01.04"):
        before = report(office.clerk)
        assert by_unit(office) == {"Дороги": 1, "Комитет ЖКХ": 1, "Парки": 1}
    with on("02.04"):
        move(office, office.executor, parks)
        unit = roads.pk
        delete_entry(office.admin, roads)
        assert report(office.clerk) == before
        assert by_unit(office, unit=unit) == {"Дороги": 1}


def test_an_employees_first_unit_takes_their_earlier_work(office):
    with on("02.03"):
        give(office, office.outsider.party, "22.03")
    with on("02.04"):
        move(office, office.outsider, Party.objects.create(name="По ошибке", is_unit=True))
        move(office, office.outsider, office.unit)
        assert by_unit(office, as_of="2027-04-02") == {"Комитет ЖКХ": 1}


def test_a_first_unit_and_merges_change_reports_by_unit_only_from_their_own_day(office):
    roads, twin = (Party.objects.create(name=name, is_unit=True) for name in ("Дороги", "Отдел дорог"))
    namesake = Party.objects.create(name="Executor E.")
    with on("02.03"):
        for party in (office.executor.party, namesake, twin):
            give(office, party, "22.03")
    namesake.unit = twin
    with on("02.04"):
        save_entry(office.admin, namesake)
    with on("03.04"):
        merge_parties(office.admin, twin, roads)
    with on("04.04"):
        merge_parties(office.admin, namesake, office.executor.party)
    with on("05.04"):
        assert [by_unit(office, as_of=f"2027-04-0{number}") for number in range(1, 5)] == [
            {"Комитет ЖКХ": 1, "Отдел дорог": 1, "No unit": 1},
            {"Комитет ЖКХ": 1, "Отдел дорог": 2},
            {"Комитет ЖКХ": 1, "Дороги": 2},
            {"Комитет ЖКХ": 2, "Дороги": 1},
        ]
        assert by_unit(office, as_of="2027-04-03", unit=roads.pk) == {"Дороги": 2}


@pytest.mark.parametrize("zone", ["Europe/Moscow", "Europe/Berlin", "America/Bogota"])
def test_the_term_ends_at_the_offices_midnight(office, settings, zone):
    settings.TIME_ZONE = zone
    with on("02.03"):
        in_time, too_late, _open = (give(office, office.executor.party, "22.03") for _ in range(3))
    with on("22.03", 23, 50):
        finish(office, office.executor, in_time)
    with on("23.03", 0, 10):
        finish(office, office.executor, too_late)
        assert counts(office.clerk, as_of="2027-03-22") == {"on_time": 1, "running": 2}
        assert counts(office.clerk, as_of="2027-03-23") == {"on_time": 1, "late": 1, "overdue": 1}


def test_it_counts_only_work_that_the_reader_can_see(office):
    with on("02.03"):
        give(office, office.executor.party, "22.03", access="confidential")
        both = Item([office.outsider.party, office.colleague.party], due_on=day("22.03"))
        write_resolution(office.manager, letter(office), [both, Item([office.executor.party], for_information=True)])
    with on("01.04"):
        assert counts(office.manager) == {"overdue": 3}
        assert counts(office.manager, items_only="true") == {"overdue": 2}
        assert counts(office.admin) == {"overdue": 2}


@pytest.mark.parametrize(
    ("field", "value"),
    [("first", "31.02.2027"), ("first", "0001-01-01"), ("last", "9999-12-31"), ("last", "2027-02-01"),
     ("as_of", "2027-04-02"), ("unit", "9" * 30), ("by", "\0")],
)  # fmt: skip
def test_bad_input_names_its_field(office, field, value):
    with on("01.04"):
        client, query = client_of(office.clerk), MARCH | {field: value}
        refusal = client.get("/api/v1/reports/discipline/", query)
        assert (refusal.status_code, list(refusal.json())) == (400, [field])
        assert list(client.get("/control/discipline/", query).context["form"].errors) == [field]
