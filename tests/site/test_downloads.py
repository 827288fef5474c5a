import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import requests

from dms.exchange.exporter.download import MOST_WRITTEN_HERE
from tests.installation import eventually


def test_long_downloads_wait_for_their_turn_and_leave_the_threads_to_pages(installation, tmp_path):
    rows = [f"2026-03-02,Письмо {number}" for number in range(MOST_WRITTEN_HERE + 1)]
    (tmp_path / "old.csv").write_text("\n".join(["registered_at,summary", *rows]), encoding="utf-8")
    installation.run("import", tmp_path / "old.csv")
    installation.run("export", tmp_path / "whole.csv")
    installation.environment["DYAK_WEB_PROCESSES"] = "1"
    token, server = installation.api("anna", "clerk").headers, installation.serve("--web-only")

    def get(path):
        return requests.get(f"{server.url}/api/v1/{path}", headers=token, timeout=60)

    def writers():
        return subprocess.run(["pgrep", "-P", str(server.pid)], capture_output=True, text=True).stdout.split()

    assert get("export/journal.csv").content == (tmp_path / "whole.csv").read_bytes()
    with ThreadPoolExecutor(9) as clients:
        downloads = [clients.submit(get, "export/journal.xlsx") for _ in range(9)]
        [frozen] = map(int, eventually(writers))
        os.kill(frozen, signal.SIGSTOP)
        try:
            assert all(get("documents/").ok for _ in range(10))
        finally:
            os.kill(frozen, signal.SIGCONT)
        assert eventually(lambda: [one.result() for one in downloads if one.done()])[0].content.startswith(b"PK")
        server.kill()
