"""Reindexing in the background: after a change to many cards, and after an upgrade."""

import time
from collections.abc import Sequence
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from dms.documents.models import Document
from dms.documents.search.index import BATCH, rebuild_index, reindex, update_rubric_keys
from dms.documents.search.models import Entry, Rebuild
from dms.jobs.kinds import Progress
from dms.jobs.queue import enqueue
from dms.text.batches import batched

# SQLite gives its lock to whoever asks first, so a waiting writer needs a gap to get in.
PAUSE_SECONDS = 0.1

PLACES = {
    "documents.kind": ["kind"],
    "documents.rubric": ["filings__rubric"],
    "people.correspondent": ["correspondent", "co_applicants"],
    "people.party": ["participants__party"],
}


def _documents_naming(directory: str, entry: int) -> list[int]:
    found = (Document.objects.filter(**{place: entry}).values_list("id", flat=True) for place in PLACES[directory])
    return sorted({pk for ids in found for pk in ids}, reverse=True)


def follow_renaming(entry: Model, **signal: Any) -> None:
    directory = entry._meta.concrete_model._meta.label_lower  # type: ignore[union-attr]
    if directory in PLACES:
        ids = _documents_naming(directory, entry.pk)
        reindex(ids[:BATCH])
        if len(ids) > BATCH:
            enqueue("search.renamed", directory=directory, entry=entry.pk)


def reindex_renamed(progress: Progress, directory: str, entry: int) -> None:
    reindex_documents(progress, _documents_naming(directory, entry))


def reindex_soon(ids: Sequence[int]) -> None:
    """For a change to any number of cards: the newest are reindexed in it, and the rest by a job."""
    newest_first = sorted(ids, reverse=True)
    reindex(newest_first[:BATCH])
    if rest := newest_first[BATCH:]:
        # The journal's counts do not wait.
        update_rubric_keys(rest)
        enqueue("search.reindex", ids=rest)


def reindex_documents(progress: Progress, ids: list[int]) -> None:
    for batch in batched(ids, BATCH):
        rebuild_index(batch)
        time.sleep(PAUSE_SECONDS)


def needs_rebuild() -> bool:
    return Rebuild.objects.exists()


def rebuild_outdated(progress: Progress) -> None:
    """The newest first. If it is stopped, it goes on from where it was."""
    last_id = Rebuild.objects.values_list("last_id", flat=True).first() or 0
    ids = list(Entry.objects.filter(pk__lte=last_id).order_by("-id").values_list("id", flat=True))
    for done in range(0, len(ids), BATCH):
        progress(done / len(ids), _("Rebuilding the search index"))
        batch = ids[done : done + BATCH]
        rebuild_index(batch)
        Rebuild.objects.update(last_id=batch[-1] - 1)
        time.sleep(PAUSE_SECONDS)
    Rebuild.objects.all().delete()
