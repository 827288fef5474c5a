import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from dms.db import locks
from dms.db.transaction import change
from dms.documents.models import Document
from dms.jobs.queue import sweep
from dms.operations import outages
from dms.operations.actions.restore import copy_sqlite
from tests.conftest import client_of

DOCUMENTS = "/api/v1/documents/"


def browser_of(user):
    client = client_of(user)
    client.raise_request_exception = False
    return client


@contextmanager
def frozen_writer():
    holding, release = threading.Event(), threading.Event()

    def hold():
        with change():
            holding.set()
            release.wait(60)
        connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(hold)
        holding.wait(60)
        try:
            yield
        finally:
            release.set()


def test_a_stuck_lock_refuses_writes_with_the_cause_and_lets_reads_by(committed_db, office, settings):
    settings.WRITE_LOCK_SECONDS = 0
    clerk, admin = browser_of(office.clerk), browser_of(office.admin)
    card = clerk.post(DOCUMENTS, {"summary": "Письмо"}).json()["id"]
    sweep()
    with frozen_writer():
        for url in ("/health/", "/", "/documents/", "/documents/?q=письмо", f"/documents/{card}/", DOCUMENTS):
            assert clerk.get(url).status_code == 200, url
        assert admin.get(f"/admin/people/user/{office.clerk.pk}/change/").status_code == 200
        for refusal in (clerk.post(DOCUMENTS, {"summary": "Второе"}), clerk.post("/profile/")):
            assert (refusal.status_code, refusal["Retry-After"], "write lock" in refusal.text) == (503, "30", True)
        with pytest.raises(locks.WriteLockTimeout):
            call_command("pulse")
    call_command("pulse")
    assert Document.objects.count() == 1


def test_only_so_many_threads_wait_for_a_stuck_lock_and_those_get_it(committed_db, monkeypatch):
    monkeypatch.setattr(locks.write_queue, "limit", 2)
    monkeypatch.setattr(locks, "STUCK_AFTER_SECONDS", 0)

    def writes():
        try:
            with change():
                return True
        except locks.WriteLockTimeout:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as threads:
        with frozen_writer():
            writers = [threads.submit(writes) for _ in range(5)]
            assert [one.result() for one in islice(as_completed(writers, 20), 3)] == [False] * 3
            time.sleep(locks.ATTEMPT_MILLISECONDS / 1000)
        assert sum(one.result() for one in writers) == 2


def test_a_full_disk_is_named_and_another_failure_is_not(office, monkeypatch):
    clerk = browser_of(office.clerk)
    monkeypatch.setattr("dms.history.actions.Action.record", lambda *_, **__: Path("/dev/full").write_text("."))
    refusal = clerk.post(DOCUMENTS, {"summary": "Письмо"})
    assert (refusal.status_code, refusal.json()) == (503, {"detail": "The server's disk is full."})
    monkeypatch.setattr("dms.history.actions.Action.record", lambda *_, **__: connection.cursor().execute("NONSENSE"))
    assert clerk.post(DOCUMENTS, {"summary": "Письмо"}).status_code == 500


def test_the_pulse_fails_on_a_full_disk(db, monkeypatch):
    sweep()
    monkeypatch.setattr(outages, "LEAST_FREE_BYTES", 2**62)
    with pytest.raises(CommandError, match="disk is full"):
        call_command("pulse")


def test_a_restore_gives_up_on_a_database_that_stays_locked(tmp_path, settings):
    settings.WRITE_LOCK_SECONDS = 0
    with closing(sqlite3.connect(tmp_path / "office")) as frozen:
        frozen.execute("BEGIN IMMEDIATE")
        with pytest.raises(locks.WriteLockTimeout):
            copy_sqlite(tmp_path / "fresh", tmp_path / "office")


def test_sqlites_own_full_disk_is_named():
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.OperationalError) as failure:
        database.executescript("PRAGMA max_page_count = 2; CREATE TABLE big AS SELECT zeroblob(100000)")
    assert outages.outage_behind(failure.value) == outages.DISK_FULL
