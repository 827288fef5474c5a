"""A shortlist of candidates for each question, and everything that speaks for or against each of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.learning.arrays import Array, largest, sums
from recommender.learning.ledger import DEPTH, Ledger
from recommender.learning.marks import ROLES

SHORTLIST = 24
# Votes under a key lose half their weight after this many later ones.
HALF_LIVES = (3, 25, 150)
FADING = 0.5 ** (np.arange(DEPTH, dtype=np.float32) / np.array(HALF_LIVES, np.float32)[:, None])
KERNEL_NEIGHBOURS = 30


@dataclass
class Evidence:
    """What is known about some questions, a row for each. Labels are places in the ledger's list."""

    at: Array
    horizons: Array
    keys: Array
    people: Array
    above: Array
    # For every label: the kernel's score of it and of labels with similar names, the regression's chance,
    # and the likeness of its name to the text.
    fitted: Array
    namesakes: Array
    regressed: Array
    named: Array
    # Documents with a similar text.
    neighbours: Array
    closeness: Array
    # Rows of the ledger with a similar card.
    kindred: Array
    kinship: Array


@dataclass
class Shortlist:
    labels: Array
    # False where the list is only padded to its length.
    real: Array
    # Question, candidate, signal.
    signals: Array
    # How many more things than one were chosen together on similar cards.
    extra: Array
    # The likeness of the most similar card, and that of the most similar text.
    familiarity: Array
    # What each signal is about, and its weight before anything is learned.
    topics: list[str]
    priors: list[float]


def shortlist(ledger: Ledger, evidence: Evidence, key_topics: Sequence[str]) -> Shortlist:
    count, width = evidence.keys.shape
    shape, horizons = (count, len(ledger.labels)), evidence.horizons
    owners, rows, later = ledger.under(evidence.keys, horizons)
    asking, voted = owners // width, ledger.chosen[rows]
    fading = [by_age[later] for by_age in FADING]
    totals = [np.bincount(owners, weights, count * width).astype(np.float32) for weights in fading]
    by_text, by_card, extra = _votes_of_similar(ledger, evidence)
    roles = ledger.places(evidence.people)
    familiarity = np.column_stack([evidence.kinship[:, 0], evidence.closeness.max(1, initial=0)])

    promise = sums(shape, asking, voted, fading[1] / (totals[1][owners] + 1)) / width
    promise += evidence.fitted.clip(0) + evidence.regressed / 2 + (by_text[0] + by_card[0] + evidence.named) / 3
    np.add.at(promise, (np.arange(count)[:, None], roles), 0.05 * (roles >= 0))
    labels, promise = largest(promise, SHORTLIST)
    uses, idle = ledger.usage(labels, horizons)
    columns: list[tuple[Sequence[str], float, Array]] = []

    def add(topic: str, *values: Array, prior: float = 0) -> None:
        columns.extend(([topic], prior, value) for value in values)

    def listed(scores: Array) -> Array:
        return np.asarray(scores[np.arange(count)[:, None], labels])

    fitted, named = listed(evidence.fitted), listed(evidence.named)
    add("card", fitted * 3, _logged(fitted.clip(0)), prior=0.8)
    add("card", (fitted - fitted.max(1, keepdims=True)) * 3, fitted.max(1, keepdims=True) * 2)
    regressed = listed(evidence.regressed)
    add("card", np.log(regressed + 0.003) / 2 + 1.5, regressed * 3, listed(evidence.namesakes) * 5)
    add("card", *(_logged(listed(votes)) for votes in by_card), familiarity[:, :1])
    add("similar", *(_logged(listed(votes)) for votes in by_text), prior=0.3)
    add("similar", familiarity[:, 1:] * 2)
    add("name", named * 10, named / (named.max(1, keepdims=True) + 0.03))
    add("habit", np.log1p(uses) / 3, np.log1p(idle) / 3, uses == 0)
    add("habit", *(np.log1p(ledger.usage(labels, horizons, within)[0]) / 2 for within in (300, 1500)))
    # How stale the ledger is: the longer the silence, the less its latest decisions say.
    silence = evidence.at - ledger.entries.at[horizons - 1]
    add("habit", np.log1p(silence.clip(0, 60))[:, None] / 2)
    columns.append((ROLES, 0, 2.0 * (labels == roles.T[:, :, None])))

    place = np.full(shape, labels.shape[1])
    np.put_along_axis(place, labels, np.arange(labels.shape[1]), 1)
    cells = place[asking, voted]
    for weights, total in zip(fading, totals, strict=True):
        votes = sums((count * width, labels.shape[1] + 1), owners, cells, weights)[:, :-1] / (total[:, None] + 1)
        votes = votes.reshape(count, width, -1)
        columns.append((key_topics, 0.3 / width, _logged(votes).swapaxes(0, 1)))
        add("card", votes.max(1) * 3, votes.mean(1) * 4)
    columns.append((key_topics, 0, np.log1p(totals[1]).reshape(count, width, 1).swapaxes(0, 1) / 3))

    topics = [topic for about, _, _ in columns for topic in about]
    priors = [prior for about, prior, _ in columns for _ in about]
    signals, filled = np.empty((*labels.shape, len(topics)), np.float32), 0
    for about, _, layers in columns:
        signals.transpose(2, 0, 1)[filled : filled + len(about)] = layers
        filled += len(about)
    return Shortlist(labels, (promise > 0) | (uses > 0), signals, extra, familiarity, topics, priors)


def _logged(shares: Array) -> Array:
    return np.asarray(np.log1p(shares * 50) / 2)


def _votes_of_similar(ledger: Ledger, evidence: Evidence) -> tuple[list[Array], list[Array], Array]:
    """Each label's share among similar texts and among similar cards, weighed in several ways."""
    count = len(evidence.at)

    def shares(asking: Array, rows: Array, weights: Array, doubt: float) -> Array:
        votes = sums((count, len(ledger.labels)), asking, ledger.chosen[rows], weights)
        return np.asarray(votes / (votes.sum(1, keepdims=True) + doubt))

    def recency(asking: Array, rows: Array, half_life: int) -> Array:
        return np.asarray(0.5 ** ((evidence.horizons[asking] - rows).clip(0) / half_life))

    owners, rows = ledger.on(evidence.neighbours, evidence.horizons)
    asking, close = owners // max(evidence.neighbours.shape[1], 1), evidence.closeness.ravel()[owners]
    close = close * np.where(ledger.entries.above[rows] == evidence.above[asking], 1, 0.4)
    by_text = [
        shares(asking, rows, close**2, 0.02),
        shares(asking, rows, close**5, 0.002),
        shares(asking, rows, close**2 * recency(asking, rows, 200), 0.01),
    ]
    kin_asking, kin_rows = np.repeat(np.arange(count), evidence.kindred.shape[1]), evidence.kindred.ravel()
    kinship = (evidence.kinship / (evidence.kinship[:, :1] + 1e-6)).ravel()
    by_card = [shares(kin_asking, kin_rows, kinship**2, 0.1), shares(kin_asking, kin_rows, kinship**8, 0.1)]
    others = np.bincount(kin_asking, kinship**4 * (ledger.entries.together[kin_rows] > 1), count)
    return by_text, by_card, others / (np.bincount(kin_asking, kinship**4, count) + 0.1)
