"""Putting indexed documents into classes."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q
from django.utils.translation import gettext as _

from dms.db.transaction import change
from dms.jobs.kinds import Progress
from recommender.learning.arrays import Array
from rubrics.ontology.bulk import put_rows
from rubrics.ontology.models import Axis, Placement, Profile
from rubrics.ontology.profiles import read_profiles
from rubrics.ontology.selectors import definitions_on, hierarchy, index_state, outdated_axes
from rubrics.ontology.semantics.classes import NO_MATCH, TIE, Classifier

BLOCK = 10_000


def classifier_of(axis: Axis) -> Classifier:
    return Classifier(definitions_on(axis), hierarchy(), soft=axis.soft)


@dataclass
class PlacementChanges:
    """The documents whose verdict on an axis differs from the stored one."""

    axis: Axis
    verdicts: list[tuple[int, int]]

    def store(self) -> None:
        unmatched = [document for document, verdict in self.verdicts if verdict == NO_MATCH]
        Placement.objects.filter(axis=self.axis, document__in=unmatched).delete()
        axis = self.axis.pk
        rows = [(pk, axis, None if verdict == TIE else verdict) for pk, verdict in self.verdicts if verdict != NO_MATCH]
        put_rows(Placement, ("document_id", "axis_id"), rows, "document_class_id")


def placement_changes(axis: Axis, documents: Array, verdicts: Array, scope: Q) -> PlacementChanges:
    """`scope` selects the placements of at least these documents."""
    stored = dict(Placement.objects.filter(scope, axis=axis).values_list("document", "document_class"))
    before = np.array([stored.get(pk, NO_MATCH) for pk in documents.tolist()], float)
    moved = np.nan_to_num(before, nan=TIE) != verdicts
    return PlacementChanges(axis, list(zip(documents[moved].tolist(), verdicts[moved].tolist(), strict=True)))


def reclassify(progress: Progress) -> None:
    while axis := outdated_axes().first():
        _reclassify(axis, progress)


def _reclassify(axis: Axis, progress: Progress) -> None:
    """Reads and scores outside the write lock, which is taken only to store a block's moves."""
    classifier = classifier_of(axis)
    unchanged = Axis.objects.filter(pk=axis.pk, revision=axis.revision)
    profiles = Profile.objects.order_by("pk")
    done, end = 0, profiles.values_list("pk", flat=True).last() or 0
    while True:
        writes = index_state().writes
        documents, degrees = read_profiles(profiles.filter(pk__gt=done)[:BLOCK])
        if not degrees.size:
            break
        last = int(documents[-1])
        block = placement_changes(
            axis, documents, classifier.classify(degrees), Q(document__gt=done, document__lte=last)
        )
        with change():
            if not unchanged.exists():
                return
            if index_state().writes == writes:
                block.store()
                done = last
        progress(done / max(end, last), _("Classifying documents"))
    unchanged.update(classified=axis.revision)
