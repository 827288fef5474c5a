"""A clerk drops a letter on the registration form."""

import re

from playwright.sync_api import expect

from dms.documents.models import Document
from dms.jobs.runner import run_queued
from tests.text import made_files as made

LETTER = "ООО «Вектор»\nИсх. № 01-12/345 от 02.03.2026\n\nО ремонте крыши\n\nПрошу отремонтировать кровлю."
DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "Письмо.txt"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def test_a_dropped_letter_fills_only_empty_fields_and_survives_a_failed_save(office, browse):
    page = browse(office.clerk)
    page.goto("/documents/new/")
    page.fill("[name=sender_number]", "77")
    page.evaluate(DROP, LETTER)
    page.wait_for_selector(".upload")
    run_queued()
    expect(page.locator("[name=summary]")).to_have_value("О ремонте крыши")
    expect(page.locator("[name=sender_date]")).to_have_value("2026-03-02")
    expect(page.locator("[name=sender_number]")).to_have_value("77")
    expect(page.locator("[name=file_text]")).to_have_value(LETTER)
    form, preview = (page.locator(one).bounding_box() for one in ("#card-form", ".file-view"))
    assert preview["x"] >= form["x"] + form["width"]

    page.fill("[name=due_on]", "2001-01-01")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".invalid")
    expect(page.locator("[name=file_text]")).to_have_value(LETTER)
    page.click("[data-propose=sender_number]")
    page.click("[data-propose=correspondent]")
    page.fill("[name=due_on]", "")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#files")).to_contain_text("Письмо.txt")
    assert Document.objects.values_list("sender_number", "correspondent__name").get() == ("01-12/345", "ООО «Вектор»")


def test_the_number_waits_for_the_bytes_but_not_for_their_text(office, browse):
    page, held = browse(office.clerk), []
    page.goto("/documents/new/")
    page.route("**/uploads/", lambda route: held.append(route))
    page.fill("[name=summary]", "Письмо")
    page.evaluate(DROP, LETTER)
    page.keyboard.press("Control+Enter")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#files")).to_contain_text(re.compile("Письмо.txt.*Reading the text", re.DOTALL))
    # The card shows before the script that sends a chosen file has loaded.
    page.wait_for_load_state()
    page.set_input_files("#files [type=file]", {"name": "b.pdf", "mimeType": "", "buffer": made.pdf("Смета")})
    expect(page.locator("#files")).to_contain_text("b.pdf")
    run_queued()
    expect(page.locator("#files")).not_to_contain_text("Reading the text")
