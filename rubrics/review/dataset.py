"""The office's documents as the analysis takes them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from django.conf import settings
from django.db.models import F, Q
from django.db.models.functions import TruncDate
from django.utils import timezone

from dms.documents.models import Document, Filing
from dms.documents.models.deadlines import overdue_now
from dms.documents.visibility import learnable
from dms.resolutions.models import Extension, Task
from dms.text.batches import batched
from recommender.data.cards import in_days
from recommender.data.texts import stored_texts
from rubrics.analysis.archive import Archive, incidence
from rubrics.analysis.term_cache import counted
from rubrics.analysis.terms import readable

CHUNK = 1000
# Time and memory stay bounded in any archive.
MOST_DOCUMENTS = 150_000


def load_archive(rubrics: Sequence[int], last_document: int) -> Archive:
    # A mistyped year must not become the end from which "recent" and "quiet" are counted.
    documents = learnable().filter(pk__lte=last_document, registered_at__lte=timezone.now())
    newest = documents.order_by("-registered_at", "-id").values("id")[:MOST_DOCUMENTS]
    ids, moments = [], []

    def texts() -> Iterator[tuple[int, str]]:
        cards = documents.filter(pk__in=newest).order_by("registered_at", "id")
        for chunk in batched(cards.values_list("id", "registered_at", "summary").iterator(CHUNK), CHUNK):
            stored = stored_texts([pk for pk, _at, _summary in chunk])
            for pk, at, summary in chunk:
                ids.append(pk)
                moments.append(in_days(at))
                yield pk, readable(summary, stored[pk])

    counts, vocabulary = counted(texts(), settings.HOME / "cache" / "rubric-terms.npz")
    column_of, filed = {pk: column for column, pk in enumerate(rubrics)}, defaultdict(list)
    for document, rubric in (
        Filing.objects.filter(document__in=newest).order_by().values_list("document", "rubric").iterator(CHUNK)
    ):
        if rubric in column_of:
            filed[document].append(column_of[rubric])
    filings = incidence([filed[pk] for pk in ids], len(rubrics))
    return Archive(np.array(ids, int), np.array(moments), counts, vocabulary, filings)


def answered_late() -> set[int]:
    dated = Document.objects.exclude(due_on=None).alias(completed_on=TruncDate("completed_at"))
    late = Q(completed_on__gt=F("due_on")) | overdue_now()
    return set(dated.filter(late).values_list("id", flat=True))


def hard_to_answer() -> set[int]:
    """Documents that were rerouted, shared between executors or extended."""
    rerouted = Q(state__in=[Task.State.RETURNED, Task.State.REPLACED])
    tasks = Task.objects.filter(rerouted | Q(level=1, role=Task.Role.CO)).order_by()
    extensions = Extension.objects.filter(state=Extension.State.GRANTED).order_by()
    return {*tasks.values_list("document", flat=True), *extensions.values_list("document", flat=True)}
