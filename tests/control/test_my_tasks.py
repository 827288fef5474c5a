import pytest

from dms.control.dashboard import panels_for
from dms.resolutions.actions.reports import send_for_rework, submit_report
from tests.conftest import client_of
from tests.control.scenes import give, on
from tests.control.test_start_pages import fill_desks


def tabs_of(user):
    return {tab.slug: tab.count for tab in client_of(user).get("/tasks/").context["tabs"]}


def test_an_executor_follows_a_report_through_review_and_rework(office):
    task = give(office, office.executor.party)
    submit_report(office.executor, task, "Крыша починена")
    assert tabs_of(office.executor) == {"mine": 0, "reported": 1}
    assert "Крыша починена" in client_of(office.executor).get("/tasks/?tab=reported").text
    send_for_rework(office.manager, task, "Приложите акт")
    assert tabs_of(office.executor) == {"mine": 1, "rework": 1}
    assert "Приложите акт" in client_of(office.executor).get("/tasks/?tab=rework").text


@pytest.mark.parametrize("role", ["clerk", "manager", "executor"])
def test_tiles_and_tabs_count_what_their_lists_hold(office, role):
    fill_desks(office)
    with on("10.03"):
        user = getattr(office, role)
        counts = {panel.url: panel.count for panel in panels_for(user) if panel.count}
        counts |= {f"/tasks/?tab={slug}": count for slug, count in tabs_of(user).items()}
        client = client_of(user)
        assert counts == {url: len(client.get(url).context["table"].current_page().rows) for url in counts}
