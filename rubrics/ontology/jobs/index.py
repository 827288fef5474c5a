"""Keeping the ontological index in step with the documents and the concepts."""

import numpy as np
from django.db.models import F, Q
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.documents.models import Document
from dms.documents.visibility import learnable, visible_to
from dms.history.selectors import documents_changed, latest_cursor
from dms.jobs.kinds import Progress
from dms.people.models import operator
from dms.text.words import lemma
from recommender.data.documents import cases_of
from rubrics.ontology.bulk import put_rows
from rubrics.ontology.jobs.classify import classifier_of, placement_changes
from rubrics.ontology.models import Axis, Concept, IndexState, Mention, Profile, TermStatistics
from rubrics.ontology.profiles import packed, unpacked
from rubrics.ontology.selectors import index_is_behind, index_state, newest_sample
from rubrics.ontology.semantics.degrees import ConceptTerms, Indexer
from rubrics.ontology.semantics.levels import MIDDLE
from rubrics.ontology.semantics.terms import words_of
from rubrics.ontology.semantics.vectors import Statistics

# Terms are counted again, and everything is indexed again, once the archive has grown or shrunk by this share.
DRIFT = 0.25
CHUNK = 1000


def update_index(progress: Progress) -> int:
    """Returns how many documents were read."""
    read = 0
    while index_is_behind():
        statistics = _statistics(progress)
        state = index_state()
        senses = [ConceptTerms(*one) for one in Concept.objects.order_by("id").values_list("id", "scheme", "terms")]
        indexer = Indexer(senses, statistics, by_distance=state.formula == IndexState.Formula.DISTANCE)
        if state.indexed == state.revision:
            return read + _index_changed(indexer, state)
        read += _index_all(indexer, state, progress)
    return read


def _statistics(progress: Progress) -> Statistics:
    archive, stored = learnable().count(), TermStatistics.objects.first()
    if stored and abs(archive - stored.archive) <= DRIFT * stored.archive:
        return Statistics(stored.documents, stored.frequencies)
    progress(0, _("Counting terms"))
    counted = Statistics.of(list(map(lemma, words_of(case))) for case in cases_of(newest_sample()))
    with change():
        TermStatistics(pk=1, archive=archive, documents=counted.documents, frequencies=counted.frequencies).save()
        IndexState.objects.update(revision=F("revision") + 1)
    return counted


def _index_all(indexer: Indexer, state: IndexState, progress: Progress) -> int:
    """Gives up as soon as the concepts change again."""
    unchanged = IndexState.objects.filter(revision=state.revision)
    cursor = latest_cursor()
    ids = list(visible_to(operator()).order_by("-id").values_list("id", flat=True))
    for start in range(0, len(ids), CHUNK):
        if not unchanged.exists():
            return start
        progress(start / len(ids), _("Indexing documents"))
        _index(indexer, ids[start : start + CHUNK])
    unchanged.update(indexed=state.revision, cursor=cursor)
    return len(ids)


def _index_changed(indexer: Indexer, state: IndexState) -> int:
    read, cursor, end = 0, state.cursor, latest_cursor()
    while cursor < end:
        ids, cursor = documents_changed(cursor, CHUNK)
        _index(indexer, ids)
        IndexState.objects.update(cursor=cursor)
        read += len(ids)
    return read


def _index(indexer: Indexer, ids: list[int]) -> None:
    cases = list(cases_of(visible_to(operator()).filter(pk__in=ids)))
    if not cases:
        return
    stored = dict(Profile.objects.filter(pk__in=ids).values_list("document", "degrees"))
    profiles = zip(cases, packed(indexer.degrees(list(map(words_of, cases)))), strict=True)
    if changed := {case.id: new for case, new in profiles if case.id not in stored or bytes(stored[case.id]) != new}:
        _store(changed)


@change()
def _store(profiles: dict[int, bytes]) -> None:
    """A document's degrees, mentions and classes change together."""
    ids = list(Document.objects.filter(pk__in=profiles).order_by("id").values_list("id", flat=True))
    documents, degrees = np.array(ids, np.int64), unpacked([profiles[pk] for pk in ids])
    put_rows(Profile, ["document_id"], [(pk, profiles[pk]) for pk in ids], "degrees")
    Mention.objects.filter(document__in=ids).delete()
    marked = degrees.values >= MIDDLE
    mentions = np.column_stack([degrees.concepts[marked], documents[degrees.rows[marked]]])
    put_rows(Mention, ["concept_id", "document_id"], mentions.tolist())
    for axis in Axis.objects.all():
        placement_changes(axis, documents, classifier_of(axis).classify(degrees), Q(document__in=ids)).store()
    IndexState.objects.update(writes=F("writes") + 1)
