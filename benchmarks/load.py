"""Many users at once, and memory when there are none."""

import random
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from benchmarks.served import Site, Visitor
from dms.documents.visibility import visible_to
from tests.installation import Installation

USERS = 50
SECONDS = 120
ASKING_SECONDS = 5
SETTLING_SECONDS = 25


def crowd(site: Site) -> None:
    """Each user acts, waits up to two seconds, and acts again, while the models retrain."""
    vocabulary, cards = site.words_by_frequency(), [next(site.cards) for _ in site.rows]
    seen = list(visible_to(site.executor.user).values_list("id", flat=True)[:1000])
    visitors = [Visitor(site.url, "clerk" if index % 2 else "executor") for index in range(USERS)]
    worker = site.office.start("worker", "--queues", "models")
    deadline = time.monotonic() + SECONDS

    def work(index: int) -> list[float | None]:
        visitor, choose, times = visitors[index], random.Random(index), []
        actions = [
            lambda: visitor.call("/api/v1/documents/"),
            lambda: visitor.call(f"/documents/{choose.choice(seen)}/"),
            lambda: visitor.call(f"/api/v1/documents/?q={choose.choice(vocabulary)}"),
            lambda: visitor.call("/api/v1/suggestions/", "POST", json=choose.choice(cards)),
        ]
        if visitor.role == "clerk":
            card = {"executors": [site.busiest.pk]}
            actions.append(lambda: visitor.call("/api/v1/documents/", "POST", json=choose.choice(cards) | card))
        while time.monotonic() < deadline:
            time.sleep(choose.uniform(0, 2))
            started = time.perf_counter()
            try:
                choose.choice(actions)()
                times.append(time.perf_counter() - started)
            except requests.RequestException:
                times.append(None)
        return times

    with ThreadPoolExecutor(USERS) as pool:
        users = pool.map(work, range(USERS))
        while time.monotonic() < deadline:
            # While one run waits, asking again adds nothing, so there is always a next one.
            site.admin.call("/api/v1/models/runs/", "POST")
            time.sleep(ASKING_SECONDS)
        results = [took for times in users for took in times]
    runs = site.admin.call("/api/v1/models/runs/").json()["results"]
    # It first finishes the training in hand.
    worker.terminate()
    worker.wait()
    assert any(run["state"] in ("running", "done") for run in runs[:2]), runs
    times = [took * 1000 for took in results if took is not None]
    print(
        f"{USERS} users during a retraining: {len(times) / SECONDS:.1f} requests a second, "
        f"median {statistics.median(times):.0f} ms, 95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms, "
        f"{len(results) - len(times)} errors"
    )


def idle_memory() -> None:
    with TemporaryDirectory() as scratch:
        office = Installation(Path(scratch, "office"))
        try:
            server = office.serve()
            requests.get(server.url)
            time.sleep(SETTLING_SECONDS)
            pids = _family(server.pid)
            resident = [int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) for pid in pids]
        finally:
            office.stop()
    print(f"Idle memory of an empty office: {sum(resident) / 1024:.0f} MiB resident in {len(pids)} processes")


def _family(pid: int) -> list[int]:
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return [pid, *(member for child in children for member in _family(child))]
