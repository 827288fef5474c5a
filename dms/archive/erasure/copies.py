"""What was made from documents, or copied with them, and cannot be mended word by word. It is dropped whole."""

import shutil
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from dms.archive.erasure.contents import release_strays
from dms.archive.models import Cleanup, FileErasure
from dms.db.transaction import change
from dms.documents.models import Document
from dms.exchange.models import Upload
from dms.files.storage import delete_if_unlisted, pages_root
from dms.jobs.models import Job

# A file that was stored this recently may be about to be put on a card.
ON_ITS_WAY = timedelta(minutes=1)

_ERASED_CARDS = (
    f"SELECT id FROM {Document._meta.db_table} WHERE destroyed_at IS NOT NULL "
    f"UNION SELECT document_id FROM {FileErasure._meta.db_table} WHERE confirmed_at IS NOT NULL"
)
# The add-ons' tables that hold words. They are named here because they stay in the database when their add-on is
# switched off. Each add-on notices the loss and learns again.
LEARNED = {
    "recommender_modelversion": "DELETE FROM {table}",
    "rubrics_review": "DELETE FROM {table}",
    "rubrics_thesaurus": "DELETE FROM {table}",
    "rubrics_group": "UPDATE {table} SET keywords = '[]'",
    "rubrics_reading": f"DELETE FROM {{table}} WHERE document_id IN ({_ERASED_CARDS})",
    "ontology_termstatistics": "DELETE FROM {table}",
    "ontology_proposal": "DELETE FROM {table} WHERE NOT declined",
}


def migration_copies() -> list[Path]:
    return sorted(Path(settings.HOME, "backups").glob("before-migration-*"))


def sweep(cleanups: Sequence[Cleanup]) -> None:
    """Safe to repeat."""
    latest = max(cleanups, key=lambda cleanup: cleanup.created_at)
    with change():
        latest.files += release_strays(latest.created_at - ON_ITS_WAY)
        latest.save(update_fields=["files"])
        _forget_learned()
        _forget_imports(latest.created_at)
        finished = Job.objects.filter(state__in=[Job.State.DONE, Job.State.FAILED])
        finished.update(result=None, step="")
        finished.exclude(error="").update(error=_("The details went with an erasure."))
    for sha256 in {sha256 for cleanup in cleanups for sha256 in cleanup.files}:
        delete_if_unlisted(sha256)
    for path in _derived_files():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _derived_files() -> Iterator[Path]:
    yield from migration_copies()
    yield from Path(settings.HOME, "models").glob("*/*")
    # Pictures of pages go file by file.
    yield from (path for path in Path(settings.HOME, "cache").glob("*") if path != pages_root())


def _forget_learned() -> None:
    present = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for table in LEARNED.keys() & present:
            cursor.execute(LEARNED[table].format(table=table))


def _forget_imports(until: datetime) -> None:
    """A finished import keeps its counts, and so can still be undone. The page of one that waits asks for its file."""
    for upload in Upload.objects.filter(created_at__lte=until).select_related("job"):
        if upload.busy:
            continue
        upload.file.delete(save=False)
        counts = {name: _without_text(value) for name, value in (upload.report or {}).items()}
        upload.report, upload.options = counts if upload.finished else None, {}
        upload.save()


def _without_text(value: object) -> object:
    return type(value)() if isinstance(value, str | list | dict) else value
