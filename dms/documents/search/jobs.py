"""The index holds the names of directory entries, so it follows when one is renamed."""

from typing import Any

from django.db.models import Model

from dms.documents.models import Document
from dms.documents.search.index import BATCH, rebuild_index, reindex
from dms.jobs.kinds import Progress
from dms.jobs.queue import enqueue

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
    rebuild_index(_documents_naming(directory, entry))
