"""Splitting: a rubric holds two groups that have little more in common than two different rubrics have."""

from collections.abc import Iterator

import numpy as np

from recommender.learning.arrays import Array
from rubrics.analysis.archive import Archive
from rubrics.analysis.findings import Finding, RubricField, certainty

MOST_COMPARED = 400
STARTS = 3
ROUNDS = 8
# Copies of one form letter must not pass for a subject, so no two documents count as more alike than this.
LIKENESS_CAP = 0.2
# Where all the mail is much alike, the cap is this many times its usual likeness instead.
CAP_OVER_USUAL = 3
# Any few documents can be cut in two; the separation of a group this small counts half.
SMALL_GROUP = 10
DOUBTFUL, CLEAR = 0.55, 0.9


def splits(field: RubricField) -> Iterator[Finding]:
    archive, fewest = field.archive, field.rules.fewest_documents
    for rubric in np.flatnonzero(field.leaves).tolist():
        members = archive.sole_members[rubric]
        if len(members) < 2 * fewest:
            continue
        rows = members[:: -(len(members) // MOST_COMPARED + 1)]
        likeness = _likeness(archive, rows)
        cuts = [(_separation(likeness, side), side) for side in _cuts(likeness, fewest)]
        separation, side = max(cuts, key=lambda cut: cut[0], default=(0, rows))
        if separation >= DOUBTFUL:
            groups = _divide(archive, archive.members[rubric], rows[side], rows[~side])
            sure = certainty(separation, DOUBTFUL, CLEAR)
            yield Finding("split", (rubric,), groups, sure, len(groups[1]), {"separation": min(separation, 1)})


def _likeness(archive: Archive, rows: Array) -> Array:
    """Of each two documents, over what any two documents of the office have in common."""
    vectors = archive.vectors[rows]
    common, usual = vectors @ archive.centre, archive.centre @ archive.centre
    likeness: Array = (vectors @ vectors.T).toarray().clip(max=max(LIKENESS_CAP, CAP_OVER_USUAL * usual))
    likeness += usual - np.add.outer(common, common)
    np.fill_diagonal(likeness, 0)
    return likeness


def _cuts(likeness: Array, fewest: int) -> Iterator[Array]:
    """Cut across each main direction of the rubric, then let every document move to the half that it resembles."""
    means = likeness.mean(axis=0)
    _, directions = np.linalg.eigh(likeness - np.add.outer(means, means) + means.mean())
    for direction in directions.T[-STARTS:]:
        side = direction > 0
        for _ in range(ROUNDS):
            if min(side.sum(), (~side).sum()) < fewest:
                break
            side = _affinity(likeness, side) > _affinity(likeness, ~side)
        if min(side.sum(), (~side).sum()) >= fewest:
            yield side


def _affinity(likeness: Array, group: Array) -> Array:
    towards = likeness @ group / (group.sum() - group)
    return np.asarray(towards / np.sqrt(max(towards[group].mean(), 1e-4)))


def _separation(likeness: Array, side: Array) -> float:
    """Near 1 when the halves are strangers to each other, and 0 when they are as alike as each is within itself."""
    sizes = np.array([side.sum(), (~side).sum()])
    within = np.array([likeness[half][:, half].sum() for half in (side, ~side)]) / (sizes * (sizes - 1))
    if within.min() <= 0:
        return 0
    apart = 1 - likeness[side][:, ~side].mean() / np.sqrt(within.prod())
    return float(apart * sizes.min() / (sizes.min() + SMALL_GROUP))


def _divide(archive: Archive, rows: Array, *halves: Array) -> tuple[Array, ...]:
    """All the rubric's documents between the halves: the larger group first, and in each the most typical first."""
    first, second = (archive.vectors[half].mean(axis=0) - archive.centre for half in halves)
    axis = first / np.linalg.norm(first) - second / np.linalg.norm(second)
    border = np.mean([(archive.vectors[half] @ axis).mean() for half in halves])
    lean = archive.vectors[rows] @ axis - border
    ordered, count = rows[np.argsort(-lean, kind="stable")], np.count_nonzero(lean > 0)
    return tuple(sorted((ordered[:count], ordered[count:][::-1]), key=len, reverse=True))
