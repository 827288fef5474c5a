"""The five conditions of Borisov, Dli and Kozlov, checked document by document. See docs/rubrics.md."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import bdtr, bdtrc

from recommender.learning.arrays import Array
from rubrics.analysis.findings import Change, Finding, RubricField, certainty
from rubrics.analysis.membership import rho

# A rubric's usual degree is drawn towards the office's as if by this many documents.
SHRINKAGE = 3
NARROWEST_SCALE = 0.1
# "Practically all" documents lie outside a rubric when it draws no more than this part of its former share.
REMNANT = 0.25
SIGNIFICANCE = 0.05
# The surprise, as minus log10 of a chance, that counts as clear evidence.
CLEAR = 6.0


@dataclass(frozen=True)
class Positions:
    """Whether documents lie inside rubrics, on their edge or outside. Many are in none of the three places."""

    inside: Array
    edge: Array
    outside: Array

    @classmethod
    def of(cls, mus: Array, alpha: float, beta: float) -> Self:
        """Roles run along the first axis. Each rho is read as a distance: as printed, the conditions cannot hold."""
        from_one, from_half = 1 - rho(mus, 1), 1 - rho(mus, 0.5)
        from_zero = 1 - from_one
        return cls(
            (from_one < alpha) & (from_half > alpha) & (from_zero > beta),
            (alpha < from_one) & (from_one < beta) & (from_half < alpha) & (alpha < from_zero) & (from_zero < beta),
            (from_one > beta) & (from_half > alpha) & (from_zero < alpha),
        )


def paper_findings(field: RubricField) -> list[Finding]:
    if not field.archive.filed.nnz:
        return []
    where = Positions.of(_scaled_degrees(field)[None], field.rules.alpha, field.rules.beta)
    return [
        *_confined(field, "junction", where.edge, where.outside, 2, field.active),
        *_confined(field, "split", where.edge, where.outside, 1, field.leaves),
        *_confined(field, "merge", where.inside, where.outside, 2, field.changeable),
        *_new_rubric(field, where.outside),
        *_retirements(field, where.outside),
    ]


def _scaled_degrees(field: RubricField) -> Array:
    """Documents by nearest rubrics: 1 for a usual document of the rubric, 0 for a document's usual runner-up."""
    filed, memberships = field.archive.filed, field.memberships
    nearest, degrees = memberships.nearest, memberships.degrees
    is_own = filed[np.arange(len(nearest))[:, None], nearest].toarray() > 0
    runner_up = np.median(np.where(is_own, 0, degrees).max(axis=1))
    prior = SHRINKAGE * degrees[is_own].sum() / max(is_own.sum(), 1)
    sums, counts = (np.bincount(nearest[is_own], weights, filed.shape[1]) for weights in (degrees[is_own], None))
    usual = (sums + prior) / (counts + SHRINKAGE)
    return np.asarray(((degrees - runner_up) / (usual[nearest] - runner_up).clip(NARROWEST_SCALE)).clip(0, 1))


def _confined(
    field: RubricField, change: Change, placed: Array, outside: Array, count: int, allowed: Array
) -> Iterator[Finding]:
    """Documents so `placed` in the same `count` rubrics, and outside all the others."""
    archive = field.archive
    meeting = np.flatnonzero((placed.sum(axis=1) == count) & (placed | outside).all(axis=1))
    by_rubrics = defaultdict(list)
    for row in meeting:
        rubrics = field.memberships.nearest[row, placed[row]].tolist()
        by_rubrics[tuple(sorted(rubrics, key=lambda rubric: (-len(archive.members[rubric]), rubric)))].append(row)
    for key, met in by_rubrics.items():
        filed = np.unique(np.concatenate([archive.members[rubric] for rubric in key]))
        rows = np.intersect1d(met, filed)
        if len(rows) < field.rules.fewest_documents or not allowed[list(key)].all():
            continue
        chance = bdtrc(len(rows) - 1, len(filed), len(meeting) / len(archive))
        if change == "split" and len(rows) < len(filed):
            yield _finding(change, key, (np.setdiff1d(filed, rows), rows), len(rows), chance)
        elif change == "merge" or (change == "junction" and chance * len(by_rubrics) < SIGNIFICANCE):
            yield _finding(change, key, (rows,), len(rows), chance)


def _new_rubric(field: RubricField, outside: Array) -> Iterator[Finding]:
    """The recent documents that lie outside every rubric. Nothing asks that they resemble each other."""
    homeless = outside.all(axis=1) & field.archive.has_text
    rows = np.flatnonzero(homeless & field.recent)
    if len(rows) >= field.rules.fewest_documents:
        yield _finding("new", (), (rows,), len(rows), bdtrc(len(rows) - 1, field.recent.sum(), homeless.mean()))


def _retirements(field: RubricField, outside: Array) -> Iterator[Finding]:
    """Practically all documents of the period of silence lie outside the rubric."""
    archive, nearest = field.archive, field.memberships.nearest
    lately = archive.at > archive.at.max() - field.rules.quiet_days
    now, before = (
        np.bincount(nearest[~outside & rows[:, None]], None, len(field.active)) for rows in (lately, ~lately)
    )
    expected = before * lately.sum() / max((~lately).sum(), 1)
    faded = (expected >= field.rules.fewest_documents) & (now <= REMNANT * expected)
    for rubric in np.flatnonzero(field.changeable & faded).tolist():
        if len(filed := archive.members[rubric]):
            chance = bdtr(now[rubric], now[rubric] + before[rubric], lately.mean())
            yield _finding("retire", (rubric,), (filed[::-1],), max(now[rubric], 1), chance)


def _finding(change: Change, rubrics: tuple[int, ...], groups: tuple[Array, ...], count: int, chance: float) -> Finding:
    """Meeting a condition is enough; the chance of that many documents meeting it only ranks the findings."""
    return Finding(change, rubrics, groups, certainty(-np.log10(max(chance, 1e-300)), 0, CLEAR), count)
