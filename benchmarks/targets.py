"""The figures that Dyak is compared by: `python -m benchmarks.targets JOURNAL.csv HOME [--checkout FOLDER]`.

HOME is a scratch office, which is changed, with that journal imported. Only commands and HTTP are used, so the checkout
may be of another version.
"""

import argparse
import asyncio
import json
import statistics
import sys
import time
from collections import Counter, defaultdict
from itertools import cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from benchmarks.commands import SAMPLE, first_rows, new_journal, timed, words_by_frequency
from benchmarks.crowd import Connection, crowd, request
from benchmarks.processes import cpu_seconds, memory
from tests.installation import ROOT, Installation, eventually

PARTS = ("train", "requests", "crowd", "retraining", "connections", "import", "idle")
REPEATS, PASSES = 45, 3
IMPORTED_ROWS = 15_000
SETTLING_SECONDS = 8
DOCUMENTS = "/api/v1/documents/"
# Runs in the checkout's `dyak shell`.
SIGN_IN = """
import json
from django.test import Client
from dms.documents.visibility import visible_to
from dms.people.models import User

user, browser = User.objects.get(username={login!r}), Client()
browser.force_login(user, "django.contrib.auth.backends.ModelBackend")
print(json.dumps([browser.cookies["sessionid"].value, list(visible_to(user).values_list("id", flat=True))]))
"""


class Login:
    def __init__(self, office: Installation, role: str, *options: str) -> None:
        login = f"{role}{time.time_ns() % 10**9}"
        office.run("adduser", login, "--role", role, *options)
        self.key = f"Token {office.run('token', login).strip()}"
        session, self.seen = json.loads(office.run("shell", "-c", SIGN_IN.format(login=login)).splitlines()[-1])
        self.token, self.cookie = f"Authorization: {self.key}", f"Cookie: sessionid={session}"


class Workload:
    """Requests drawn from the journal's first rows, for its busiest executor and for a clerk."""

    def __init__(self, office: Installation, journal: Path) -> None:
        self.rows = first_rows(journal, SAMPLE)
        [(self.busiest, _)] = Counter(row["executors"].split(">")[0].strip() for row in self.rows).most_common(1)
        self.executor, self.clerk = Login(office, "executor", "--employee", self.busiest), Login(office, "clerk")

    def of(self, login: Login) -> dict[str, list[bytes]]:
        def searches(words: list[str]) -> list[bytes]:
            return [request(f"{DOCUMENTS}?q={word}", login.token) for word in words]

        cards = [{"summary": row.get("summary", ""), "text": row.get("text", "")} for row in self.rows]
        vocabulary, ids = words_by_frequency(self.rows), sorted(login.seen)[:: len(login.seen) // SAMPLE + 1]
        assigned = {"executors": [self.busiest]}
        return {
            "list": [request(DOCUMENTS, login.token)],
            "list with counts": [request(f"{DOCUMENTS}?facets=1", login.token)],
            "search, rare word": searches(vocabulary[-REPEATS:]),
            "search, word in 1 of 100": searches(words_by_frequency(self.rows, 1 / 100)[:REPEATS]),
            "search, common word": searches(vocabulary[:3]),
            "card": [request(f"{DOCUMENTS}{pk}/", login.token) for pk in ids],
            "suggestions": [request("/api/v1/suggestions/", login.token, card) for card in cards],
            "card page": [request(f"/documents/{pk}/", login.cookie) for pk in ids],
            "journal page": [request("/documents/", login.cookie)],
            "search": searches(vocabulary),
            "registration": [request(DOCUMENTS, self.clerk.token, card | assigned) for card in cards],
        }

    def users(self, count: int) -> list[dict[str, list[bytes]]]:
        return list(islice(cycle([self.of(self.executor), self.of(self.clerk)]), count))


async def each_request(port: int, pid: int, kinds: dict[str, list[bytes]]) -> None:
    """The best pass counts, as a machine's speed drifts. The CPU time is the web server's, without PostgreSQL's."""
    connection, passes = Connection(port), defaultdict(list)
    for _pass, (name, choices) in product(range(PASSES), kinds.items()):
        cpu = cpu_seconds(pid)
        times = [await connection.send(data) for data in islice(cycle(choices), REPEATS)]
        assert None not in times, f"{name} failed"
        passes[name].append((statistics.median(times), (cpu_seconds(pid) - cpu) / REPEATS * 1000))
    for name, figures in passes.items():
        print("{:<28}median {:6.1f} ms   mean CPU {:6.1f} ms".format(name, *min(figures)), flush=True)
    connection.close()


def over_http(office: Installation, journal: Path, parts: list[str], seconds: float) -> None:
    workload, server = Workload(office, journal), office.serve("--web-only")
    port = int(server.url.rpartition(":")[2])
    if "requests" in parts:
        print(f"The executor sees {len(workload.executor.seen)} of {len(workload.clerk.seen)} documents")
        asyncio.run(each_request(port, server.pid, workload.of(workload.executor)))
    # Each web process meets each kind of request before any crowd is timed.
    asyncio.run(crowd(port, workload.users(50), seconds / 8))
    if "crowd" in parts:
        print("150 users:", asyncio.run(crowd(port, workload.users(150), seconds)))
        print("The web server after that:", memory(server.pid), flush=True)
    if "retraining" in parts:
        runs, admin = f"{server.url}/api/v1/models/runs/", {"Authorization": Login(office, "admin").key}
        requests.post(runs, headers=admin).raise_for_status()
        worker = office.start("worker", "--queues", "models")

        def is_training() -> bool:
            return any(run["state"] == "running" for run in requests.get(runs, headers=admin).json()["results"])

        eventually(is_training)
        print("50 users during a retraining:", asyncio.run(crowd(port, workload.users(50), seconds)), flush=True)
        assert is_training(), "The training ended before the crowd did"
        worker.kill()
    if "connections" in parts:
        print("50 users beside 500 idle connections:", asyncio.run(crowd(port, workload.users(50), seconds / 5, 500)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--checkout", type=Path, default=ROOT, help="the version to measure (default: this one)")
    parser.add_argument("--database-url", default="", help="the office's PostgreSQL database (default: SQLite)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seconds", type=float, default=25, help="how long a crowd works")
    options = parser.parse_args()
    checkout, journal, parts = options.checkout.resolve(), options.journal.resolve(), options.parts

    def installed(home: Path, **variables: str) -> Installation:
        return Installation(home, (sys.executable, checkout / "manage.py"), PYTHONPATH=str(checkout), **variables)

    with TemporaryDirectory() as scratch:
        office = installed(options.home.resolve(), DYAK_DATABASE_URL=options.database_url)
        empty = installed(Path(scratch, "office"))
        try:
            office.run("migrate")
            if "train" in parts:
                timed(office, "train")
            if {"requests", "crowd", "retraining", "connections"} & set(parts):
                over_http(office, journal, parts, options.seconds)
                office.stop()
            if "idle" in parts:
                server = empty.serve()
                for _visit in range(20):
                    requests.get(server.url)
                time.sleep(SETTLING_SECONDS)
                print("An empty office at rest:", memory(server.pid), flush=True)
                empty.stop()
            if "import" in parts:
                empty.run("migrate")
                timed(empty, "import", new_journal(journal, Path(scratch, f"{IMPORTED_ROWS}-rows.csv"), IMPORTED_ROWS))
        finally:
            office.stop()
            empty.stop()


if __name__ == "__main__":
    main()
