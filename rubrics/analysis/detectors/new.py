"""A new rubric: a tight group of recent documents, with no forerunners, that no rubric was made for."""

from collections.abc import Iterator

import numpy as np

from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import incidence, keep_largest, largest, scale_rows
from rubrics.analysis.findings import Finding, RubricField, certainty, lateness, surge
from rubrics.analysis.membership import Memberships

MOST_SEEDS = 500
SEEDS_AT_ONCE = 100
GROWTH = (5, 10, 20)
LARGEST_GROUP = 300
CENTRE_TERMS = 40
# A document this much less like its group than most are got in only by being recent.
STRANGER = 0.25
# A misfit has less than this degree in its rubric, and the rubric has at least this many documents.
FAR = 0.05
WELL_KNOWN = 16
# A new subject swells the late misfits, and so looks less late among them than in all the mail. At least this share
# of them is put down to other causes, such as mail that waits to be filed.
OTHERS_SHARE = 0.8
# From this degree a document fits a rubric.
FITS = 0.4
# Surprise, as minus log10 of a chance, once the number of seeds tried is allowed for.
DOUBTFUL, CLEAR = 3.7, 5.7


def new_subjects(field: RubricField) -> Iterator[Finding]:
    archive = field.archive
    # A new subject stands out among the misfits. One that is close to an old rubric is found only among all documents.
    pools = archive.has_text & _misfits(field), archive.has_text
    found = [group for pool in pools for group in _surges(field, np.flatnonzero(pool))]
    taken = np.zeros(len(archive), bool)
    for surprise, rows in sorted(found, key=lambda group: -group[0]):
        if taken[rows].mean() < 0.25 and not _has_a_rubric(field, rows):
            taken[rows] = True
            yield Finding("new", (), (rows,), certainty(surprise, DOUBTFUL, CLEAR), len(rows))


def _misfits(field: RubricField) -> Array:
    """The documents that are unfiled, or unlike what their rubrics used to hold."""
    archive = field.archive
    # Most documents of a small rubric are unlike the few others, which tells nothing.
    well_known = archive.filed.sum(axis=0) >= WELL_KNOWN
    judged = (archive.filed @ well_known > 0) | (np.diff(archive.filed.indptr) == 0)
    return np.asarray(judged & (Memberships.of(archive, field.earlier_folds).own < FAR))


def _surges(field: RubricField, pool: Array) -> Iterator[tuple[float, Array]]:
    """Grow a group round each recent document without looking at dates, and keep those that turn out recent."""
    vectors, fewest = field.archive.vectors[pool], field.rules.fewest_documents
    late = lateness(field.archive.at[pool], field.recent[pool])
    late = np.where(late < 1, np.clip(field.late[pool], OTHERS_SHARE * late, late), 1)
    seeds = np.flatnonzero(late < 1)
    if len(seeds) < fewest:
        return
    if len(seeds) > MOST_SEEDS:
        # The later a document and the worse it fits, the likelier it is to be tried.
        seeds = seeds[np.argsort(late[seeds] * (field.memberships.best[pool[seeds]] + 0.1))[:MOST_SEEDS]]
    by_term, centre = vectors.T.tocsr(), np.asarray(vectors.mean(axis=0))
    for some in np.array_split(seeds, len(seeds) // SEEDS_AT_ONCE + 1):
        groups = some[:, None]
        for size in (*GROWTH, LARGEST_GROUP):
            likeness = (_centres(vectors, groups, centre) @ by_term).toarray()
            groups = largest(likeness, size)
        # Documents that share no word with the group come in the order of their dates.
        surprises, chosen = surge(np.where(np.take_along_axis(likeness, groups, 1) > 0, late[groups], 1), fewest)
        surprises -= np.log10(len(seeds))
        for place in np.flatnonzero(surprises >= DOUBTFUL):
            members = groups[place, chosen[place]]
            alike = likeness[place, members] >= STRANGER * np.median(likeness[place, members])
            yield surprises[place], pool[members[alike]]


def _centres(vectors: Sparse, groups: Array, background: Array) -> Sparse:
    members = incidence(groups.tolist(), vectors.shape[0])
    means = scale_rows(members, np.full(len(groups), 1 / groups.shape[1])) @ vectors
    means.data = (means.data - background[means.indices]).clip(0)
    return keep_largest(means, CENTRE_TERMS)


def _has_a_rubric(field: RubricField, rows: Array) -> bool:
    """Whether this is only a busy spell of a subject that the list already has."""
    archive, memberships = field.archive, field.memberships
    if not archive.filed.shape[1]:
        return False
    votes = np.bincount(memberships.nearest[rows, 0], memberships.degrees[rows, 0] >= FITS)
    home = votes.argmax()
    if memberships.own[rows].mean() >= FITS and votes[home] < len(rows) / 2:
        return True
    if votes[home] < len(rows) / 2 or not field.active[home]:
        return False
    others = np.setdiff1d(archive.members[home], rows)
    if len(others) < field.rules.fewest_documents:
        return True
    ours, theirs = (archive.vectors[group].mean(axis=0) - archive.centre for group in (rows, others))
    return bool(ours @ theirs >= 0.5 * np.linalg.norm(ours) * np.linalg.norm(theirs))
