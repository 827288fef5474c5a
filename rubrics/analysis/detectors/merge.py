"""Merging: two rubrics whose documents belong to the one as much as to the other."""

from collections.abc import Iterator

import numpy as np

from rubrics.analysis.archive import incidence, scale_rows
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
    # The mean likeness of two different documents, over what any two documents of the office have in common.
    likeness = (means @ means.T).toarray()
    np.fill_diagonal(likeness, (likeness.diagonal() * sizes - 1) / (sizes - 1))
    likeness -= means @ archive.centre
    likeness -= (means @ archive.centre)[:, None] - archive.centre @ archive.centre
    within = likeness.diagonal().clip(0.01)
    overlap = np.triu(2 * likeness / np.add.outer(within, within), 1)
    for first, second in np.argwhere(overlap >= DOUBTFUL):
        smaller, shared = min(sizes[first], sizes[second]), min(overlap[first, second], 1)
        pair = sorted((first, second), key=lambda place: -sizes[place])
        yield Finding(
            "merge",
            tuple(rubrics[place] for place in pair),
            (np.concatenate([groups[place][::-1] for place in pair[::-1]]),),
            certainty(shared - DOUBT / smaller, DOUBTFUL, CLEAR),
            smaller,
            {"overlap": shared},
        )
