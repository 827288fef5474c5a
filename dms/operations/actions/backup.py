"""One consistent backup of a running office, as a zip archive. docs/operations.md describes the format."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dms.db.transaction import change
from dms.history.actions import Action
from dms.jobs.kinds import Progress
from dms.operations.actions.verify import file_faults
from dms.operations.dump import models_at, table_lines
from dms.people.models import operator

BACKED_UP = Action("office.backed_up", gettext_lazy("Backup made"))

FORMAT = 1
MANIFEST = "manifest.json"


def stored_folders() -> dict[str, Path]:
    return {"models": Path(settings.HOME, "models"), "files": Path(settings.MEDIA_ROOT)}


def back_up(path: Path, progress: Progress) -> list[str]:
    """Write the backup, which appears under its name only when whole. Returns what was found damaged."""
    handle, partial_name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                faults = _write(archive, progress)
            file.flush()
            os.fsync(handle)
        Path(partial_name).replace(path)
    finally:
        Path(partial_name).unlink(missing_ok=True)
    with change():
        BACKED_UP.record(operator(), note=str(path.resolve()), faults=len(faults))
    return faults


def _write(archive: ZipFile, progress: Progress) -> list[str]:
    digests: dict[str, str] = {}
    with _snapshot():
        migrations = sorted(MigrationLoader(connection).applied_migrations)
        # Stored files and models never change once written, so all that the snapshot names is on disk now.
        # Models go first, because old versions are pruned.
        digests |= _copy_folder(archive, "models", ZIP_DEFLATED)
        models = models_at(migrations)
        for done, model in enumerate(models):
            progress(done / len(models) / 2, _("Saving the database"))
            name = f"tables/{model._meta.label_lower}.jsonl"
            digests[name] = _add(archive, name, table_lines(model), ZIP_DEFLATED)
        progress(0.5, _("Saving the files"))
        # Scans, PDFs and office files are compressed already.
        digests |= _copy_folder(archive, "files", ZIP_STORED)
        copied = {Path(name).name for name, digest in digests.items() if Path(name).name == digest}
        faults = file_faults(lambda content: content.sha256 in copied)
    manifest = {"format": FORMAT, "made_at": timezone.now().isoformat(), "migrations": migrations, "sha256": digests}
    archive.writestr(MANIFEST, json.dumps(manifest))
    return faults


@contextmanager
def _snapshot() -> Iterator[None]:
    """Reads inside see one moment of the database, and hold no writer up."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # Django's own transactions are immediate here, and would take the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _copy_folder(archive: ZipFile, prefix: str, compression: int) -> dict[str, str]:
    digests, folder = {}, stored_folders()[prefix]
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        if path.is_file() and not any(part.startswith(".") for part in inside.parts):
            with suppress(FileNotFoundError), path.open("rb") as file:
                name = f"{prefix}/{inside.as_posix()}"
                digests[name] = _add(archive, name, iter(partial(file.read, 2**20), b""), compression)
    return digests


def _add(archive: ZipFile, name: str, chunks: Iterable[bytes], compression: int) -> str:
    digest, archive.compression = hashlib.sha256(), compression
    with archive.open(name, "w", force_zip64=True) as member:
        for chunk in chunks:
            digest.update(chunk)
            member.write(chunk)
    return digest.hexdigest()
