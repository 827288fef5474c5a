from django.core.files.base import ContentFile
from playwright.sync_api import expect

from dms.desk.actions.cards import register_and_assign
from dms.files.actions.attachments import attach_file
from dms.jobs.runner import run_queued
from tests.text import made_files as made


def test_a_reader_leafs_through_files_and_matches_on_a_desk_and_on_a_phone(office, browse):
    document = register_and_assign(office.clerk, {"summary": "Письмо"})
    attach_file(office.clerk, document, "note.txt", ContentFile(b"A covering note"))
    long = attach_file(office.clerk, document, "long.pdf", ContentFile(made.pdf("Repair the roof", pages=30)))
    run_queued()
    page, asked = browse(office.clerk), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{document.get_absolute_url()}?q=roof")
    expect(page.locator("[data-hit-now]")).to_have_text("1 / 30")
    page.click("[data-next-hit]")
    expect(page.locator("[data-page='2'] .current")).to_be_in_viewport()
    expect(page.locator("[data-page-now]")).to_have_text("2")
    page.click(".viewer-tabs button:has-text('note.txt')")
    expect(page.get_by_text("A covering note")).to_be_visible()
    assert not any(url.endswith(f"/{long.pk}/pages/30/") for url in asked)

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(long.get_absolute_url())
    expect(page.locator(".page:visible")).to_have_count(1)
    expect(page.locator("[data-page='1'] img")).to_have_js_property("naturalWidth", 2000)
    page.click("[data-all-pages]")
    expect(page.locator(".page:visible")).to_have_count(30)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
