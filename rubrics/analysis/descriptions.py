"""What makes a finding understandable: key words, a name, and a picture."""

from collections.abc import Sequence

import numpy as np

from recommender.learning.arrays import Array
from rubrics.analysis.archive import Archive, largest
from rubrics.analysis.findings import Finding, RubricField
from rubrics.analysis.terms import terms

KEY_WORDS = 10
FEWEST_HOLDERS = 3
POINTS_A_SERIES = 80

Point = tuple[int, float, float]
"""A document's id, and its likeness to each of two poles, in percent."""


def key_words(archive: Archive, rows: Array, against: Array | None = None) -> list[str]:
    """The words that set these documents apart from others; by default, from the whole archive."""
    ours = archive.words[rows]
    lead = ours.mean(axis=0) - (archive.words if against is None else archive.words[against]).mean(axis=0)
    lead[np.bincount(ours.indices, minlength=len(lead)) < FEWEST_HOLDERS] = 0
    return [archive.vocabulary[term] for term in largest(lead, KEY_WORDS) if lead[term] > 0]


def kept_names(finding: Finding, names: Sequence[str], words: Sequence[Sequence[str]]) -> list[str]:
    """For each group, a name made of its rubrics' names; empty where the group is to be named by its key words."""
    if finding.change != "split":
        return [" / ".join(names[: 1 if finding.change == "merge" else 2])]
    # The rubric stays with a group if its name speaks of that group alone.
    named = [bool(set(group) & set(terms(names[0]))) for group in words]
    return [names[0] if own and not all(named) else "" for own in named]


def picture(field: RubricField, finding: Finding) -> tuple[list[list[Point]], int | None]:
    """Series of points between the first two series, and the outside rubric that serves as the second, if any."""
    archive, neighbour = field.archive, None
    series = [archive.members[rubric] for rubric in finding.rubrics]
    if finding.change == "split":
        series = list(finding.groups)
    elif finding.change == "junction":
        series = [*(np.setdiff1d(rows, finding.rows) for rows in series), finding.rows]
    elif finding.change != "merge":
        near, degrees = field.memberships.nearest[finding.rows], field.memberships.degrees[finding.rows]
        votes = np.bincount(near.ravel(), degrees.ravel(), archive.filed.shape[1])
        votes[list(finding.rubrics)] = 0
        if not votes.any():
            return [], None
        neighbour = int(votes.argmax())
        series = [finding.rows, np.setdiff1d(archive.members[neighbour], finding.rows)]
    poles = np.column_stack([archive.vectors[rows].sum(axis=0) for rows in series[:2]])
    poles /= np.linalg.norm(poles, axis=0).clip(1e-9)
    points = []
    for rows in series:
        shown = rows[:: len(rows) // POINTS_A_SERIES + 1]
        places = (100 * archive.vectors[shown] @ poles).astype(float).round(1).tolist()
        points.append([(pk, x, y) for pk, (x, y) in zip(archive.ids[shown].tolist(), places, strict=True)])
    return points, neighbour
