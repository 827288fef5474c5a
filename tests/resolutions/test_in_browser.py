from playwright.sync_api import expect

from dms.desk.actions.cards import register_and_assign
from tests.browser import choose


def test_a_manager_gives_work_and_accepts_the_executors_report(office, browse):
    document = register_and_assign(office.clerk, {"summary": "Ремонт кровли", "addressees": [office.manager.party]})
    manager, executor = browse(office.manager), browse(office.executor)
    manager.goto(f"/documents/{document.pk}/resolution/?route={office.unit.pk},{office.executor.party_id}")
    manager.click("text=Add an item")
    manager.wait_for_selector("#id_form-1-executors-ts-control")
    choose(manager, "form-1-executors", "Colleague")
    manager.click("text=Send to the executors")
    expect(manager.locator("#next-step")).to_contain_text("Executor; Colleague")

    executor.goto("/tasks/")
    executor.click(f"text={document.number}")
    executor.click("text=Report back")
    executor.fill("[name=text]", "Кровля отремонтирована")
    executor.click("main button.primary")
    executor.wait_for_selector(".task.reported")

    manager.reload()
    manager.click("text=Accept the report")
    expect(manager.locator(".task.done")).to_contain_text("Кровля отремонтирована")


def test_going_back_to_a_resolution_keeps_its_items(office, browse):
    document = register_and_assign(office.clerk, {"summary": "Ремонт кровли", "addressees": [office.manager.party]})
    page = browse(office.manager)
    page.goto(f"/documents/{document.pk}/resolution/?route={office.executor.party_id}")
    page.click("text=Add an item")
    page.wait_for_selector("#id_form-1-executors-ts-control")
    choose(page, "form-1-executors", "Colleague")
    page.fill("[name=form-1-text]", "Составить смету")
    page.goto(document.get_absolute_url())
    page.go_back()
    expect(page.locator("[name=form-1-text]")).to_have_value("Составить смету")
    page.click("text=Send to the executors")
    expect(page.locator("#next-step")).to_contain_text("Executor; Colleague")
