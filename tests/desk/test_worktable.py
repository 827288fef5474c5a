from datetime import timedelta
from io import BytesIO

import openpyxl
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from dms.desk.actions.cards import annul_card, register_and_assign
from dms.desk.journal_table import JournalTable
from dms.documents.actions.registration import save_draft
from dms.documents.models import Document, Journal, Viewing
from dms.resolutions.actions.assignments import Item, write_resolution
from dms.resolutions.models import Task
from tests.browser import choose
from tests.conftest import PASSWORD, client_of


def letters(office, count, **card):
    return [register_and_assign(office.clerk, {"summary": f"Письмо {index}", **card}) for index in range(count)]


def ticked(path, documents):
    return f"{path}?" + "&".join(f"ids={one.pk}" for one in documents)


def walk(client, **query):
    rows, cursor = [], ""
    while cursor is not None:
        page = client.get("/documents/", {**query, "cursor": cursor}).context["page"]
        rows, cursor = [*rows, *page.rows], page.next_cursor
    return rows


@pytest.mark.parametrize("q", ["", "письмо"])
def test_numbers_sort_as_numbers_across_pages(office, q):
    made = letters(office, 27)
    assert walk(client_of(office.clerk), order="number", q=q) == made
    assert walk(client_of(office.clerk), order="-number", q=q) == made[::-1]


def test_every_sortable_column_lists_each_document_once(office):
    made, client = letters(office, 3), client_of(office.clerk)
    write_resolution(office.clerk, made[0], [Item([office.executor.party, office.colleague.party])])
    for column in JournalTable.columns:
        assert sorted(walk(client, order=column.name), key=lambda row: row.pk) == made, column.name
    assert walk(client, order="-executor")[0] == made[0]


@pytest.mark.parametrize("path", ["/documents/", "/documents/print/"])
def test_a_row_names_its_executors_and_resolution(office, path):
    [letter] = letters(office, 1)
    write_resolution(office.clerk, letter, [Item([office.executor.party, office.unit], "Дать <b>ответ</b>")])
    page = client_of(office.clerk).get(path).text
    assert "Executor; Комитет ЖКХ" in page
    assert "Дать &lt;b&gt;ответ&lt;/b&gt;" in page


def test_print_names_its_filters_and_the_drafts_that_it_leaves_out(office):
    internal = Journal.objects.get(type="internal")
    made = letters(office, 1, journal=internal)
    save_draft(office.clerk, {"summary": "Письмо", "journal": internal})
    client, today = client_of(office.clerk), timezone.localdate()
    reply = client.get("/documents/print/", {"journal": internal.pk, "registered_to": today, "q": "письмо"})
    assert reply.context["rows"] == made
    for words in (f"<h1>{internal}</h1>", f"until: {today:%d.%m.%Y}", "Search: письмо", "Drafts left out: 1"):
        assert words in reply.text
    assert len(client.get("/documents/print/", {"state": "draft"}).context["rows"]) == 1


def test_the_chosen_columns_are_remembered_and_printed(office):
    client = client_of(office.clerk)
    client.get("/documents/", {"columns": ["number", "kind"]})
    for path in ("/documents/", "/documents/print/"):
        assert [column.name for column in client.get(path).context["table"].shown] == ["number", "kind"]


def test_a_saved_view_keeps_its_columns_to_itself(office):
    client = client_of(office.clerk)
    view = client.post("/documents/views/", {"name": "Виды", "query": "columns=kind"}, "multipart", follow=True)
    assert [column.name for column in view.context["table"].shown] == ["kind"]
    assert "summary" in [column.name for column in client.get("/documents/").context["table"].shown]


def test_a_saved_view_is_its_owners_alone(office):
    mine, other = client_of(office.clerk), client_of(office.manager)
    for state in ("draft", "open"):
        reply = mine.post(
            "/documents/views/", {"name": "Мои", "query": f"state={state}&cursor=x"}, "multipart", follow=True
        )
    [view] = reply.context["views"]
    assert (view.query, reply.context["view"]) == ("state=open", view)
    other.post(f"/documents/views/{view.pk}/delete/")
    assert other.get("/documents/").context["views"] == []
    assert mine.get("/documents/").context["views"] == [view]
    assert mine.post(f"/documents/views/{view.pk}/delete/", follow=True).context["views"] == []


def test_assigning_together_accounts_for_each_refusal_and_repeats_nothing(office):
    good, annulled, complaint = made = letters(office, 3)
    annul_card(office.clerk, annulled, "Ошибка")
    Document.objects.filter(pk=complaint.pk).update(subject=office.executor.party)
    client, form = client_of(office.clerk), {"executors": [office.executor.party_id]}
    reply = client.post(ticked("/documents/assign/", made), form, "multipart")
    assert "Done: 1 of 3." in reply.text
    assert [row["document"] for row in reply.context["refused"].rows] == [annulled, complaint]
    assert "Done: 0 of 3." in client.post(ticked("/documents/assign/", made), form, "multipart").text
    assert [task.document for task in Task.objects.all()] == [good]


def test_what_was_typed_is_kept_when_every_ticked_row_refuses_it(office):
    past = timezone.localdate() - timedelta(10)
    form = {"executors": [office.executor.party_id], "text": "Долго набранное поручение", "due_on": past}
    reply = client_of(office.clerk).post(ticked("/documents/assign/", letters(office, 2)), form, "multipart")
    assert "Done: 0 of 2." in reply.text
    assert "Долго набранное поручение</textarea>" in reply.text


def test_closing_together_leaves_an_appeal_that_has_no_reason(office):
    made = [*letters(office, 1), *letters(office, 1, journal=Journal.objects.get(type="appeals"))]
    client_of(office.clerk).post(ticked("/documents/close/", made), {}, "multipart")
    assert list(Document.objects.order_by("id").values_list("state", flat=True)) == ["completed", "open"]


def test_a_ticked_card_that_is_hidden_is_counted_but_not_named(office):
    [secret] = letters(office, 1, access="restricted")
    reply = client_of(office.manager).post(
        ticked("/documents/assign/", [secret]), {"executors": [office.unit.pk]}, "multipart"
    )
    assert (reply.context["missing"], reply.context["refused"], Task.objects.count()) == (1, [], 0)


def test_the_way_back_stays_on_the_site(office):
    reply = client_of(office.clerk).post(ticked("/documents/close/", letters(office, 1)) + "&back=//example.org/")
    assert reply.url == "/documents/"


def test_ticked_rows_alone_are_printed_and_downloaded(office):
    made, client = letters(office, 3), client_of(office.clerk)
    assert client.get(ticked("/documents/print/", made[:2])).context["rows"] == made[:2]
    book = client.get(ticked("/export/journal.xlsx", made[:2]))
    assert openpyxl.load_workbook(BytesIO(book.getvalue())).worksheets[0].max_row == 3


def test_a_preview_of_a_restricted_card_is_logged(office):
    [secret] = letters(office, 1, access="restricted")
    client_of(office.clerk).get(f"/documents/{secret.pk}/preview/")
    assert Viewing.objects.get().document == secret


def test_the_journal_is_worked_from_the_keyboard(office, browse):
    made = letters(office, 20, due_on=timezone.localdate() + timedelta(60))
    page = browse(office.clerk)
    # What a browser leaves of a 1366 x 768 screen.
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto("/documents/")
    expect(page.locator(".journal tbody tr").nth(14)).to_be_in_viewport(ratio=1)
    for key in ("j", "x", "Space", "ArrowDown", "x"):
        page.keyboard.press(key)
    expect(page.locator("#preview")).to_contain_text("Письмо 18")
    page.keyboard.press("Escape")
    page.click("#selected >> text=Assign")
    choose(page, "executors", "Colleague")
    page.click("main button.primary")
    expect(page.locator(".notice.success")).to_have_text("Done: 2 of 2.")
    assert {task.document for task in Task.objects.all()} == set(made[-2:])


def test_a_search_keeps_its_words_and_shows_the_filter_that_holds_it_back(office, browse):
    letters(office, 2)
    page = browse(office.clerk)
    page.goto("/documents/")
    page.click("[data-toggle-filters]")
    page.locator("#id_executor-ts-control").press_sequentially("Nobody")
    page.click("[data-toggle-filters]")
    page.fill("[type=search]", "письмо")
    page.keyboard.press("Enter")
    expect(page.locator("#id_executor-ts-control")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.press("Backspace")
    page.press("[type=search]", "Control+Enter")
    expect(page.locator(".journal mark").first).to_have_text("Письмо")


def test_a_large_journal_is_counted_when_a_menu_is_opened(office, browse, monkeypatch):
    monkeypatch.setattr("dms.documents.search.choices.MOST_COUNTED_UNASKED", 3)
    letters(office, 3)
    page = browse(office.clerk)
    page.goto("/documents/")
    expect(page.locator("#total")).to_have_text("Documents: 3")
    letters(office, 2)
    for pressed in ("#total", ".facets summary >> text=State"):
        page.reload()
        expect(page.locator("#total")).to_have_text("Documents: 3+")
        page.click(pressed)
        expect(page.locator("#total")).to_have_text("Documents: 5")
    expect(page.locator(".facets[open] a")).to_have_text("In progress 5")


def test_a_count_that_fails_says_so_and_can_be_asked_for_again(office, browse, monkeypatch):
    monkeypatch.setattr("dms.documents.search.choices.MOST_COUNTED_UNASKED", 1)
    letters(office, 2)
    page = browse(office.clerk)
    page.goto("/documents/")
    page.route("**/documents/", lambda route: route.fulfill(status=503), times=1)
    page.click(".facets summary >> text=State")
    expect(page.locator(".facets[open]")).to_contain_text("The count failed")
    page.press("#total", "Enter")
    expect(page.locator("#total")).to_have_text("Documents: 2")
    expect(page.locator("#total")).to_be_focused()


def test_an_ended_session_is_announced_and_no_menu_shows_the_sign_in_page(office, browse):
    letters(office, 1)
    page = browse(office.clerk)
    page.goto("/documents/?state=open&q=")
    page.context.clear_cookies()
    page.click(".export summary")
    expect(page.locator("#signed-out")).to_be_in_viewport()
    expect(page.locator("[name=password]")).to_have_count(0)
    page.click("text=Sign in again")
    page.fill("[name=username]", office.clerk.username)
    page.fill("[name=password]", PASSWORD)
    page.click("button.primary")
    page.wait_for_url("**/documents/?state=open&q=")
