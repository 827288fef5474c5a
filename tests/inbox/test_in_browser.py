import pypdfium2
import zxingcpp
from playwright.sync_api import expect

from dms.documents.models import Document
from dms.inbox.models import Item
from dms.inbox.stamps import SEPARATOR, stamped_document
from tests.inbox.scenes import ready_item


def printed_codes(page):
    """Each sheet's code, as a scanner at 150 dots an inch would see it."""
    sheets = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    return [zxingcpp.read_barcode(sheet.render(150 / 72).to_pil()).text for sheet in sheets]


def test_a_morning_in_the_inbox(office, browse, sender):
    ready_item(sender)
    second = ready_item("АО «Тепло»")
    page = browse(office.clerk)
    page.goto("/inbox/")
    files = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in (("a", b"1"), ("b", b"1"))]
    page.set_input_files("[type=file]", files)
    expect(page.locator(".drop .errorlist")).to_contain_text("b: It has arrived before")
    expect(page.locator("#queue tbody tr")).to_have_count(3)

    page.click("text=Start registering")
    page.wait_for_selector("#id_correspondent-ts-control", state="attached")
    page.keyboard.press("Control+Enter")
    page.wait_for_url(second.get_absolute_url())
    expect(page.locator("[data-field=correspondent] .item")).to_have_text("АО «Тепло»")
    expect(page.locator(".marked.sure")).to_have_count(4)
    page.fill("#id_sender_number", "7")
    expect(page.locator(".marked.sure")).to_have_count(3)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#hold")).to_contain_text("Dyak is reading this letter")
    cards = list(Document.objects.order_by("id"))
    assert [(card.correspondent.name, card.sender_number == "7") for card in cards] == [
        (sender.name, False),
        ("АО «Тепло»", True),
    ]
    Item.objects.filter(state="waiting").update(state="ready", offers={"summary": {"value": "О сносе", "sure": False}})
    expect(page.locator(".marked.unsure #id_summary")).to_have_value("О сносе")

    for on in ("letter", "label"):
        page.goto(f"/stamps/?ids={cards[0].pk}&ids={cards[1].pk}&on={on}")
        assert list(map(stamped_document, printed_codes(page))) == cards
    page.goto("/inbox/separator/")
    assert printed_codes(page) == [SEPARATOR]
