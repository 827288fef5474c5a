from dms.resolutions.models import Task
from tests.browser import choose
from tests.control.scenes import give


def test_an_admin_hands_over_on_one_screen(browse, office):
    first, second = (give(office, office.executor.party) for _ in range(2))
    page = browse(office.admin)
    page.goto("/departures/")
    choose(page, "employee", "Executor")
    page.click("text=Go to the handover")
    choose(page, "successor", "Colleague")
    choose(page, f"task_{second.pk}", "Outsider")
    page.click("text=Hand over and stop the login")
    page.wait_for_selector("text=The leaving has been recorded")
    receivers = [Task.objects.get(replaces=task).appointed for task in (first, second)]
    assert receivers == [office.colleague.party, office.outsider.party]
