import pytest

from dms.desk.actions.cards import annul_card, register_and_assign
from tests.conftest import client_of


@pytest.mark.parametrize(
    ("who", "action", "came_from", "message"),
    [("clerk", "reply/", "", "has been annulled"), ("executor", "annul/", "annul/", "Only a clerk")],
)
def test_a_refused_action_leads_back_to_the_card_with_its_reason(office, who, action, came_from, message):
    document = register_and_assign(office.clerk, {"summary": "Письмо"}, [office.executor.party])
    annul_card(office.clerk, document, "Ошибка")
    card = document.get_absolute_url()
    browser = {"Accept": "text/html", "Referer": f"http://testserver{card}{came_from}"}
    page = client_of(getattr(office, who)).post(
        card + action, {"reason": "?"}, "multipart", follow=True, headers=browser
    )
    assert page.request["PATH_INFO"] == card
    assert message in page.text


def test_a_way_back_that_is_refused_too_does_not_loop(office):
    browser = {"Accept": "text/html", "Referer": "http://testserver/correspondents/"}
    assert client_of(office.executor).get("/documents/new/", follow=True, headers=browser).status_code == 403


def test_the_way_back_never_leaves_the_site(office):
    browser = {"Accept": "text/html", "Referer": "https://elsewhere.example/"}
    assert client_of(office.executor).get("/documents/new/", headers=browser).status_code == 403
