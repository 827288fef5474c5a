from django.urls import reverse
from playwright.sync_api import expect

from dms.documents.actions.registration import register_document
from tests.recommender.invented import LIGHT, import_history, train


def test_from_a_letter_to_a_draft_resolution(browse, office):
    import_history()
    train()
    page = browse(office.clerk)
    page.goto(reverse("desk:register"))
    page.fill("[name=text]", LIGHT)
    expect(page.locator("#hints-rubrics .chip").first).to_contain_text("Освещение", timeout=20_000)
    page.keyboard.press("F3")
    expect(page.locator("[data-field=rubrics] .item")).to_contain_text("Освещение")

    document = register_document(office.clerk, {"summary": LIGHT})
    page.goto(document.get_absolute_url())
    page.click("#suggested-route a.button")
    page.wait_for_selector(".suggestion-hook .chip:has-text('Комитет ЖКХ')")
    page.click("main button.primary")
    page.wait_for_selector(".task-forecast:has-text('Forecast')")
    assert document.tasks.get(level=1).appointed == office.unit
