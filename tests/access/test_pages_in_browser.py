"""Every page of the access table, on a desk in the light and on a phone in the dark.

With DYAK_TEST_SCREENSHOTS set to a folder, a picture of each is left there.
"""

import os
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.urls import resolve

from tests.access.table import API, TABLE
from tests.conftest import client_of

pytestmark = pytest.mark.usefixtures("committed_db")

SCREENS = {"desk": ({"width": 1366, "height": 768}, "light"), "phone": ({"width": 390, "height": 800}, "dark")}
SCREENSHOTS = os.environ.get("DYAK_TEST_SCREENSHOTS")
# A panel that scrolls sideways hides as much as a page that does.
OVERFLOWING = """[document.documentElement, ...document.querySelectorAll(".panel, .tabs")]
    .filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.className || "page")"""
SERIOUS = """axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
        resultTypes: ["violations"], selectors: false, preload: false})
    .then(({violations}) => violations.filter((one) => ["serious", "critical"].includes(one.impact))
    .map((one) => `${one.id} at ${one.nodes[0].html.slice(0, 120)}`))"""


def faults_on(page, name):
    page.evaluate(AXE_SCRIPT)
    for screen, (size, scheme) in SCREENS.items():
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        if SCREENSHOTS:
            page.screenshot(path=Path(SCREENSHOTS, f"{re.sub(r'[^a-z]+', '-', name).strip('-')}.{screen}.png"))
        yield from (f"{screen}: {part} overflows" for part in page.evaluate(OVERFLOWING))
        yield from (f"{screen}: {finding}" for finding in page.evaluate(SERIOUS))


def whole_pages(world, as_admin):
    """(user, address) for each route that gives a page, with the first case that has what it needs."""
    clients, seen = {name: client_of(user) for name, user in world.users.items()}, set()
    for address, calls in TABLE.items():
        ids = world.ids | {name: pk for case in reversed(world.cases) for name, pk in case.ids.items()}
        names = [name for name in ("clerk", "manager", "executor", "admin", "custodian") if name in calls[0].who]
        if address.startswith(API) or calls[0].method != "GET" or not names:
            continue
        url = address.format_map(ids)
        if (route := resolve(urlsplit(url).path).route) not in seen:
            seen.add(route)
            if (names[0] == "admin") == as_admin and b'<main id="main"' in clients[names[0]].get(url).getvalue():
                yield names[0], url


@pytest.mark.parametrize(("world", "as_admin"), [("recommender", True), ("recommender", False)], indirect=["world"])
def test_no_page_overflows_or_has_a_serious_fault_of_accessibility(world, as_admin, live_server, new_page):
    pages, faults = {}, defaultdict(list)
    visits = list(whole_pages(world, as_admin))
    for name, url in visits:
        if name not in pages:
            pages[name] = new_page(live_server.url, locale="ru-RU")
            session = client_of(world.users[name]).cookies["sessionid"].value
            pages[name].context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        pages[name].goto(url)
        pages[name].wait_for_function("() => !document.querySelector('.htmx-request')")
        for fault in faults_on(pages[name], url):
            faults[fault].append(url)
    assert len(visits) > 30
    assert not faults, "\n".join(f"{fault}: {', '.join(urls)}" for fault, urls in faults.items())


def test_the_walk_notices_both_kinds_of_fault(new_page):
    page = new_page("about:blank")
    page.set_content(f"<main><input><p>{'w' * 60}</p></main>")
    faults = "\n".join(faults_on(page, "control"))
    assert ("phone: page overflows" in faults, "desk: page overflows" in faults) == (True, False)
    assert "desk: label" in faults
