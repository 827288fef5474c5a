"""Nothing acknowledged is lost, and nothing is left half done."""

import csv
import resource
from datetime import UTC, datetime, timedelta

import requests
from filelock import FileLock

from tests.installation import eventually, web_processes
from tests.operations.traffic import Traffic, everything_in
from tests.rubrics.letters import CHANGES, letters, steady


def test_the_server_is_killed_during_registration_and_upload(installation):
    traffic, server = Traffic(installation.api("anna", "clerk")), installation.serve()
    with traffic.flowing(server.url):
        server.kill()
    # What the embedded broker is left with when the kill falls between creating a message and writing it.
    (installation.home / "queue").mkdir(exist_ok=True)
    (installation.home / "queue" / "0_cut.files.msg").touch()
    # This test alone waits out the real time-out of a lost job.
    traffic.check(installation, installation.serve().url)


def test_the_disk_refuses_writes_for_a_while(installation):
    traffic, server = Traffic(installation.api("anna", "clerk")), installation.serve()
    usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)

    def limit_files(limits):
        for pid in web_processes(server):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)

    with traffic.flowing(server.url):
        # From here, no file that the web server writes may pass ten bytes.
        limit_files((10, usual[1]))
        assert not traffic.register(server.url)
    limit_files(usual)
    assert traffic.register(server.url)
    installation.skip_job_timeout()
    traffic.check(installation, server.url)
    assert requests.get(f"{server.url}/health/").ok


def journal_of(mail, path):
    now = datetime.now(UTC)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[(now - timedelta(one.age)).isoformat(), one.text, one.rubric] for one in mail]
        csv.writer(file).writerows([["registered_at", "summary", "rubrics"], *rows])
    return path


# A writer that takes its turn between two batches of an import and keeps it, so that the import cannot finish.
HOLDING_AN_IMPORT = """
import time
from dms.documents.models import Document
from dms.db.transaction import change

print("watching", flush=True)
while True:
    with change():
        if Document.objects.filter(batch__published=False).exists():
            print("holding", flush=True)
            time.sleep(600)
    time.sleep(0.01)
"""


def test_the_worker_is_killed_during_an_import(installation, tmp_path):
    api, server = installation.api("boris", "admin"), installation.serve()
    holder = installation.start("shell", "-c", HOLDING_AN_IMPORT)
    eventually(lambda: "watching" in holder.log.read_text())
    with journal_of(letters("light", "Свет", 4000), tmp_path / "old.csv").open("rb") as file:
        assert api.post(f"{server.url}/api/v1/imports/", files={"file": file}).ok
    eventually(lambda: "holding" in holder.log.read_text())
    server.kill()
    # On SQLite the importer holds this lock until it is dead.
    with FileLock(installation.home / "import.lock", timeout=60):
        holder.kill()

    # With no worker yet, nothing can finish the import before it is looked for.
    url = installation.serve("--web-only").url

    def documents_seen():
        states = api.get(f"{url}/api/v1/documents/?facets=1").json()["facets"]["state"]
        return sum(state["count"] for state in states)

    assert documents_seen() == 0
    installation.skip_job_timeout()
    installation.serve()
    assert eventually(documents_seen) == 4000
    installation.run("verify")


def test_the_worker_is_killed_during_training(installation, tmp_path):
    installation.run("import", journal_of(steady(), tmp_path / "old.csv"))
    installation.run("train")
    api, server = installation.api("boris", "admin"), installation.serve()

    def state_of(run, url):
        return next(one["state"] for one in api.get(f"{url}/api/v1/models/runs/").json()["results"] if one["id"] == run)

    run = api.post(f"{server.url}/api/v1/models/runs/").json()["id"]
    eventually(lambda: state_of(run, server.url) == "running")
    server.kill()

    installation.skip_job_timeout()
    url = installation.serve().url
    offered = api.post(f"{url}/api/v1/suggestions/", json={"summary": "Не горит фонарь на столбе"}).json()
    assert offered["rubrics"][0]["name"] == "Свет"
    eventually(lambda: state_of(run, url) == "done")


# A request that dies after it has moved the documents, at the moment when it queues the retraining.
KILLED_WHILE_APPLYING = """
import os
from django.db import connection
from django.test import Client

def die_at_the_end(execute, sql, *arguments):
    if sql.startswith('INSERT INTO "jobs_job"'):
        os.kill(os.getpid(), 9)
    return execute(sql, *arguments)

with connection.execute_wrapper(die_at_the_end):
    Client(headers={headers}).post("{path}", {{}}, "application/json")
"""


def test_the_web_process_is_killed_during_a_rubric_change(installation, tmp_path):
    installation.run("import", journal_of(steady() + CHANGES["split"](), tmp_path / "old.csv"))
    installation.run("rubrics", "review")
    api, url = installation.api("boris", "admin"), installation.serve("--web-only").url

    def filing():
        documents = everything_in(api, f"{url}/api/v1/documents/")
        return everything_in(api, f"{url}/api/v1/directories/rubrics/"), [one["rubrics"] for one in documents]

    [split] = everything_in(api, f"{url}/api/v1/rubrics/changes/")
    before, path = filing(), f"/api/v1/rubrics/changes/{split['id']}/apply/"
    headers = {"Host": "localhost", "Authorization": api.headers["Authorization"]}
    assert (
        installation.attempt("shell", "-c", KILLED_WHILE_APPLYING.format(headers=headers, path=path)).returncode == -9
    )
    assert filing() == before
    assert api.post(url + path, json={}).ok
    assert filing() != before
