"""A junction: documents that speak of two rubrics at once have begun to arrive."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array
from rubrics.analysis.archive import blocks, largest
from rubrics.analysis.findings import Finding, RubricField, certainty, surge

PARTNERS = 12
LARGEST_GROUP = 500
# Surprise, as minus log10 of a chance: that of the surge in the office's mail.
DOUBTFUL, CLEAR = 5.0, 7.0
# How much a document must say of the weaker subject, and how densely, compared with that rubric's usual documents.
LEAST_AMOUNT, LEAST_DENSITY = 0.3, 0.1
# The surprise within the documents' own rubrics, times that amount: the less they say, the clearer the dates must be.
LEAST_EVIDENCE = 1.25
# No more than this share of the pair's earlier documents may have said half as much.
MOST_FORERUNNERS = 0.25
# Each rubric alone must have got this share of the documents. If one takes all, its own subject has merely drifted.
DIVIDED = 0.15
# Favours a rubric's strong words over its many weak ones.
EMPHASIS = 1.5


@dataclass(frozen=True)
class Pair:
    """Two rubrics and their documents, ranked by how much they say of the weaker subject."""

    rubrics: tuple[int, int]
    rows: Array
    amount: Array
    density: Array


def junctions(field: RubricField) -> Iterator[Finding]:
    fewest = field.rules.fewest_documents
    for pair in _pairs(field):
        late = field.late[pair.rows]
        if np.count_nonzero(late < 1) >= fewest and field.active[list(pair.rubrics)].all():
            [surprise], [chosen] = surge(late[None], fewest)
            if surprise >= DOUBTFUL and not _is_drift(field, pair, chosen):
                sure = certainty(surprise, DOUBTFUL, CLEAR)
                yield Finding("junction", pair.rubrics, (pair.rows[chosen],), sure, chosen.sum())


def _is_drift(field: RubricField, pair: Pair, chosen: Array) -> bool:
    """A rubric that grows, takes up new words or gets longer texts also brings recent documents to the top."""
    members = [field.archive.members[rubric] for rubric in pair.rubrics]
    own_pace = np.ones(len(pair.rows))
    for rows in members:
        filed = np.isin(pair.rows, rows)
        own_pace[filed] = 1 - np.searchsorted(rows, pair.rows[filed]) / len(rows)
    earlier, amount = field.late == 1, np.median(pair.amount[chosen])
    [surprise], _ = surge(np.where(earlier[pair.rows], 1, own_pace)[None], field.rules.fewest_documents)
    forerunners = np.count_nonzero(earlier[pair.rows] & (pair.amount > amount / 2))
    first, second = (np.isin(pair.rows[chosen], rows) for rows in members)
    return bool(
        # The words of a rubric with hardly any past are too little known to tell.
        min(earlier[rows].sum() for rows in members) < field.rules.fewest_documents
        or min((first & ~second).mean(), (second & ~first).mean()) < DIVIDED
        or surprise * amount < LEAST_EVIDENCE
        or amount < LEAST_AMOUNT
        or np.median(pair.density[chosen]) < LEAST_DENSITY
        or forerunners > MOST_FORERUNNERS * earlier[np.union1d(*members)].sum()
    )


def _pairs(field: RubricField) -> Iterator[Pair]:
    archive = field.archive
    if archive.filed.shape[1] < 2:
        return
    rows, own, other, in_own, only_own, only_other = _subject_scores(field)
    lengths = archive.counts.sum(axis=1).clip(1)[rows]

    def weaker(per: Array | int) -> Array:
        count = archive.filed.shape[1]
        usual = (np.bincount(own, in_own / per, count) / np.bincount(own, minlength=count).clip(1)).clip(1e-9)
        return np.asarray(np.minimum(only_own / usual[own], only_other / usual[other]) / per)

    amount, density = weaker(1), weaker(lengths)
    low, high = np.minimum(own, other), np.maximum(own, other)
    order = np.lexsort((-amount, high, low))
    order = order[amount[order] > 0]
    for places in np.split(order, np.flatnonzero(np.diff(low[order]) | np.diff(high[order])) + 1):
        if len(places) >= field.rules.fewest_documents:
            # A document filed under both comes twice.
            first_seen = np.sort(np.unique(rows[places], return_index=True)[1])
            kept = places[first_seen[:LARGEST_GROUP]]
            yield Pair((int(low[kept[0]]), int(high[kept[0]])), rows[kept], amount[kept], density[kept])


def _subject_scores(field: RubricField) -> list[Array]:
    """For each filing and each rubric near the document: what the text says of its own, and of either alone."""
    archive, found = field.archive, []
    for part, thesaurus in field.earlier_folds:
        weights = thesaurus.power(EMPHASIS)
        for block in blocks(part, archive.filed.shape[1]):
            filings = archive.filed[block].tocoo()
            rows, own = block[filings.row], filings.col
            said = archive.counts[rows].log1p()
            in_own = said.multiply(weights[own])
            for other in largest((said @ weights.T).toarray(), PARTNERS).T:
                # A word that both rubrics use is no sign of two subjects.
                lead = in_own - said.multiply(weights[other])
                sums = (part.sum(axis=1) for part in (in_own, lead.maximum(0), -lead.minimum(0)))
                found.append((rows, own, other, *sums))
    return [np.concatenate(column) for column in zip(*found, strict=True)]
