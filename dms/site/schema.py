"""Keeping the database's schema up to date."""

import sys
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock


def prepare_database(*, migrate: bool) -> None:
    with FileLock(settings.HOME / "setup.lock"):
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


def _upgrade_embedded() -> None:
    """Only the database is copied: a migration does not touch stored files."""
    from dms.operations.restore import copy_sqlite, skip_ids_in_history

    copy = Path(settings.HOME, "backups", f"before-migration-{timezone.localtime():%Y%m%d-%H%M%S}.sqlite3")
    copy.parent.mkdir(exist_ok=True)
    copy_sqlite(connection.settings_dict["NAME"], copy)
    print(_("Upgrading the database. A copy of the old one is in %(path)s.") % {"path": copy}, file=sys.stderr)
    call_command("migrate", verbosity=0, skip_checks=True)
    # SQLite alters a table by rebuilding it, which forgets the ids of deleted rows.
    skip_ids_in_history()
