"""All or nothing: one import at a time, its publication, and clearing up after one that did not finish.

Publishing a batch is the one step that decides. Before it, all that the import did is undone; after it, all that
is left is done. Whoever holds the import lock next takes up either.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from dms.db.locks import try_lock
from dms.db.transaction import change
from dms.documents.actions.numbering import raised_to
from dms.documents.models import Batch, Counter, Document, Journal
from dms.documents.numbers import continue_counter_after, highest_count
from dms.documents.search.index import unindex
from dms.exchange.importer.updates import apply_updates
from dms.exchange.models import MovedCounter, NewEntry, PendingUpdate
from dms.jobs.kinds import Progress

DELETED_A_COMMIT = 100
UPDATED_A_COMMIT = 20
# SQLite's waiting writers poll for the lock, and get it only if it is left free for a while.
BREATH_SECONDS = 0.03
WAIT_SECONDS = 0.5


@contextmanager
def exclusive_import(progress: Progress) -> Iterator[None]:
    """Wait for any other import, and leave nothing half done on the way in or out."""
    while True:
        with try_lock("import") as taken:
            if taken:
                _recover(progress)
                try:
                    yield
                finally:
                    _recover(progress)
                return
        progress(0, _("Waiting for another import"))
        time.sleep(WAIT_SECONDS)


def clear_leftovers(progress: Progress) -> None:
    with try_lock("import") as taken:
        if taken:
            _recover(progress)


@change()
def open_batch(name: str) -> Batch:
    return Batch.objects.create(source=name)


def move_counters(batch: Batch, counts: Mapping[tuple[int, int], int]) -> None:
    """Put each counter, by journal and year, past the file's numbers, so that no clerk gets one of them meanwhile."""
    journals = Journal.objects.in_bulk()
    for (journal, year), count in counts.items():
        last = Counter.objects.filter(journal=journal, year=year).values_list("last", flat=True).first()
        MovedCounter.objects.create(batch=batch, journal=journals[journal], year=year, last=last or 0)
        continue_counter_after(journals[journal], year, count)


def publish(batch: Batch) -> None:
    Batch.objects.filter(pk=batch.pk).update(published=True)


def _recover(progress: Progress) -> None:
    for batch in Batch.objects.filter(published=False):
        progress(0, _("Removing an unfinished import"))
        _discard(batch)
    done, total = 0, PendingUpdate.objects.count()
    while updates := list(PendingUpdate.objects.select_related("actor__party").order_by("id")[:UPDATED_A_COMMIT]):
        with _short_change():
            apply_updates(updates)
            PendingUpdate.objects.filter(pk__in=[update.pk for update in updates]).delete()
        done += len(updates)
        progress(done / total, _("Updating documents"))


@contextmanager
def _short_change() -> Iterator[None]:
    with change():
        yield
    if connection.vendor == "sqlite":
        time.sleep(BREATH_SECONDS)


def _discard(batch: Batch) -> None:
    PendingUpdate.objects.filter(batch=batch).delete()
    while ids := list(batch.document_set.values_list("id", flat=True)[:DELETED_A_COMMIT]):
        with _short_change():
            unindex(ids)
            Document.objects.filter(pk__in=ids).delete()
    for moved in MovedCounter.objects.filter(batch=batch).select_related("journal"):
        with _short_change():
            _move_back(moved)
    # Entries of one batch may rest on each other, in any order.
    new = NewEntry.objects.filter(batch=batch)
    while sum(map(_remove_unless_used, new.order_by("-id"))):
        pass
    batch.delete()


def _move_back(moved: MovedCounter) -> None:
    """To where it stood, or to the last number that a clerk has taken or an admin has set since."""
    last = max(moved.last, highest_count(moved.journal, moved.year), raised_to(moved.journal, moved.year))
    Counter.objects.filter(journal=moved.journal, year=moved.year, last__gt=last).update(last=last)
    moved.delete()


@change()
def _remove_unless_used(new: NewEntry) -> bool:
    entries = apps.get_model(new.directory).objects.filter(pk=new.entry_id)
    try:
        _count, deleted = entries.delete()
    except ProtectedError:
        return False
    # Someone has put it to a use that would go with it: a rule for a term, a co-applicant.
    if deleted.keys() - {new.directory, Counter._meta.label}:
        transaction.set_rollback(True)
        return False
    new.delete()
    return True
