from playwright.sync_api import expect

from dms.desk.actions.cards import register_and_assign
from dms.resolutions.actions.assignments import Item
from dms.resolutions.actions.drafts import prepare_draft
from dms.resolutions.drafts import SuggestedRoute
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


def test_a_head_on_a_phone_approves_one_letter_and_changes_the_next(office, browse, monkeypatch):
    route = SuggestedRoute([office.executor.party_id, office.outsider.party_id], sure=True)
    monkeypatch.setattr("dms.resolutions.drafts.ROUTE_PROVIDERS", [lambda user, document: route])
    card = {"summary": "Ремонт кровли", "addressees": [office.manager.party]}
    drafted, suggested = (register_and_assign(office.clerk, card) for _ in range(2))
    prepare_draft(office.clerk, drafted, Item([office.executor.party], "Прошу доложить"))
    page = browse(office.manager)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/queue/")
    page.click("text=Go through them")
    page.click("text=Approve and go on")

    expect(page.locator(".draft-summary")).to_contain_text("Executor → Outsider")
    page.click("[data-unfold]")
    page.click("[data-field=executors] .remove")
    choose(page, "executors", "Colleague")
    page.click("#phrases >> text=Прошу доложить")
    page.click("[data-fill=due_on]")
    due_on = page.input_value("[name=due_on]")
    page.click("text=Approve and go on")
    expect(page.locator("main")).to_contain_text("The queue is empty")
    assert drafted.tasks.get().appointed == office.executor.party
    task = suggested.tasks.get()
    assert (task.appointed, task.text, str(task.due_on)) == (office.colleague.party, "Прошу доложить", due_on)
