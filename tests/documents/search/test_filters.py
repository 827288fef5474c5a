from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.documents.actions.refiling import refile_documents
from dms.documents.models import CustomField, Document, Journal, Kind, Rubric, Urgency
from dms.documents.search import matching
from dms.documents.search.facets import MOST_IN_A_KEY
from dms.documents.search.index import rebuild_index, stale_documents
from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import read_row
from dms.jobs.runner import run_queued
from dms.people.models import Correspondent
from dms.text.query import parse
from tests.conftest import client_of


def test_each_filter_narrows_the_list(office, register, found):
    parent = Rubric.objects.create(name="Хозяйство")
    child = Rubric.objects.create(name="Кровли", parent=parent)
    field = CustomField.objects.create(name="Район")
    sender, cosigner = (Correspondent.objects.create(name=name) for name in ("Петров", "Сидоров"))
    card = {
        "journal": Journal.objects.get(type="internal"),
        "kind": Kind.objects.create(name="Телеграмма"),
        "urgency": Urgency.objects.create(name="Молния"),
        "correspondent": sender,
    }
    more = {"summary": "Крыша", "rubrics": [child], "co_applicants": [cosigner], "custom": {"Район": "Зелёный"}}
    wanted = register_and_assign(office.clerk, card | more | {"external_id": "old-1"}, [office.unit]).pk
    Document.objects.update(due_on=timezone.localdate() - timedelta(days=1))
    other = register("Крыша", addressees=[office.unit]).pk
    Document.objects.filter(pk=other).update(state="archived")
    for parameters in [
        *({name: entry.pk} for name, entry in card.items()),
        *({"correspondent": cosigner.pk}, {"executor": office.unit.pk}, {"state": "open"}, {"overdue": "true"}),
        *({"rubric": parent.pk}, {"filed_under": child.pk}, {"external_id": "old-1"}, {"field": field.pk}),
        *({"value": "ЗЕЛЕНЫЙ"}, {"field": field.pk, "value": "зелёный"}),
    ]:
        assert found(**parameters) == found("крыши", **parameters) == [wanted], parameters
        assert client_of(office.clerk).get("/documents/", parameters).context["total"] == 1
    assert found(overdue="false") == [other]
    assert found(filed_under=parent.pk) == found(value="Заречный") == []


def test_days_begin_and_end_in_the_offices_zone(register, found):
    after_midnight = register(at=datetime(2025, 12, 31, 21, 30, tzinfo=UTC)).pk
    assert found(registered_from="2026-01-01", registered_to="2026-01-01") == [after_midnight]
    assert found(registered_to="2025-12-31") == found(registered_from="2026-01-02") == []


def test_counts_follow_the_filters(register, ask):
    roofs, roads = (Rubric.objects.create(name=name) for name in ("Кровли", "Дороги"))
    kind = Kind.objects.create(name="Телеграмма")
    register(kind=kind, rubrics=[roofs, roads])
    register(rubrics=[roofs])
    register()

    def counts(**parameters):
        groups = ask(facets=1, **parameters)["facets"].values()
        return {facet["name"]: facet["count"] for group in groups for facet in group}

    assert counts() == {"Телеграмма": 1, "Кровли": 2, "Дороги": 1, "In progress": 3}
    assert counts(filed_under=roads.pk) == {"Телеграмма": 1, "Кровли": 1, "Дороги": 1, "In progress": 1}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("journal", "9" * 30),
        ("kind", "9" * 30),
        ("filed_under", "x"),
        ("registered_from", "0001-01-01"),
        ("registered_to", "9999-12-31"),
        ("value", "\0"),
        ("cursor", "rank-x"),
    ],
)
def test_a_bad_filter_is_refused_by_name(office, name, value):
    client = client_of(office.clerk)
    reply = client.get("/api/v1/documents/", {name: value})
    assert (reply.status_code, list(reply.json())) == (400, [name])
    assert client.get("/documents/", {name: value}).status_code == 400


def test_a_row_shows_the_card_as_text(office, register):
    register("", text="Начало <i>письма</i>", correspondent=Correspondent.objects.create(name="ООО <Ромашка>"))
    page = client_of(office.clerk).get("/documents/", {"q": "ромашки"}).text
    assert "Начало &lt;i&gt;письма&lt;/i&gt;" in page
    assert "ООО &lt;<mark>Ромашка</mark>&gt;" in page


def test_an_empty_journal_says_what_to_do(office, register):
    client = client_of(office.clerk)
    assert "Register the first one" in client.get("/documents/").text
    register()
    assert "Search without filters" in client.get("/documents/", {"q": "письмо", "state": "draft"}).text


def test_the_printed_journal_lists_more_than_a_page_oldest_first(office, register):
    ids = [register("Крыша").pk for _ in range(27)]
    register("Забор")
    assert [row.pk for row in client_of(office.clerk).get("/documents/print/", {"q": "крыша"}).context["rows"]] == ids
    assert client_of(office.outsider).get("/documents/print/").context["rows"] == []


@pytest.mark.parametrize("path", ["/documents/", "/documents/print/", "/api/v1/documents/"])
@pytest.mark.parametrize("q", ["", "крыша"])
def test_queries_do_not_grow_with_the_rows(office, path, q):
    client = client_of(office.executor)

    def queries_after_adding(names):
        for name in names:
            kind, rubric, sender = (model.objects.create(name=name) for model in (Kind, Rubric, Correspondent))
            card = {"text": "Крыша", "kind": kind, "rubrics": [rubric], "correspondent": sender}
            register_and_assign(office.clerk, card, [office.executor.party])
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path, {"q": q, "facets": 1}).status_code == 200
        return len(queries)

    assert queries_after_adding("а") == queries_after_adding("бвгд")


def test_rubric_counts_follow_every_way_of_filing(office, register, ask):
    def counts(**filters):
        return {facet["name"]: facet["count"] for facet in ask(facets=1, **filters)["facets"]["rubric"]}

    rubrics = [Rubric.objects.create(name=f"R{number}") for number in range(MOST_IN_A_KEY + 1)]
    everywhere, moved = register(rubrics=rubrics), register(rubrics=rubrics[:1])
    assert counts() == counts(filed_under=rubrics[0].pk) == {rubric.name: 1 for rubric in rubrics} | {"R0": 2}
    correct_card(office.clerk, everywhere, {"rubrics": rubrics[1:3]}, None)
    refile_documents(office.admin, {moved.pk: [(rubrics[1].pk, "")]})
    assert counts() == {"R1": 2, "R2": 1}
    for filed, expected in (("R3; R1", {"R1": 3, "R2": 1, "R3": 1}), ("R2", {"R1": 2, "R2": 2})):
        cells = {"external_id": "old", "registered_at": "01.02.2026", "rubrics": filed}
        import_rows(office.admin, "old", lambda cells=cells: [read_row(cells)])
        assert counts() == expected

    Document.objects.filter(pk=moved.pk).update(rubric_key="")
    assert stale_documents() == [moved.pk]
    rebuild_index([moved.pk])
    assert counts() == {"R1": 2, "R2": 2}


@pytest.mark.parametrize("tried", [1, 5])
@pytest.mark.parametrize("days_old", [range(12, 0, -1), range(12), [0, *range(11, 0, -1)]])
def test_the_newest_hits_are_found_whether_or_not_ids_follow_dates(register, monkeypatch, days_old, tried):
    monkeypatch.setattr(matching, "RECENT_HITS", dict.fromkeys(matching.RECENT_HITS, tried))
    monkeypatch.setattr(matching, "SPANNED_SHARES", (0, 2))
    monkeypatch.setattr(matching, "MANY_HITS", 0)
    ages = {register(summary="Течёт кровля").pk: days for days in days_old}
    for pk, days in ages.items():
        Document.objects.filter(pk=pk).update(registered_at=timezone.now() - timedelta(days))
    for seen in (list(ages), list(ages)[::4]):
        documents = Document.objects.filter(pk__in=seen)
        assert matching.newest_hits(documents, parse("кровля"), 3) == sorted(seen, key=ages.get)[:3]


def test_a_large_refiling_is_counted_at_once_and_reindexed_by_a_job(office, register, ask, monkeypatch):
    monkeypatch.setattr("dms.documents.search.jobs.BATCH", 1)
    ids, rubric = [register().pk for _ in range(3)], Rubric.objects.create(name="Кровли")
    refile_documents(office.admin, {pk: [(rubric.pk, "")] for pk in ids})
    assert [facet["count"] for facet in ask(facets=1)["facets"]["rubric"]] == [3]
    assert stale_documents() == ids[:2]
    run_queued()
    assert stale_documents() == []
