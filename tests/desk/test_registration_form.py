"""The clerk's form, in a browser and as the requests that it sends."""

from datetime import date

from django.conf import settings
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from dms.desk.actions.cards import correct_card, register_and_assign
from dms.documents.models import Document, Journal, Kind
from dms.people.models import Correspondent, Role
from tests.browser import choose
from tests.conftest import PASSWORD, add_person, client_of


def submit(client, key, **typed):
    """`key` stands for the CSRF token, which differs with each showing of the form."""
    form = {"journal": Journal.objects.get(type="incoming").pk, "access": "ordinary", "summary": "Письмо"}
    return client.post("/documents/new/", form | typed | {"csrfmiddlewaretoken": key}, format="multipart")


def type_with_tabs(page, first, *others):
    page.keyboard.type(first)
    for text in others:
        page.keyboard.press("Tab")
        page.keyboard.type(text)


def test_a_double_click_beside_a_colleague_gives_two_consecutive_numbers(office):
    clerk, colleague = client_of(office.clerk), client_of(add_person("second", Role.CLERK))
    sender = {"correspondent": Correspondent.objects.create(name="Тепло").pk, "sender_number": "7"}
    first, other, second = (
        submit(clerk, key="a", **sender),
        submit(colleague, key="b"),
        submit(clerk, key="a", **sender),
    )
    assert first.url == second.url != other.url
    assert sorted(Document.objects.values_list("number", flat=True)) == ["01-12/1", "01-12/2"]


def test_the_same_sender_number_and_date_warn_but_no_number_does_not(office):
    clerk = client_of(office.clerk)
    letter = {"correspondent": Correspondent.objects.create(name="Тепло").pk, "sender_date": "2026-03-01"}
    assert [submit(clerk, key=key, sender_number="б/н", **letter).status_code for key in "ab"] == [302, 302]
    assert submit(clerk, key="c", sender_number="7/а", **letter).status_code == 302
    assert "may be a duplicate" in submit(clerk, key="d", sender_number="7/А", **letter).text
    original = Document.objects.get(sender_number="7/а")
    assert submit(clerk, key="d", sender_number="7/А", duplicate_seen=original.pk, **letter).status_code == 302
    copy = clerk.get(f"/api/v1/documents/{Document.objects.latest('id').pk}/").json()
    assert copy["possible_duplicates"] == [original.pk]


def test_registering_by_keyboard_with_a_new_sender(office, browse):
    page = browse(office.clerk)
    page.goto("/documents/new/")
    expect(page.locator("#hints-kind")).to_contain_text("No suggestions yet")
    type_with_tabs(page, "Просим согласовать <b>график</b>.", "О графике", "ООО «Тепло»\n")
    expect(page.locator("#id_new_address")).to_be_visible()
    type_with_tabs(page, "", "ул. Мира, 1", "7/а\n")
    choose(page, "executors", "Executor")
    page.keyboard.press("Control+Enter")

    expect(page.locator(".notice.success")).to_have_text("Registered as 01-12/1.")
    expect(page.locator(".viewer .prose")).to_have_text("Просим согласовать <b>график</b>.")
    document = Document.objects.get()
    assert (str(document.correspondent), document.sender_number) == ("ООО «Тепло» (ул. Мира, 1)", "7/а")
    assert document.tasks.get().appointed == office.executor.party

    page.goto("/documents/new/")
    expect(page.locator("#id_summary")).to_be_empty()
    choose(page, "correspondent", "Тепло")
    page.fill("#id_sender_number", "7/а")
    expect(page.locator("#sender-hints")).to_contain_text("01-12/1")


def test_a_failed_save_loses_no_typing(office, browse):
    Kind.objects.create(name="Письмо")
    page = browse(office.clerk)
    page.goto("/documents/new/")
    expect(page.locator("#id_text")).to_be_focused()
    type_with_tabs(page, "Длинный текст", "", "Новый отправитель\n")
    expect(page.locator("#id_new_address")).to_be_visible()
    choose(page, "kind", "Письмо")
    page.fill("#id_due_on", "2001-01-01")
    page.keyboard.press("Control+Enter")
    expect(page.locator("[data-field=due_on] .errorlist")).to_be_visible()
    assert not Correspondent.objects.exists()

    page.fill("#id_due_on", "")
    Session.objects.all().delete()
    page.keyboard.press("Control+Enter")
    page.fill("[name=username]", "clerk")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#id_text")).to_have_value("Длинный текст")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.success")).to_be_visible()
    document = Document.objects.get()
    assert (document.kind.name, document.correspondent.name) == ("Письмо", "Новый отправитель")


def test_two_editors_keep_each_others_changes(office, browse):
    document = register_and_assign(
        office.clerk, {"summary": "Письмо", "text": "Первая строка\nВторая", "sender_date": date(2026, 3, 1)}
    )
    page = browse(office.clerk)
    page.goto(f"/documents/{document.pk}/edit/")
    page.fill("#id_sender_number", "7")
    correct_card(add_person("second", Role.CLERK), document, {"summary": "Уточнено коллегой", "text": "Новый текст"}, 1)
    page.keyboard.press("Control+Enter")

    expect(page.locator(".notice.warning")).to_contain_text("Уточнено коллегой")
    expect(page.locator("#id_sender_number")).to_have_value("7")
    assert Document.objects.get().sender_number == ""
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.success")).to_be_visible()
    saved = Document.objects.get()
    assert (saved.summary, saved.body.text, saved.sender_number) == ("Уточнено коллегой", "Новый текст", "7")
    page.click("#history summary")
    expect(page.locator("#history li").first).to_contain_text("Sender's number: 7")


def test_a_reply_from_draft_to_dispatch(office, browse):
    card = {"summary": "Жалоба", "journal": Journal.objects.get(type="appeals")}
    card["correspondent"] = Correspondent.objects.create(name="Иванова А.П.")
    appeal = register_and_assign(office.clerk, card, [office.executor.party])
    executor = browse(office.executor)
    executor.goto(appeal.get_absolute_url())
    executor.get_by_role("button", name="Prepare reply").click()
    executor.fill("#id_text", "Фонари починены.")
    executor.get_by_role("button", name="Save", exact=True).click()
    expect(executor.locator(".facts").first).to_contain_text("Иванова А.П.")

    clerk = browse(office.clerk)
    clerk.goto(appeal.get_absolute_url())
    clerk.locator("#links a").click()
    clerk.get_by_role("link", name="Go on with the draft").click()
    clerk.click("button.primary")
    clerk.get_by_role("link", name="Dispatch", exact=True).click()
    clerk.click("button.primary")
    expect(clerk.locator("#links")).to_contain_text("Completed")


def test_a_draft_keeps_its_executors_in_order(office):
    clerk, chosen = client_of(office.clerk), [office.outsider.party, office.executor.party]
    submit(clerk, key="a", draft="1", executors=[party.pk for party in chosen])
    assert clerk.get(f"/documents/{Document.objects.get().pk}/edit/").context["form"].initial["executors"] == chosen


def test_a_complaint_with_two_files_of_one_name_outlives_the_session(office, browse):
    page = browse(office.clerk)
    page.goto("/documents/new/")
    page.fill("#id_text", "Помогите, у нас вторую неделю нет воды.")
    offer = page.locator("#journal-hint button")
    expect(offer).to_have_text("Обращения граждан")
    expect(page.locator("#id_journal option:checked")).to_have_text("Входящие")
    offer.click()
    expect(offer).to_have_count(0)
    files = [{"name": "скан.txt", "mimeType": "text/plain", "buffer": text} for text in (b"one", b"two")]
    page.set_input_files("input[type=file]", files)
    expect(page.locator(".upload")).to_have_count(2)

    Session.objects.all().delete()
    page.click("#card-form button.primary")
    page.fill("[name=username]", "clerk")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#rescued")).to_be_visible()
    expect(page.locator(".upload")).to_have_count(2)
    page.click("#card-form button.primary")
    expect(page.locator(".notice.success")).to_have_text("Registered as ОГ-1.")
    assert sorted(Document.objects.get().attachments.values_list("name", "version")) == [
        ("скан (2).txt", 1),
        ("скан.txt", 1),
    ]


def test_typing_outlives_signing_in_again_from_the_notice(office, browse):
    page = browse(office.clerk)
    page.goto("/documents/new/")
    page.context.clear_cookies(name=settings.SESSION_COOKIE_NAME)
    page.fill("#id_text", "Помогите, у нас вторую неделю нет воды.")
    page.click("#signed-out a")
    page.fill("[name=username]", "clerk")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#id_text")).to_have_value("Помогите, у нас вторую неделю нет воды.")
