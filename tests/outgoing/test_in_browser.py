from playwright.sync_api import expect

from dms.documents.models import Document
from tests.outgoing.scenes import answered, appeal_from

PHONE = {"width": 390, "height": 800}


def test_a_reply_takes_eight_clicks_from_the_task_to_dispatch(office, browse):
    text = "Уважаемая Анна Ивановна!\nФонари у дома 5 починят до 15.01.2026."
    answered(office, appeal_from(office), text, [office.colleague])
    appeal = appeal_from(office, "Сидоров Олег Ильич", text="Во дворе темно.")
    clicks = []

    def click(page, name, role="button"):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        clicks.append(name)
        page.get_by_role(role, name=name).click()

    page = browse(office.executor)
    page.goto(appeal.tasks.get().get_absolute_url())
    click(page, "Take this text")
    expect(page.locator("#blanks .chip")).to_have_count(2)
    page.keyboard.type("7")
    page.keyboard.press("Tab")
    page.keyboard.type("1 марта")
    click(page, "Send for approval")
    expect(page.locator("#next-step")).to_contain_text("Colleague")

    # Each of the others starts from the page that they see on signing in.
    for user, waiting, button in [
        (office.colleague, "Awaiting my approval:", "Approve"),
        (office.manager, "Awaiting my signature:", "Sign"),
        (office.clerk, "Signed, to be registered:", "Register and"),
    ]:
        page = browse(user)
        page.set_viewport_size(PHONE)
        click(page, waiting, "link")
        if user != office.clerk:
            expect(page.locator(".answered")).to_contain_text("Во дворе темно.")
        click(page, button)
        expect(page.locator(".notice.success")).to_be_visible()

    reply = Document.objects.get(links__target=appeal)
    assert reply.body.text == "Уважаемый Олег Ильич!\nФонари у дома 7 починят до 1 марта."
    assert reply.dispatched_at and Document.objects.get(pk=appeal.pk).state == "completed"
    assert appeal.tasks.get().state == "done"
    assert len(clicks) == 8
