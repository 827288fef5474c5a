"""Merging: two rubrics whose documents belong to the one as much as to the other."""

from collections.abc import Iterator

import numpy as np

from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import Archive, blocks, incidence, scale_rows
from rubrics.analysis.findings import Finding, RubricField, certainty

DOUBTFUL, CLEAR = 0.78, 0.93
# The overlap of a small rubric is known less well, and is marked down by this over its size.
DOUBT = 0.7


def merges(field: RubricField) -> Iterator[Finding]:
    archive = field.archive
    fewest = field.rules.fewest_documents
    rubrics = [rubric for rubric in np.flatnonzero(field.changeable) if len(archive.sole_members[rubric]) >= fewest]
    if len(rubrics) < 2:
        return
    groups = [archive.sole_members[rubric] for rubric in rubrics]
    sizes = np.array([len(rows) for rows in groups])
    means = scale_rows(incidence(groups, len(archive)), 1 / sizes) @ archive.vectors
    for first, second, overlap in _overlaps(archive, means, sizes):
        smaller, shared = min(sizes[first], sizes[second]), min(overlap, 1)
        pair = sorted((first, second), key=lambda place: -sizes[place])
        yield Finding(
            "merge",
            tuple(int(rubrics[place]) for place in pair),
            (np.concatenate([groups[place][::-1] for place in pair[::-1]]),),
            certainty(shared - DOUBT / smaller, DOUBTFUL, CLEAR),
            smaller,
            {"overlap": shared},
        )


def _overlaps(archive: Archive, means: Sparse, sizes: Array) -> Iterator[tuple[int, int, float]]:
    """The pairs whose documents are nearly as alike across the two rubrics as within each."""
    # Likeness is that of two different documents, over what any two documents of the office have in common.
    common = means @ archive.centre - archive.centre @ archive.centre / 2
    within = ((means.power(2).sum(axis=1) * sizes - 1) / (sizes - 1) - 2 * common).clip(0.01)
    by_term = means.T.tocsr()
    for some in blocks(np.arange(len(sizes)), len(sizes)):
        across = (means[some] @ by_term).toarray() - np.add.outer(common[some], common)
        overlap = 2 * across / np.add.outer(within[some], within)
        for place, second in np.argwhere((overlap >= DOUBTFUL) & (some[:, None] < np.arange(len(sizes)))):
            yield some[place], second, overlap[place, second]
