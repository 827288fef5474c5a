from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from dms.desk.actions.cards import register_and_assign
from dms.documents.models import Document
from dms.documents.search.index import stale_documents
from dms.documents.visibility import visible_to
from dms.exchange.importer.pipeline import import_rows
from dms.exchange.readers.rows import read_row
from dms.people.models import Party, operator
from dms.staffing.actions.merges import merge_parties
from tests.conftest import client_of


def import_cards(*cards):
    rows = [
        {"external_id": str(n), "registered_at": "01.02.2026", "completed_at": ""} | one for n, one in enumerate(cards)
    ]
    return import_rows(operator(), "old", lambda: map(read_row, rows))


@pytest.mark.parametrize("by_page", [True, False])
def test_the_survivor_gets_the_work_and_later_imports(office, by_page):
    survivor = office.executor.party
    first = {"executors": "В. Кимм", "addressee": f"В. Кимм; {survivor.name}", "access": "ДСП"}
    import_cards(first)
    extra, client = Party.objects.get(name="В. Кимм"), client_of(office.admin)
    if by_page:
        client.post("/employees/merge/", {"extra": extra.pk, "into": survivor.pk}, format="multipart")
    else:
        assert client.post(f"/api/v1/employees/{extra.pk}/merge/", {"into": survivor.pk}).status_code == 204
    card = visible_to(office.executor).get()
    assert card.addressees == [card.tasks.get().appointed] == [survivor] and stale_documents() == []

    again = import_cards(first | {"completed_at": "05.02.2026"}, {"executors": "Кимм В."})
    assert (again.updated, again.added, again.conflicts) == (1, 1, 0)
    assert sorted(survivor.tasks.values_list("state", flat=True)) == ["done", "open"]
    assert not Party.objects.filter(key__contains="кимм").exists()


def test_units_bring_their_members_and_head(office):
    survivor = Party.objects.create(name="ЖКХ", is_unit=True, unit=office.unit)
    merge_parties(office.admin, office.unit, survivor)
    survivor.refresh_from_db()
    assert (survivor.manager, survivor.unit, survivor.members.count()) == (office.manager.party, None, 2)


def test_refusals(office):
    extra, leaver = Party.objects.create(name="Кимм"), Party.objects.create(name="Зуев", left_on=date(2026, 1, 1))
    register_and_assign(office.clerk, {"summary": "Shared"}, [extra, office.executor.party])
    register_and_assign(office.clerk, {"summary": "Complaint", "subject": office.outsider.party}, [extra])
    with pytest.raises(PermissionDenied):
        merge_parties(office.clerk, extra, office.colleague.party)
    for one, into, words in [
        (extra, extra, "another"),
        (extra, office.admin.party, "your own entry"),
        (extra, leaver, "has left"),
        (leaver, extra, "has left"),
        (office.unit, extra, "is a unit"),
        (extra, office.executor.party, Document.objects.get(summary="Shared").number),
        (extra, office.outsider.party, Document.objects.get(summary="Complaint").number),
    ]:
        with pytest.raises(ValidationError, match=words):
            merge_parties(office.admin, one, into)
    assert extra.tasks.count() == 2
