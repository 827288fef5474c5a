"""A junction: documents that speak of two rubrics at once have begun to arrive."""

from collections.abc import Iterator

import numpy as np

from rubrics.analysis.archive import Array, largest
from rubrics.analysis.findings import Finding, RubricField, certainty, lateness, surge
from rubrics.analysis.membership import BLOCK
from rubrics.analysis.thesaurus import held_out

PARTNERS = 12
LARGEST_GROUP = 500
# Surprise, as minus log10 of a chance: of the surge in the office's mail, and within the pair's own.
DOUBTFUL, CLEAR = 5.0, 7.0
WITHIN_THE_PAIR = 3.0
# The weaker subject must be this dense in a document, compared with its rubric's usual documents.
DENSE_ENOUGH = 0.1
# Each rubric must have got this share of the documents. If one takes them all, its own subject has merely drifted.
DIVIDED = 0.15
# Favours a rubric's strong words over its many weak ones.
EMPHASIS = 1.5


def junctions(field: RubricField) -> Iterator[Finding]:
    archive, fewest = field.archive, field.rules.fewest_documents
    late = lateness(archive.at, field.recent)
    for pair, ranked, density in _pairs(field):
        if np.count_nonzero(late[ranked] < 1) < fewest or not field.active[list(pair)].all():
            continue
        [surprise], [chosen] = surge(late[ranked][None], fewest)
        if surprise < DOUBTFUL or min(np.isin(ranked[chosen], archive.members[one]).mean() for one in pair) < DIVIDED:
            continue
        # Neither a busy season of one rubric nor longer texts all round make a junction.
        both = np.union1d(*(archive.members[rubric] for rubric in pair))
        own_pace = lateness(archive.at[both], field.recent[both])[np.searchsorted(both, ranked)]
        [within_pair], _ = surge(own_pace[None], fewest)
        if within_pair >= WITHIN_THE_PAIR and np.median(density[chosen]) >= DENSE_ENOUGH:
            yield Finding("junction", pair, (ranked[chosen],), certainty(surprise, DOUBTFUL, CLEAR), chosen.sum())


def _pairs(field: RubricField) -> Iterator[tuple[tuple[int, int], Array, Array]]:
    """Each pair of rubrics, with its documents by how much they say of the weaker subject, and how densely."""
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
            yield (int(low[kept[0]]), int(high[kept[0]])), rows[kept], density[kept]


def _subject_scores(field: RubricField) -> list[Array]:
    """For each filing and each rubric near the document: what the text says of its own, and of either alone."""
    archive, found = field.archive, []
    # The rubrics as they were before: the documents sought would teach each rubric the other's words.
    for part, thesaurus in held_out(archive, train_rows=~field.recent):
        weights = thesaurus.power(EMPHASIS)
        for block in np.array_split(part, len(part) // BLOCK + 1):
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
