"""The pickers, in a browser."""

from playwright.sync_api import expect

from dms.documents.models import Document
from dms.people.models import Correspondent, Party
from tests.browser import choose


def type_in(page, field, text):
    page.focus(f"#id_{field}-ts-control")
    page.keyboard.type(text)


def chosen(page, field):
    return page.locator(f"[data-field={field}] .item")


def test_typed_text_is_neither_lost_nor_taken_for_another_name(office, browse):
    Correspondent.objects.create(name="Абрамова А.В.")
    Party.objects.create(name="Иванова Анна Петровна")
    page = browse(office.clerk)
    page.goto("/documents/new/")
    type_in(page, "correspondent", "Абрамова А.В.")
    page.click("#id_summary")
    expect(chosen(page, "correspondent")).to_have_text("Абрамова А.В.")
    type_in(page, "correspondent", "Новый")
    page.click("#id_summary")
    expect(chosen(page, "correspondent")).to_have_text("Новый")
    type_in(page, "correspondent", "Абрамов А.В.")
    page.keyboard.press("Tab")
    expect(chosen(page, "correspondent")).to_have_text("Абрамов А.В.")

    type_in(page, "executors", "Петров")
    page.keyboard.press("Tab")
    expect(page.locator("#id_executors-ts-dropdown .option")).to_have_text("Иванова Анна Петровна")
    page.fill("#id_summary", "Письмо")
    page.keyboard.press("Control+Enter")
    unsettled = page.locator("#id_executors-ts-control:invalid")
    expect(unsettled).to_have_value("Петров")
    expect(unsettled).to_be_focused()
    expect(chosen(page, "executors")).to_have_count(0)

    unsettled.fill("")
    page.keyboard.type("жкх")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice.success")).to_be_visible()
    document = Document.objects.get()
    assert (document.correspondent.name, document.tasks.get().appointed) == ("Абрамов А.В.", office.unit)


def test_the_first_click_after_a_choice_lands(office, browse):
    extra = Correspondent.objects.create(name="Тепло")
    survivor = Correspondent.objects.create(name="Котельная", address="Мурманская область, " * 6)
    page = browse(office.clerk)
    page.goto(f"/correspondents/{extra.pk}/merge/")
    place = page.locator("main button.primary").bounding_box()
    choose(page, "into", "Котельная")
    page.mouse.click(place["x"] + 5, place["y"] + 2, delay=50)
    page.wait_for_url("**/correspondents/")
    extra.refresh_from_db()
    assert extra.merged_into == survivor
