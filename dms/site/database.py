"""Before a command runs: is the database fit to use, and is its schema up to date?"""

import atexit
import socket
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from dms.site.home import setup_lock

# Containers on one Linux machine have host names of their own, but share this, and may share SQLite too.
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


@contextmanager
def _setup_lock() -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(setup_lock(settings.HOME))
        except Timeout:
            sys.exit(_("Another Dyak process is still setting up or upgrading this office. Wait for it, or stop it."))
        yield


def require_utf8() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        [encoding] = cursor.fetchone()
    if encoding != "UTF8":
        message = _(
            "The database's encoding is %(encoding)s, and Dyak needs UTF8. Create another with "
            "“createdb --encoding=UTF8 --template=template0”; “dyak backup” and “dyak restore” move an office there."
        )
        sys.exit(message % {"encoding": encoding})


def refuse_other_machines() -> None:
    """SQLite's processes agree through shared memory, so two machines on one network folder would corrupt it.

    Each process keeps a file locked that names its machine. A file that nobody holds is left from the past.
    """
    machine = BOOT_ID.read_text().strip() if BOOT_ID.exists() else socket.gethostname()
    folder = Path(settings.HOME, "processes")
    folder.mkdir(exist_ok=True)
    with _setup_lock():
        for path in folder.glob("*@*"):
            if not _is_held(path):
                path.unlink(missing_ok=True)
            elif path.name.partition("@")[2] != machine:
                sys.exit(_("Another machine is using this office. SQLite cannot be shared: use PostgreSQL for that."))
        own = FileLock(folder / f"{uuid.uuid4().hex}@{machine}")
        own.acquire()
    atexit.register(own.release)


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True
    except PermissionError:
        # Left by a command that was run as root. It must not keep the office from starting.
        return False


def prepare_database(*, migrate: bool) -> None:
    with _setup_lock():
        executor = MigrationExecutor(connection)
        applied, known = executor.loader.applied_migrations, executor.loader.graph.nodes
        if any(app in executor.loader.migrated_apps and (app, name) not in known for app, name in applied):
            sys.exit(_("This office was saved by a newer version of Dyak. Upgrade first."))
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if not migrate:
            sys.exit(_("The database is not up to date. Run “dyak migrate”."))
        if applied and settings.EMBEDDED_DATABASE:
            _upgrade_embedded()
        else:
            call_command("migrate", verbosity=0, skip_checks=True)
        if applied:
            print(_("The database has been upgraded."), file=sys.stderr)


def _upgrade_embedded() -> None:
    """Only the database is copied: a migration does not touch stored files."""
    from dms.operations.actions.restore import copy_sqlite, skip_ids_in_history

    copy = Path(settings.HOME, "backups", f"before-migration-{timezone.localtime():%Y%m%d-%H%M%S}.sqlite3")
    copy.parent.mkdir(exist_ok=True)
    copy_sqlite(connection.settings_dict["NAME"], copy)
    print(_("Upgrading the database. A copy of the old one is in %(path)s.") % {"path": copy}, file=sys.stderr)
    call_command("migrate", verbosity=0, skip_checks=True)
    # SQLite alters a table by rebuilding it, which forgets the ids of deleted rows.
    skip_ids_in_history()
