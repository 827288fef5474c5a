import re
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
from filelock import FileLock

from dms.site.commands import listed_commands, overview
from dms.site.database import prepare_database
from tests.installation import ROOT, Installation


def test_the_help_lists_the_documented_commands_with_a_line_each():
    table = Path(ROOT, "docs/operations.md").read_text().partition("## Commands")[2].partition("\n## ")[0]
    cells = " ".join(line.split(" | ")[0] for line in table.splitlines() if line.startswith("| `"))
    documented = set(re.findall(r"`([a-z_]+)", cells))
    assert set(listed_commands()) == documented
    assert set(re.findall(r"^  (\w+) +\S.*$", overview(), re.MULTILINE)) == documented


def test_a_failed_command_names_the_cause(installation):
    installation.run("adduser", "anna", "--role", "clerk")
    for arguments, cause in [
        (["adduser", "anna", "--role", "clerk"], "already exists"),
        (["token", "boris"], "boris"),
        (["import", "absent.csv"], "absent.csv"),
        (["flush", "--no-input"], "no command"),
        (["shell", "-v0", "-c", "1 / 0"], "ZeroDivisionError"),
    ]:
        done = installation.attempt(*arguments)
        assert (done.returncode, done.stdout) == (1, "")
        assert cause in done.stderr
        assert "Traceback" not in done.stderr


def test_sqlite_is_refused_while_another_machine_uses_it(tmp_path):
    office = Installation(tmp_path / "office")
    with FileLock(office.home / "processes" / "1@another-machine"):
        assert "Another machine" in office.attempt("token", "anna").stderr
    assert not (office.home / "office.sqlite3").exists()
    office.run("adduser", "anna", "--role", "clerk")


def test_postgresql_in_another_encoding_is_refused_at_once(tmp_path, own_postgres):
    with closing(psycopg2.connect(own_postgres.url)) as server:
        server.autocommit = True
        server.cursor().execute("CREATE DATABASE old ENCODING 'WIN1251' LOCALE 'C' TEMPLATE template0")
    office = Installation(tmp_path / "office", DYAK_DATABASE_URL=own_postgres.url.removesuffix("postgres") + "old")
    refusal = office.attempt("migrate")
    assert (refusal.returncode, "WIN1251" in refusal.stderr) == (1, True)


def test_the_wait_for_a_frozen_setup_ends_with_the_cause(settings, monkeypatch):
    monkeypatch.setattr("dms.site.home.SETUP_SECONDS", 0)
    with FileLock(settings.HOME / "setup.lock"), pytest.raises(SystemExit, match="Another Dyak process"):
        prepare_database(migrate=False)
