"""A real browser on a live server."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import PASSWORD, require_program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium():
    path = require_program("chromium")
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def new_page(chromium):
    """Opens pages in separate sessions. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def open_page(base_url, locale="en-GB"):
        context = chromium.new_context(base_url=base_url, locale=locale, viewport={"width": 1366, "height": 800})
        context.set_default_timeout(60_000)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def sign_in(page, login, password=PASSWORD):
    page.goto("/sign-in/")
    page.fill("[name=username]", login)
    page.fill("[name=password]", password)
    page.click("button.primary")
    page.wait_for_selector(".account")
    return page


@pytest.fixture
def browse(committed_db, live_server, new_page):
    """`browse(user)` gives a page signed in as that user."""
    return lambda user: sign_in(new_page(live_server.url), user.username)


def choose(page, field, name):
    """Pick an entry in a picker by typing its name."""
    page.focus(f"#id_{field}-ts-control")
    page.keyboard.type(name)
    page.wait_for_selector(f"#id_{field}-ts-dropdown .option.active:has-text('{name}')")
    page.keyboard.press("Enter")
