"""The files in deploy/: the unit's command behind the proxy example, with TLS and nightly backups."""

import os
import re
import subprocess
from configparser import ConfigParser
from zipfile import ZipFile

import pytest
import requests
from django.core.exceptions import ValidationError

from dms.db.transaction import change
from dms.jobs.kinds import unwatched
from dms.operations.actions.backup import BACKED_UP
from dms.operations.jobs import rotate, scheduled_backup
from dms.people.models import operator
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
    office = Installation(tmp_path / "office", DYAK_URL=url, DYAK_BACKUP_FOLDER=str(backups), DYAK_BACKUP_KEEP="1")
    request.addfinalizer(office.stop)
    script = f"from dms.people.actions.accounts import *; add_user(operator(), 'anna', Role.CLERK, '', '{PASSWORD}')"
    office.run("shell", "-v0", "-c", script)
    office.run("backup", backups / OLD[0])
    for name in OLD:
        (backups / name).touch()
        os.utime(backups / name, (0, 0))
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


@change()
def made(path, faults=0):
    path.touch()
    BACKED_UP.record(operator(), note=str(path.resolve()), faults=faults)


@pytest.mark.parametrize(
    ("nights", "kept"),
    [
        ("1 2 3", "2 3"),
        ("1 2 3! 4! 5!", "1 2 4 5"),
        ("1 2 3! 4! 5", "2 4 5"),
        ("8 9 1 2", "1 2"),
        ("1? 2? 3 4 5", "1 2 4 5"),
    ],
    ids=["sound", "damaged", "mended", "clock set back", "another office's"],
)
def test_rotation_keeps_the_newest_sound_backups(db, settings, tmp_path, nights, kept):
    settings.BACKUPS_KEPT = 2
    for night in nights.split():
        path = tmp_path / f"dyak-2020-01-0{night[0]}-010000.zip"
        path.touch()
        if "?" not in night:
            made(path, faults=night.count("!"))
        rotate(tmp_path)
    assert sorted(path.name[14] for path in tmp_path.glob("dyak-*.zip")) == kept.split()


def test_a_failed_backup_removes_no_older_one(db, settings, tmp_path, monkeypatch):
    settings.BACKUP_FOLDER, settings.BACKUPS_KEPT = tmp_path, 1
    made(tmp_path / OLD[0])
    monkeypatch.setenv("DYAK_TIME_ZONE", "Nowhere")
    with pytest.raises(ValidationError, match="failed"):
        scheduled_backup(unwatched)
    assert (tmp_path / OLD[0]).exists()
