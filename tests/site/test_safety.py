import logging
import stat
import time

import pytest
import time_machine

from dms.site.logs import WithoutContent
from dms.site.supervisor import Fork
from dms.web.throttle import count_request
from tests.conftest import client_of
from tests.installation import Installation


def test_the_rate_limit_is_for_each_login(office, settings):
    settings.REQUESTS_A_MINUTE = 3
    with time_machine.travel(time.time() + 3600, tick=False):
        clerk = client_of(office.clerk)
        assert [clerk.get("/api/v1/documents/").status_code for _ in range(4)] == [200, 200, 200, 429]
        assert client_of(office.manager).get("/api/v1/documents/").status_code == 200


def test_web_processes_share_the_rate_limit_until_the_minute_ends(settings):
    settings.CELERY_BROKER_URL = "filesystem://localhost"
    with time_machine.travel(time.time() + 7200, tick=False) as clock:
        other = Fork(lambda: [count_request(7), count_request("192.0.2.1")])
        other.start()
        other.wait()
        assert [count_request(caller) for caller in (7, "192.0.2.1", 8)] == [2, 2, 1]
        clock.shift(60)
        assert count_request(7) == 1


def test_pages_forbid_foreign_and_inline_scripts(office):
    policy = client_of(office.clerk).get("/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_a_logged_failure_does_not_quote_its_data():
    text = "".join(reversed("анйат"))
    with pytest.raises(ValueError, match=text) as failure:
        int(text)
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (failure.type, failure.value, failure.tb)})
    logged = WithoutContent().format(record)
    assert "ValueError" in logged
    assert text not in logged


def test_production_passes_djangos_deployment_checks_and_keeps_its_folder_private(tmp_path):
    office = Installation(tmp_path / "office", DYAK_URL="https://dyak.example.org")
    office.home.mkdir(mode=0o755)
    assert "no issues" in office.run("check", "--deploy", "--fail-level", "WARNING")
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (office.home, office.home / "secret-key")} == {0}


def test_the_office_is_complete_without_its_add_ons(tmp_path, request):
    office = Installation(tmp_path / "office", DYAK_ADD_ONS="")
    request.addfinalizer(office.stop)
    api, server = office.api("anna", "clerk"), office.serve()
    assert api.post(f"{server.url}/api/v1/documents/", json={"summary": "Письмо"}).status_code == 201
    assert api.post(f"{server.url}/api/v1/suggestions/", json={}).status_code == 404


def test_a_draft_that_was_shown_suggestions_can_be_deleted_without_the_recommender(installation):
    api, url = installation.api("anna", "clerk"), installation.serve("--web-only").url
    draft = api.post(f"{url}/api/v1/documents/", json={"summary": "Письмо", "draft": True}).json()["id"]
    installation.run("shell", "-c", f"Shown.objects.create(document_id={draft}, task='kind', suggested=1)")
    installation.environment["DYAK_ADD_ONS"] = ""
    assert api.delete(f"{installation.serve('--web-only').url}/api/v1/documents/{draft}/").status_code == 204
