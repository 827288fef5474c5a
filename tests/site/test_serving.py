import os
import re
import signal
import subprocess
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import requests
from playwright.sync_api import expect

from tests.browser import sign_in
from tests.installation import Installation, eventually, web_processes


def children_of(process):
    return subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout.split()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state) and not state.startswith("Z")


def test_only_the_printed_link_creates_the_first_admin(installation, new_page):
    server = installation.serve()
    [link] = re.findall(r"http\S+/setup/\S+", server.log.read_text())
    assert requests.get(f"{server.url}/setup/").status_code == 404
    assert requests.get(f"{server.url}/setup/?key=guess").status_code == 404

    page = new_page(server.url)
    page.goto(link)
    page.fill("[name=employee]", "Мельник Д.С.")
    page.fill("[name=username]", "first")
    page.fill("[name=password1]", "long-and-unusual")
    page.fill("[name=password2]", "long-and-unusual")
    page.click("button.primary")
    expect(page.locator(".account summary")).to_have_text("Мельник Д.С.")
    assert requests.get(link).status_code == 404

    children = children_of(server)
    assert children
    server.send_signal(signal.SIGTERM)
    assert server.wait(30) == 0
    assert not any(map(is_running, children))


def test_fallen_web_processes_restart_and_all_children_end_with_a_killed_server(installation):
    installation.environment["DYAK_WEB_PROCESSES"] = "2"
    server = installation.serve()
    eventually(lambda: len(web_processes(server)) == 2)
    eventually(lambda: installation.attempt("pulse").returncode == 0)
    fallen = web_processes(server)
    for pid in fallen:
        os.kill(pid, signal.SIGKILL)
    assert requests.get(f"{server.url}/health/", timeout=60).ok
    eventually(lambda: len(set(web_processes(server)) - set(fallen)) == 2)

    children = children_of(server)
    assert children
    server.kill()
    assert eventually(lambda: not any(map(is_running, children)))


def test_idle_connections_do_not_stall_a_single_process(installation):
    installation.environment["DYAK_WEB_PROCESSES"] = "1"
    server = installation.serve("--web-only")
    with ExitStack() as idle:
        for _ in range(600):
            idle.enter_context(closing(HTTPConnection(server.url.removeprefix("http://")))).connect()
        assert requests.get(f"{server.url}/health/", timeout=60).ok


def test_a_complaint_in_the_demo_is_routed_with_three_keys(tmp_path, new_page, request):
    office = Installation(tmp_path / "office")
    request.addfinalizer(office.stop)
    server = office.serve("--demo")
    [password] = re.findall(r"Password: (\S+)", server.log.read_text())
    assert [path.name for path in office.home.iterdir()] == ["demo"]

    page = sign_in(new_page(server.url), "clerk", password)
    page.goto("/documents/new/")
    page.keyboard.insert_text("Жалуемся: вторую неделю у нашего дома не горят фонари, вечером темно.")
    expect(page.locator("#hints-rubrics .chip").first).to_contain_text("Уличное освещение", timeout=60_000)
    for key in ("F2", "F3", "F4", "Control+Enter"):
        page.keyboard.press(key)
    expect(page.locator(".notice.success")).to_contain_text("Registered as")
    number = page.title().split(" · ")[0]

    tasks = sign_in(new_page(server.url), "manager", password)
    tasks.goto("/tasks/")
    expect(tasks.get_by_role("link", name=number, exact=True).first).to_be_visible()
