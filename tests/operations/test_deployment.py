"""The files in deploy/: the unit's command behind the proxy example, with TLS and nightly backups."""

import os
import re
import subprocess
from configparser import ConfigParser
from zipfile import ZipFile

import pytest
import requests
from django.core.exceptions import ValidationError

from dms.jobs.kinds import unwatched
from dms.operations.jobs import scheduled_backup
from tests.conftest import PASSWORD, require_program
from tests.installation import ROOT, Installation, eventually, free_port

OLD = ["dyak-2020-01-01-010000.zip", "dyak-2020-01-02-010000.zip", "someone-elses.zip"]


def start_nginx(folder, port, upstream):
    certificate = ["-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-keyout", "key.pem"]
    names = ["-addext", "subjectAltName=DNS:localhost", "-out", "fullchain.pem"]
    subprocess.run(
        [require_program("openssl"), "req", *certificate, *names], cwd=folder, check=True, capture_output=True
    )
    site = (ROOT / "deploy/nginx.conf").read_text()
    for example, own in {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/dyak": str(folder),
        "dyak.example.org": "localhost",
    }.items():
        site = site.replace(example, own)
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    whole = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
    (folder / "nginx.conf").write_text(whole)
    return subprocess.Popen([require_program("nginx"), "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"])


def test_the_unit_serves_through_nginx_and_rotates_its_backups(tmp_path, request):
    unit = ConfigParser()
    unit.read(ROOT / "deploy/dyak.service")
    _program, *arguments = unit["Service"]["ExecStart"].split()
    port, upstream, backups = free_port(), free_port(), tmp_path / "backups"
    url = f"https://localhost:{port}"
    backups.mkdir()
    for name in OLD:
        (backups / name).touch()
        os.utime(backups / name, (0, 0))
    office = Installation(tmp_path / "office", DYAK_URL=url, DYAK_BACKUP_FOLDER=str(backups), DYAK_BACKUP_KEEP="2")
    request.addfinalizer(office.stop)
    script = f"from dms.people.actions.accounts import *; add_user(operator(), 'anna', Role.CLERK, '', '{PASSWORD}')"
    office.run("shell", "-v0", "-c", script)
    office.start(*arguments, "--port", upstream)
    office.processes.append(start_nginx(tmp_path, port, upstream))

    browser = requests.Session()
    browser.trust_env, browser.verify, browser.headers["Origin"] = False, str(tmp_path / "fullchain.pem"), url
    page = eventually(lambda: browser.get(f"{url}/sign-in/"))
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    token = re.search('name="csrfmiddlewaretoken" value="(.+?)"', page.text)[1]
    home = browser.post(f"{url}/sign-in/", {"username": "anna", "password": PASSWORD, "csrfmiddlewaretoken": token})
    assert (home.url, {cookie.secure for cookie in browser.cookies}) == (f"{url}/", {True})
    browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
    card = browser.post(f"{url}/api/v1/documents/", json={"summary": "Письмо"}).json()
    # Larger than nginx takes by default.
    sent = browser.post(f"{url}/api/v1/documents/{card['id']}/files/", files={"file": ("a.bin", bytes(3 * 2**20))})
    assert sent.status_code == 201

    eventually(lambda: not (backups / OLD[0]).exists())
    [new] = {path.name for path in backups.iterdir()} - set(OLD)
    assert {path.name for path in backups.iterdir()} == {*OLD[1:], new}
    assert "manifest.json" in ZipFile(backups / new).namelist()


def test_a_missing_backup_folder_is_not_made(settings, tmp_path):
    settings.BACKUP_FOLDER = tmp_path / "unmounted"
    with pytest.raises(ValidationError, match="does not exist"):
        scheduled_backup(unwatched)
    assert not settings.BACKUP_FOLDER.exists()


def test_a_failed_backup_removes_no_older_one(settings, tmp_path, monkeypatch):
    settings.BACKUP_FOLDER, settings.BACKUPS_KEPT = tmp_path, 1
    for name in OLD:
        (tmp_path / name).touch()
    monkeypatch.setenv("DYAK_TIME_ZONE", "Nowhere")
    with pytest.raises(ValidationError, match="failed"):
        scheduled_backup(unwatched)
    assert all((tmp_path / name).exists() for name in OLD)
