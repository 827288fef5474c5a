import os
import shutil
import subprocess

import pytest

from tests.installation import Installation, eventually, free_port


@pytest.fixture
def pooled_url(own_postgres):
    """PgBouncer at its hardest: each transaction gets the next of the server's sessions."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip("No PgBouncer")
    folder, port = own_postgres.folder, free_port()
    (folder / "users.txt").write_text('"postgres" ""')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={own_postgres.port}\n[pgbouncer]\n"
        f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nlogfile = pgbouncer.log\n"
        "auth_type = trust\nauth_file = users.txt\n"
        "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3\n"
    )
    log = folder / "pgbouncer.log"
    with subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=folder, user=own_postgres.user) as pooler:
        try:
            eventually(lambda: log.exists() and "process up" in log.read_text(), 20)
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            pooler.kill()


def test_an_office_works_through_pgbouncer(tmp_path, pooled_url):
    office = Installation(tmp_path / "office", DYAK_DATABASE_URL=pooled_url)
    office.run("migrate")
    for summary in ("Течёт крыша", "Не горят фонари"):
        (tmp_path / "journal.csv").write_text(f"registered_at,summary\n2026-03-02,{summary}\n")
        office.run("import", tmp_path / "journal.csv")
    office.run("verify")
    office.run("backup", tmp_path / "office.zip")
    office.run("export", tmp_path / "out.csv")
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 3
