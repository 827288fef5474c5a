"""What the five searches are given, and what they return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import bdtrc, expit

from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import Archive
from rubrics.analysis.membership import Memberships
from rubrics.analysis.thesaurus import held_out

Change = Literal["junction", "split", "new", "retire", "merge"]


@dataclass(frozen=True)
class Rules:
    """The thresholds, and the costs in minutes of work."""

    method: str = "dyak"
    alpha: float = 0.4
    beta: float = 0.7
    fewest_documents: int = 8
    recent_days: int = 365
    quiet_days: int = 400
    misfiling_cost: float = 20
    hard_answer_cost: float = 45
    handling_cost: float = 5


@dataclass(frozen=True)
class RubricField:
    """The rubric field under review."""

    archive: Archive
    memberships: Memberships
    rules: Rules
    # For each rubric: whether it is in use; also has none below it; and is also the office's to merge or retire.
    active: Array
    leaves: Array
    changeable: Array

    @cached_property
    def recent(self) -> Array:
        """Counted back from the last document, since an archive may have been imported long after it ended."""
        return np.asarray(self.archive.at > self.archive.at.max(initial=0) - self.rules.recent_days)

    @cached_property
    def late(self) -> Array:
        return lateness(self.archive.at, self.recent)

    @cached_property
    def earlier_folds(self) -> list[tuple[Array, Sparse]]:
        """The rubrics' words as they were before the late documents, which would otherwise vouch for each other."""
        return held_out(self.archive, train_rows=self.late == 1)


@dataclass(frozen=True)
class Finding:
    change: Change
    rubrics: tuple[int, ...]
    # The evidence, most typical first: two groups for a split, otherwise one.
    groups: tuple[Array, ...]
    # From 0 to 1: how clearly the documents show it.
    certainty: float
    # How many documents the present rubrics serve badly.
    affected: float
    facts: Mapping[str, float] = field(default_factory=dict)

    @property
    def rows(self) -> Array:
        return np.concatenate(self.groups)


def certainty(value: float, doubtful: float, clear: float) -> float:
    """One scale for every kind of evidence: 0.5 at `doubtful` and 0.95 at `clear`."""
    return float(expit(3 * (value - doubtful) / (clear - doubtful)))


def lateness(at: Array, recent: Array) -> Array:
    """For each of these documents, the share of them that came no earlier; 1 for those that are not recent."""
    later = 1 - np.searchsorted(at, at) / max(len(at), 1)
    return np.where(recent & (later <= 0.5), later, 1)


def surge(late: Array, fewest: int) -> tuple[Array, Array]:
    """Whether documents ranked without regard to their dates turn out to be the latest ones.

    Each row of `late` holds the `lateness` of one ranking. Every head of it and every starting date is tried. Returns
    for each row the surprise (minus log10 of the binomial tail), and which documents make up the surge.
    """
    best, members = np.zeros(len(late)), np.zeros(late.shape, bool)
    if late.shape[1] < fewest:
        return best, members
    for size in np.unique(np.geomspace(fewest, late.shape[1], 14).round().astype(int)):
        starts, counts = np.sort(late[:, :size], axis=1), np.arange(1, size + 1)
        surprise = -np.log10(bdtrc(counts - 1, size, starts).clip(1e-300))
        surprise[:, counts < max(fewest, size / 2)] = 0
        place = surprise.argmax(axis=1)[:, None]
        found = np.take_along_axis(surprise, place, 1)[:, 0]
        better = found > best
        best[better] = found[better]
        members[better, :size] = (late[:, :size] <= np.take_along_axis(starts, place, 1))[better]
    return best, members
