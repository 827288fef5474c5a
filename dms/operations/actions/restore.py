"""Restoring a backup. Until the database is replaced, in one step, the office stays as it was."""

import hashlib
import json
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.bulk import vacuum
from dms.db.locks import WriteLockTimeout
from dms.db.transaction import change
from dms.documents.models import Document, Rubric
from dms.files.storage import delete_unlisted_files
from dms.history.actions import Action
from dms.history.models import Event
from dms.history.selectors import latest_cursor
from dms.jobs.kinds import Progress
from dms.jobs.signals import office_restored
from dms.operations.actions.backup import FORMAT, MANIFEST, stored_folders
from dms.operations.dump import Migration, load_table, models_at
from dms.people.models import Party, operator

RESTORED = Action("office.restored", gettext_lazy("Restored from a backup"))


def restore(path: Path, progress: Progress, *, replace: bool = False) -> None:
    if not replace and _office_has_data():
        raise ValidationError(_("This office is not empty. To overwrite it, add --replace."))
    progress(0, _("Checking the backup"))
    manifest = _checked_manifest(path)
    with ZipFile(path) as archive, TemporaryDirectory(dir=settings.HOME, prefix=".restore-") as scratch:
        for name, digest in manifest["sha256"].items():
            part, _slash, inside = name.partition("/")
            # A file that was already damaged when it was saved must not replace a copy that is here.
            is_worse = part == "files" and not name.endswith(digest) and (stored_folders()[part] / inside).exists()
            if part != "tables" and not is_worse:
                archive.extract(name, scratch)
        # A stored file is named by its content, so adding it early harms nothing.
        _move_all(Path(scratch, "files"), stored_folders()["files"])
        with _fresh_database(Path(scratch)):
            _load(archive, manifest["migrations"], progress)
            call_command("migrate", verbosity=0, skip_checks=True)
            skip_ids_in_history()
            skip_lost_cursors()
            with change():
                RESTORED.record(operator(), note=manifest["made_at"])
                office_restored.send(Event)
        for outdated in (stored_folders()["models"], Path(settings.HOME, "cache")):
            shutil.rmtree(outdated, ignore_errors=True)
        _move_all(Path(scratch, "models"), stored_folders()["models"])
    if replace:
        delete_unlisted_files()
    vacuum()


def _office_has_data() -> bool:
    tables = connection.introspection.table_names()
    return any(model._meta.db_table in tables and model._base_manager.exists() for model in (Document, Party, Rubric))


def _checked_manifest(path: Path) -> dict[str, Any]:
    try:
        with ZipFile(path) as archive:
            manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
            manifest["migrations"] = [(app, name) for app, name in manifest["migrations"]]
            if manifest["format"] > FORMAT or not set(manifest["migrations"]) <= set(MigrationLoader(None).graph.nodes):
                raise ValidationError(_("This backup was made by a newer version of Dyak. Upgrade first."))
            tables = [f"tables/{model._meta.label_lower}.jsonl" for model in models_at(manifest["migrations"])]
            for name in {*tables, *manifest["sha256"]}:
                with archive.open(name) as member:
                    digest = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
                if digest != manifest["sha256"][name] or PurePosixPath(name).parts[0] not in (
                    "tables",
                    "files",
                    "models",
                ):
                    raise BadZipFile(name)
    except (BadZipFile, EOFError, LookupError, NotImplementedError, TypeError, ValueError, zlib.error) as damage:
        message = _("This file is damaged or is not a Dyak backup (%(cause)s). Nothing was changed.")
        raise ValidationError(message % {"cause": damage}) from None
    return manifest


@contextmanager
def _fresh_database(scratch: Path) -> Iterator[None]:
    """Inside, the database starts with no tables. It replaces the office's only if the block ends well."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            for table in connection.introspection.django_table_names(only_existing=True):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
            cursor.execute("DROP TABLE IF EXISTS django_migrations")
            yield
        return
    # Django cannot change SQLite's schema inside a transaction, so the new database is built beside the old.
    office, fresh = connection.settings_dict["NAME"], scratch / "office.sqlite3"
    connection.close()
    connection.settings_dict["NAME"] = fresh
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = office
    copy_sqlite(fresh, office)


def copy_sqlite(source: Path, target: Path) -> None:
    """Replaces the target's contents in one transaction."""

    def give_up_if_locked(status: int, *pages: int) -> None:
        # Python would try again for ever.
        if status == sqlite3.SQLITE_BUSY:
            raise WriteLockTimeout

    wait = settings.WRITE_LOCK_SECONDS
    with closing(sqlite3.connect(source, wait)) as original, closing(sqlite3.connect(target, wait)) as copy:
        original.backup(copy, progress=give_up_if_locked)


def _load(archive: ZipFile, migrations: list[Migration], progress: Progress) -> None:
    executor = MigrationExecutor(connection)
    executor.migrate(list(dict(sorted(migrations)).items()))
    models = models_at(migrations)
    with change():
        # Migrations leave some foreign keys checked at once for the rest of the transaction. This defers them again.
        connection.check_constraints()
        for done, model in enumerate(models):
            progress(done / len(models), _("Restoring the database"))
            with archive.open(f"tables/{model._meta.label_lower}.jsonl") as lines:
                load_table(model, lines)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
        connection.check_constraints()


def skip_ids_in_history() -> None:
    """A deleted draft's history outlives it, and a new card must not inherit that with its id."""
    ids = "SELECT document_id AS id FROM history_event UNION ALL SELECT id FROM documents_document"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT max(id) FROM ({ids}) AS used")
        [last] = cursor.fetchone()
    if last:
        _continue_ids_after(Document._meta.db_table, last)


def skip_lost_cursors() -> None:
    """A poller may hold a cursor from after the backup, and would pass over new changes that took those ids again.

    How far the lost office had got is unknown, but not as far as the clock in microseconds, which JSON holds exactly.
    """
    _continue_ids_after(Event._meta.db_table, max(latest_cursor(), time.time_ns() // 1000))


def _continue_ids_after(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


def _move_all(source: Path, target: Path) -> None:
    for path in [path for path in source.rglob("*") if path.is_file()]:
        destination = target / path.relative_to(source)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, destination)
