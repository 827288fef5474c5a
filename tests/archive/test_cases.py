from datetime import date
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from dms.archive import reports, selectors
from dms.archive.actions import cases
from dms.archive.actions.destruction import approve_act, prepare_act, withdraw_act
from dms.archive.actions.filing import file_document, place_hold, unfile_document
from dms.archive.models import ArchiveRules, CaseFile, Placement
from dms.db.transaction import Conflict
from dms.desk.actions.cards import close_card, register_and_assign, reopen_card
from dms.documents.models import Access, Journal, Viewing
from dms.documents.numbers import count_in
from dms.inbox.models import Item
from dms.outgoing.models import RepeatingItem
from dms.people.models import Role
from tests.archive.scenes import LONG_AGO, attach, due_case, finish, finished, new_case
from tests.conftest import add_person, client_of


@pytest.mark.parametrize(
    ("fields", "from_next_year", "expected"),
    [
        ({"years": 5}, True, date(2026, 1, 1)),
        ({"years": 1}, False, date(2021, 3, 2)),
        ({"years": 4}, False, date(2024, 3, 1)),
        ({"permanent": True}, True, None),
        ({"years": 5, "condition": "после истечения договора"}, True, None),
    ],
)
def test_when_a_case_closed_on_a_leap_day_comes_due(fields, from_next_year, expected):
    case = CaseFile(closed_on=date(2020, 2, 29), **fields)
    assert case.due_on(ArchiveRules(counts_from_next_year=from_next_year)) == expected


def test_a_list_is_rolled_once_and_summed_by_retention(office):
    new_case(office, "01-01", years=None, permanent=True, volumes=2)
    new_case(office, "01-02", years=50, needs_review=True)
    new_case(office, "01-10", carried_over=True)
    with pytest.raises(ValidationError, match="already has"):
        new_case(office, "1–2")
    lines = [(line.total, line.carried_over, line.for_review) for line in reports.summary(2020)]
    assert lines == [(2, 0, 0), (1, 0, 1), (1, 1, 0), (4, 1, 1)]
    assert [cases.roll_list(office.clerk, 2020) for _twice in range(2)] == [3, 0]
    rolled = selectors.case_files().filter(year=2021)
    assert [(one.index, one.retention, one.volumes) for one in rolled] == [
        ("01-01", "Permanently", 1),
        ("01-02", "50 years ЭПК", 1),
        ("01-10", "5 years", 1),
    ]


def test_a_number_takes_the_index_of_a_listed_case(office):
    Journal.objects.filter(type="incoming").update(pattern="{case}/{n}")
    new_case(office, "01-12", timezone.localdate().year)
    client = client_of(office.clerk)

    def register(**card):
        return client.post("/api/v1/documents/", {"summary": "Письмо", **card}, format="json").json()

    assert "case_index" in register()
    assert "no such index" in register(case_index="01-13")["case_index"][0]
    assert register(case_index="1-12")["number"] == "01-12/1"
    assert count_in("02-07/15", Journal.objects.get(type="incoming")) == 15


def test_thirty_are_filed_at_once_into_volumes_and_an_open_one_is_refused(office):
    case = new_case(office)
    documents = [finished(office, sheets=20) for _one in range(30)]
    still_open = register_and_assign(office.clerk, {"summary": "В работе"})
    ids = "&".join(f"ids={one.pk}" for one in [*documents, still_open])
    page = client_of(office.clerk).post(f"/documents/file/?{ids}", {"case": case.pk}, format="multipart").text
    assert "Done: 30 of 31" in page
    assert "Only a finished document" in page
    volumes = selectors.extents(selectors.contents_of(office.clerk, case), "placement__volume")
    assert {number: extent.sheets for number, extent in volumes.items()} == {1: 240, 2: 240, 3: 120}
    assert list(selectors.unfiled(office.clerk, 2020)) == []


def test_a_closed_or_held_case_keeps_its_documents(office):
    document, late = finished(office), finished(office)
    case = due_case(office, document)
    with pytest.raises(ValidationError, match="closed"):
        file_document(office.clerk, late, case)
    with pytest.raises(Conflict, match="closed"):
        unfile_document(office.clerk, document)
    cases.reopen_case(office.clerk, case)
    place_hold(office.clerk, case, "Проверка")
    with pytest.raises(Conflict, match="on hold"):
        file_document(office.clerk, document, new_case(office, "01-13"))
    with pytest.raises(ValidationError):
        cases.close_case(office.clerk, case, date(2020, 1, 15))
    cases.close_case(office.clerk, case)
    assert Placement.objects.get().case.closed_on == date(2020, 12, 31)


def test_a_restricted_card_shows_in_its_case_only_to_those_who_see_it(office):
    ordinary, secret = finished(office, "Открытое", text="Текст"), finished(office, "Тайное", access=Access.RESTRICTED)
    attach(office, ordinary, "a:b.txt", "Открытое")
    attach(office, secret, "тайное.txt", "Тайное")
    case = due_case(office, ordinary, secret)
    act = prepare_act(office.clerk, [case])
    for user, count in ((office.admin, 1), (office.clerk, 2)):
        client = client_of(user)
        assert ("Тайное" in client.get(case.get_absolute_url()).text) == (count == 2)
        assert client.get(f"/api/v1/archive/cases/{case.pk}/").json()["documents"] == count
        assert client.get(f"/api/v1/archive/acts/{act.pk}/").json()["preview"]["unseen_documents"] == 2 - count
        names = ZipFile(BytesIO(client.get(f"/archive/cases/{case.pk}/export.zip").getvalue())).namelist()
        folder = "Volume 1/0001 " + ordinary.number.replace("/", "_")
        assert {f"{folder}/Text.txt", f"{folder}/1 a_b.txt", "Contents list.xlsx"} <= set(names)
        assert len(names) == 2 + count
        assert reports.volume_report(user, 2020)[-1].quarters == [count, 0, 0, 0]
    assert list(Viewing.objects.values_list("login", "what")) == [("clerk", "export")]


def test_only_what_is_due_and_free_goes_on_an_act(office):
    document = finished(office)
    case, reviewed = due_case(office, document), due_case(office, index="02-01", needs_review=True)
    young, lasting = (
        due_case(office, index="02-02", years=50),
        due_case(office, index="02-03", years=None, permanent=True),
    )
    assert [row.case for row in selectors.due_rows(office.clerk)] == [case, reviewed]
    assert [row.case for row in selectors.inventory_rows(office.clerk, 2020, permanent=False)] == [young]
    assert [row.case for row in selectors.inventory_rows(office.clerk, 2020, permanent=True)] == [lasting]
    for kept in (young, lasting):
        with pytest.raises(Conflict, match="not run out"):
            prepare_act(office.clerk, [case, kept])
    with pytest.raises(ValidationError, match="minutes"):
        prepare_act(office.clerk, [reviewed])
    act = prepare_act(office.admin, [case, reviewed], "№ 1 от 11.01.2027")
    with pytest.raises(Conflict, match="destruction act"):
        cases.save_case(office.clerk, case, years=1)
    for user in (office.admin, office.clerk, add_person("deputy", Role.MANAGER, manager=office.manager.party)):
        with pytest.raises(PermissionDenied):
            approve_act(user, act)
    reopen_card(office.clerk, document, "Жалоба")
    with pytest.raises(Conflict, match="in progress"):
        approve_act(office.manager, act)
    withdraw_act(office.manager, act)
    assert [bool(row.obstacle) for row in selectors.due_rows(office.clerk)] == [True, False]


def test_an_act_is_drawn_up_by_one_who_sees_every_card_and_counts_them_all(office):
    secret = finished(office, "Тайна", access=Access.RESTRICTED)
    attach(office, secret, "тайна.txt", "Тайна")
    case = due_case(office, finished(office), secret)
    for user in (office.admin, add_person("second", Role.CLERK)):
        with pytest.raises(Conflict, match="may not see"):
            prepare_act(user, [case])
    act, head = prepare_act(office.clerk, [case]), client_of(office.manager)
    whole = head.get(f"/api/v1/archive/acts/{act.pk}/").json()
    assert [whole["preview"][name] for name in ("documents", "unseen_documents", "files")] == [2, 2, 1]
    assert whole["cases"][0]["documents"] == 2
    page = client_of(office.admin).get(act.get_absolute_url()).text
    assert "may not open: 1." in page
    assert "Documents: 2." in page
    assert "Тайна" not in page


def test_a_document_finished_anew_restarts_the_retention_of_its_case(office):
    case = due_case(office, document := finished(office))
    reopen_card(office.clerk, document, "Жалоба")
    close_card(office.clerk, document, "Рассмотрена")
    with pytest.raises(Conflict, match="finished after it was closed"):
        prepare_act(office.clerk, [case])
    cases.reopen_case(office.clerk, case)
    cases.close_case(office.clerk, case)
    assert selectors.due_rows(office.clerk) == []


def test_a_letter_waiting_in_the_inbox_keeps_the_card_that_it_was_taken_from(office):
    case = due_case(office, document := finished(office, access=Access.RESTRICTED))
    Item.objects.create(state=Item.State.READY, document=document)
    with pytest.raises(Conflict, match="in progress"):
        prepare_act(office.clerk, [case])


def test_an_order_whose_item_still_repeats_keeps_its_case(office):
    order = register_and_assign(office.clerk, {"summary": "Приказ"}, [office.executor.party], at=LONG_AGO)
    case, today = due_case(office, finish(office, order)), timezone.localdate()
    assert not selectors.obstacles([case])
    RepeatingItem.objects.create(task=order.tasks.get(), period="monthly", first_due_on=today, next_on=today)
    assert case.pk in selectors.obstacles([case])
