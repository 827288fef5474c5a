from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from dms.documents.models import Rubric
from dms.jobs.runner import run_queued
from tests.browser import choose
from tests.rubrics.letters import CHANGES, heating, letters, receive, steady


def test_rubric_review(office, browse):
    receive(steady() + heating() + CHANGES["retire"]() + letters("scooters", "Дороги", 2, oldest=30))
    Rubric.objects.filter(name="Телевидение").update(code="0003.0009.0099.0733")
    page = browse(office.admin)
    page.on("dialog", lambda question: question.accept())
    rows = page.locator("#suggestions tbody tr")

    def press(name):
        page.get_by_role("button", name=name).first.click()

    def review():
        page.goto("/rubrics/review/")
        press("Review now")
        expect(page.get_by_text("waiting its turn")).to_be_visible()
        run_queued()
        expect(page.get_by_text("waiting its turn")).to_be_hidden(timeout=30_000)

    def last_quarter():
        first, last = (timezone.localdate() - timedelta(days) for days in (180, 1))
        page.goto(f"{reverse('appeals:review')}?first={first}&last={last}&by=rubric")
        return page.locator("main table").first.inner_text()

    # Two strays, a seasonal rubric and a silent entry of the national classifier raise nothing.
    review()
    expect(page.locator(".empty")).to_contain_text("nothing to suggest")

    receive(CHANGES["new"]())
    review()
    expect(rows).to_have_count(1)
    rows.get_by_role("link").click()
    expect(page.locator(".words")).to_contain_text("самокат")
    expect(page.locator(".examples li")).to_have_count(5)
    expect(page.locator("#trend rect").first).to_be_visible()
    expect(page.locator("#picture circle").first).to_be_visible()
    press("Dismiss")
    expect(page.get_by_text("Dismissed until")).to_be_visible()
    review()
    expect(rows).to_have_count(0)
    receive(letters("scooters", "Свет Вода", 25, oldest=10) + CHANGES["split"]())
    review()
    expect(rows.filter(has_text="Add a rubric")).to_have_count(1)

    before = last_quarter()
    assert "Дворы" in before
    page.goto("/rubrics/review/")
    page.get_by_role("link", name="Split “Дворы”").click()
    split = page.url
    page.get_by_role("link", name="All documents: 30").click()
    page.locator("[name=ids]").first.check()
    press("Move to")
    page.get_by_role("link", name="Split “Дворы”").click()
    page.fill("[name=name0]", "Собаки")
    page.fill("[name=name1]", "Площадки")
    choose(page, "responsible0", "Комитет ЖКХ")
    press("Preview and apply")
    expect(page.locator("tr", has_text="Собаки")).to_contain_text("29")
    press("Apply the change")
    expect(page.locator(".notice.success")).to_be_visible()
    assert Rubric.objects.get(name="Собаки").responsible == office.unit
    assert last_quarter() == before

    page.goto(split)
    press("Undo the change")
    expect(page.get_by_role("button", name="Preview and apply")).to_be_visible()
    page.goto("/rubrics/")
    expect(page.locator("tr", has_text="Дворы")).to_contain_text("55")
    expect(page.locator("main")).not_to_contain_text("Собаки")
    assert last_quarter() == before
