"""PostgreSQL and Redis of a test's own, which it may stop and start."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import redis

from tests.conftest import require_program
from tests.installation import eventually, free_port


class Postgres:
    def __init__(self):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        self.programs = Path(found or pytest.skip("PostgreSQL is not installed")).resolve().parent
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._run("pg_ctl", "-w", "-l", "log", "-o", f"-p {self.port} -h 127.0.0.1 -k {self.folder}", "start")

    def stop(self):
        """As a power cut would."""
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")


class Redis:
    def __init__(self):
        self.program, self.port = require_program("redis-server"), free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self._answers)

    def _answers(self):
        try:
            return redis.Redis.from_url(self.url).ping()
        except redis.ConnectionError:
            return False

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def own_postgres():
    server = Postgres()
    server.start()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture
def own_redis():
    server = Redis()
    server.start()
    yield server
    server.stop()
