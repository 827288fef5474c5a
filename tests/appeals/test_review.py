import html
import re
from datetime import date, timedelta
from io import BytesIO
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dms.appeals.actions.particulars import set_source
from dms.appeals.actions.reception import record_reception
from dms.control.reports.periods import DateRange
from dms.db.transaction import change
from dms.documents.actions.completion import mark_completed
from dms.documents.actions.links import link_documents
from dms.documents.actions.refiling import refile_documents
from dms.documents.models import Filing, Rubric
from dms.people.models import Correspondent
from tests.appeals.scenes import new_appeal, rubric
from tests.conftest import client_of
from tests.control.scenes import appeal, day, give, letter, on

QUARTER = {"first": "2027-01-01", "last": "2027-03-31"}


def rows(user, by):
    review = client_of(user).get("/api/v1/reports/appeals/", QUARTER | {"by": by}).json()
    return {row["name"]: row["counts"] for row in review["rows"]}


@pytest.fixture
def answered(office):
    national = Rubric.objects.create(name="Коммунальное хозяйство", code="0005.0005.0056.1147")
    heating, water = (Rubric.objects.create(name=name, maps_to=national) for name in ("Отопление", "Вода"))
    with on("10.02"):
        both = appeal(office, rubrics=[heating, water], due_on=day("01.03"))
        give(office, office.executor.party, document=both)
        Filing.objects.filter(rubric=heating).update(result="supported")
        with change():
            mark_completed(office.clerk, both)
        letter(office, rubrics=[heating])
    with on("31.03", 23, 50):
        give(office, office.unit, document=appeal(office, rubrics=[heating], due_on=day("02.04")))
        appeal(office, due_on=day("20.04"), access="confidential")
    with on("01.04", 0, 10):
        appeal(office, rubrics=[water])
    with on("05.04"):
        yield both


def test_by_rubric_unit_and_period(office, answered):
    assert rows(office.clerk, "rubric") == {
        "Отопление": {"supported": 1, "undecided": 1},
        "Вода": {"undecided": 1},
        "No rubric": {"undecided": 1},
    }
    assert rows(office.admin, "national") == {"Коммунальное хозяйство": {"supported": 1, "undecided": 2}}
    assert rows(office.clerk, "unit") == {"Комитет ЖКХ": {"on_time": 1, "overdue": 1}, "No unit": {"running": 1}}
    assert rows(office.admin, "period") == {"01.2027": {}, "02.2027": {"on_time": 1}, "03.2027": {"overdue": 1}}
    assert rows(office.outsider, "rubric") == {}


def test_a_later_change_to_the_rubric_list_leaves_the_period_as_it_was(office, answered):
    before = rows(office.clerk, "rubric")
    refile_documents(office.admin, {answered.pk: [(Rubric.objects.create(name="Горячая вода").pk, "")]})
    assert rows(office.clerk, "rubric") == before


@pytest.mark.parametrize("by", ["rubric", "national", "unit", "period"])
def test_every_figure_equals_the_list_that_it_opens(office, answered, by):
    client = client_of(office.clerk)
    page = client.get("/control/appeals/", QUARTER | {"by": by}).text
    figures = re.findall(r'href="(/control/appeals/\w+/[^"]+)"[^>]*>(?:<strong>|<span[^>]*>)?(\d+)<', page)
    assert len(figures) >= 5
    for url, count in figures:
        url = html.unescape(url)
        assert len(client.get(url).context["table"].current_page().rows) == int(count)
        assert len(client.get(url.replace("/control/", "/api/v1/reports/")).json()["results"]) == int(count)
        assert openpyxl.load_workbook(BytesIO(client.get(f"{url}&export=1").content)).active.max_row == int(count) + 1
    assert client.get("/control/appeals/", QUARTER | {"by": by, "export": "xlsx"}).content.startswith(b"PK")


@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(0, 70) | st.integers(0, 2000))
def test_the_parts_of_a_period_cover_it_exactly(first, days):
    period = DateRange(first, first + timedelta(days))
    parts = list(period.parts().values())
    assert (parts[0].first, parts[-1].last) == (period.first, period.last)
    assert all(one.first <= one.last == after.first - timedelta(1) for one, after in pairwise(parts))


@pytest.mark.parametrize("by", ["source", "trait", "rubric", "period"])
def test_sources_traits_and_last_year_each_equal_their_list(office, time_machine, by):
    governor = Correspondent.objects.create(name="Губернатор")
    time_machine.move_to("2026-02-10")
    first = new_appeal(office, rubric("Прошлогодняя"))
    time_machine.move_to("2027-02-10")
    repeat = new_appeal(office, rubric("Свет"), co_applicants=[first.correspondent])
    link_documents(office.clerk, repeat, "repeat", first)
    set_source(office.clerk, repeat, forwarder=governor, report_expected=True)
    record_reception(office.clerk, applicant=first.correspondent, official=office.manager.party, summary="Устно")
    clerk, query = client_of(office.clerk), QUARTER | {"by": by}
    review = clerk.get("/api/v1/reports/appeals/", query).json()
    expected = {
        "source": [(1, 1), (1, 0)],
        "trait": [(1, 0), (1, 1), (1, 0), (1, 0), (0, 0), (1, 0)],
        "rubric": [(1, 0), (1, 0), (0, 1)],
        "period": [(0, 0), (2, 1), (0, 0)],
    }
    assert sorted((row["total"], row["last_year"]["total"]) for row in review["rows"]) == sorted(expected[by])
    assert review["unmapped"] == (["Свет"] if by == "rubric" else [])
    for row in [*review["rows"], *(one["last_year"] for one in review["rows"])]:
        listed = clerk.get("/api/v1/reports/appeals/documents/", query | row["filters"]).json()["results"]
        assert len(listed) == row["total"]


def test_last_years_february_is_whole():
    assert DateRange(date(2029, 2, 1), date(2029, 2, 28)).year_before().last == date(2028, 2, 29)
