"""Dyak as its users run it: separate processes with a home of their own.

With DYAK_TEST_DATABASE_URL and DYAK_TEST_REDIS_URL set, it runs on PostgreSQL and Celery over Redis.
"""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import psycopg2
import pytest
import redis
import requests

ROOT = Path(__file__).parents[1]
POSTGRES, REDIS = os.environ.get("DYAK_TEST_DATABASE_URL"), os.environ.get("DYAK_TEST_REDIS_URL")
WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
if REDIS:
    # Each parallel worker has a Redis database of its own.
    REDIS = f"{REDIS.rpartition('/')[0]}/{WORKER}"
# A server binds its port seconds after it is chosen. So each worker has ports of its own, below those that the system
# hands out. Two runs on one machine begin at different places.
PORTS = islice(cycle(range(10_000 + WORKER % 20 * 1000, 11_000 + WORKER % 20 * 1000)), os.getpid() % 1000, None)


def free_port():
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port := next(PORTS)))
            return port


def eventually(look, seconds=120):
    """The first true value that `look` gives. Looking takes at most a third of the time from what it waits for."""
    deadline = time.monotonic() + seconds
    while (began := time.monotonic()) < deadline:
        with suppress(requests.ConnectionError):
            if found := look():
                return found
        time.sleep(min(max(0.2, 2 * (time.monotonic() - began)), 5))
    pytest.fail(f"Still not so after {seconds} seconds")


def web_processes(server):
    """The scheduler is a fork too, but has few threads."""
    forks = subprocess.run(["pgrep", "-P", str(server.pid), "-f", " serve "], capture_output=True, text=True)
    return [int(pid) for pid in forks.stdout.split() if len(list(Path("/proc", pid, "task").glob("*"))) > 8] or [
        server.pid
    ]


class Installation:
    def __init__(self, home, command=(sys.executable, str(ROOT / "manage.py")), **variables):
        self.home, self.command, self.processes = home, list(command), []
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DYAK_", "DJANGO_"))}
        self.environment = (
            inherited | {"DYAK_HOME": str(home), "LC_ALL": "C.UTF-8", "PYTHONPATH": str(ROOT)} | variables
        )

    def attempt(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.environment,
            cwd=self.home.parent,
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self, *arguments):
        """A process that is stopped when the test ends. What it prints goes to `process.log`."""
        log = self.home.parent / f"{uuid.uuid4().hex}.log"
        with log.open("w") as out:
            command = [*self.command, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.environment, cwd=self.home.parent, stdout=out, stderr=out)
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        port = free_port()
        server = self.start("serve", "--port", port, *arguments)
        server.url = f"http://127.0.0.1:{port}"
        eventually(lambda: server.poll() is not None or requests.get(f"{server.url}/health/").ok, 300)
        assert server.poll() is None, server.log.read_text()
        return server

    def api(self, login, role):
        """A REST session for a new login."""
        self.run("adduser", login, "--role", role)
        session = requests.Session()
        session.headers["Authorization"] = f"Token {self.run('token', login).strip()}"
        return session

    def skip_job_timeout(self):
        """After a crash: as if unfinished jobs had been silent for long enough to be taken for lost."""
        url = self.environment.get("DYAK_DATABASE_URL")
        database = psycopg2.connect(url) if url else sqlite3.connect(self.home / "office.sqlite3", timeout=60)
        with closing(database), database:
            database.cursor().execute(
                "UPDATE jobs_job SET seen_at = '2000-01-01 00:00:00' WHERE state IN ('queued', 'running')"
            )

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGTERM)
        for process in self.processes:
            # A worker finishes its job first, which on a busy machine may be long.
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


@contextmanager
def scratch_database(template="template1"):
    name = f"dyak_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(POSTGRES)) as server:
        server.autocommit = True
        server.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield f"{POSTGRES.rpartition('/')[0]}/{name}"
        server.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    """An embedded office or the name of a PostgreSQL database, to be copied: migrating takes longer than most tests."""
    home = tmp_path_factory.mktemp("migrated") / "office"
    if not POSTGRES:
        Installation(home).run("migrate")
        yield home
        return
    with scratch_database() as url:
        Installation(home, DYAK_DATABASE_URL=url).run("migrate")
        yield url.rpartition("/")[2]


@pytest.fixture
def installation(tmp_path, migrated_database):
    """An empty office."""
    if not POSTGRES:
        office = Installation(tmp_path / "office")
        shutil.copytree(migrated_database, office.home)
        yield office
        office.stop()
        return
    with scratch_database(migrated_database) as url:
        office = Installation(tmp_path / "office", DYAK_DATABASE_URL=url, DYAK_REDIS_URL=REDIS or "")
        if REDIS:
            redis.Redis.from_url(REDIS).flushdb()
        yield office
        office.stop()
