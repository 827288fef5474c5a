import re
from datetime import date, datetime
from io import BytesIO

import openpyxl
import pytest
from django.core.exceptions import ValidationError
from django.template import RequestContext, Template
from django.test import RequestFactory

from dms.people.models import Party
from dms.web.tables import Column, Table, list_view
from dms.web.tables import table as table_module

pytestmark = pytest.mark.django_db


class PartyTable(Table):
    columns = [
        Column("name", "Name", order_by="name", note="position", note_label="Position"),
        Column("position", "Position", order_by="position", optional=True),
        Column("left", "Left", "left_on", order_by="left_on"),
    ]


@pytest.fixture
def parties():
    """Sixty, with many equal or empty values."""
    days = [None, date(2026, 3, 2), date(2026, 1, 5)]
    for index in range(60):
        Party.objects.create(name=f"Person {index:02}", position=["", "Clerk"][index % 2], left_on=days[index % 3])
    return Party.objects.filter(name__startswith="Person")


def asking(**query):
    return RequestFactory().get("/", query)


def walk(rows, **query):
    found, cursor = [], ""
    while cursor is not None:
        page = PartyTable(rows, asking(cursor=cursor, **query)).current_page()
        found, cursor = [*found, *page.rows], page.next_cursor
    return found


def drawn(table):
    return Template("{% table table %}").render(RequestContext(table.request or asking(), {"table": table}))


@pytest.mark.parametrize("source", [lambda rows: rows, list])
@pytest.mark.parametrize("order", ["name", "-name", "position", "-position", "left", "-left", "unknown"])
def test_paging_in_any_order_gives_every_row_once(parties, source, order):
    assert sorted(one.pk for one in walk(source(parties), order=order)) == sorted(one.pk for one in parties)


@pytest.mark.parametrize("source", [lambda rows: rows, list])
def test_empty_values_come_last_in_both_directions(parties, source):
    early, late = [date(2026, 1, 5)] * 20, [date(2026, 3, 2)] * 20
    assert [one.left_on for one in walk(source(parties), order="left")] == early + late + [None] * 20
    assert [one.left_on for one in walk(source(parties), order="-left")] == late + early + [None] * 20


def test_a_made_up_cursor_is_refused(parties):
    with pytest.raises(ValidationError):
        PartyTable(parties, asking(order="left", cursor="row--1")).current_page()


def test_the_download_is_the_whole_list_in_the_order_on_screen(parties, monkeypatch):
    monkeypatch.setattr(table_module, "BATCH", 7)
    request = asking(order="-name", export="xlsx")
    book = openpyxl.load_workbook(BytesIO(list_view(request, PartyTable(parties, request), "People").content))
    header, *rows = book.active.values
    assert header == ("Name", "Position", "Left")
    assert [row[0] for row in rows] == [one.name for one in walk(parties, order="-name")]
    assert rows[0] == ("Person 59", "Clerk", datetime(2026, 1, 5))  # noqa: DTZ001


def test_a_list_too_long_to_print_says_so(parties, monkeypatch):
    monkeypatch.setattr(table_module, "MOST_PRINTED", 40)
    assert "Only the first 40 rows" in drawn(PartyTable(parties, asking(whole=1)))


def test_the_chosen_columns_are_shown(parties):
    def headings(**query):
        return re.findall(r'<th scope="col" class="col-(\w+)', drawn(PartyTable(parties, asking(**query))))

    assert headings() == headings(columns="unknown") == ["name", "left"]
    assert headings(columns=["position", "name"]) == ["name", "position"]


def test_text_stays_text():
    column = Column("text", "<i>", link="text", note="text", style=lambda row: row["text"])
    assert not {"<b>", "<i>"} & set(re.findall("<.>", drawn(Table([{"text": '"><b>'}], columns=[column]))))
