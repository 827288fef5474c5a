"""From a shortlist's signals to the chance that each candidate is right."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from recommender.learning.arrays import Array, slices
from recommender.learning.network import Network
from recommender.learning.signals import Shortlist

AT_ONCE = 100
FOLDS = 3
HIDDEN = 48
EPOCHS = 16
RATE = 0.006
DECAY = 3.0
CALIBRATED_PLACES = 3
STRANGEST, LEAST_TRUST = 0.02, 0.5
UNCHANGED = np.array([1.0, -1.0, 0, 0, 0])


@dataclass
class Judge:
    """Networks that each left out a part of the examples, and a calibration fitted on the parts left out."""

    networks: list[Network]
    centre: Array
    calibration: Array
    # Nearly all of its examples were at least this familiar.
    least_familiar: Array

    @classmethod
    def fit(cls, listed: Shortlist, right: Array) -> Self:
        centre = listed.signals.mean((0, 1))
        targets = right / np.maximum(right.sum(1, keepdims=True), 1)

        def slope(batch: Array, outputs: Array) -> Array:
            return np.asarray((_shares(outputs, listed.real[batch]) - targets[batch]) / len(batch)).reshape(-1, 1)

        def inputs(batch: Array) -> Array:
            return np.asarray(listed.signals[batch].reshape(-1, len(centre)) - centre)

        networks, shares = [], np.zeros(right.shape)
        folds = np.arange(len(right)) // max(len(right) // (4 * FOLDS), 1) % FOLDS
        for fold in range(FOLDS):
            network = Network.starting_at(np.array(listed.priors)[:, None], np.zeros(1), HIDDEN, 0.1, fold)
            taught, left_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            networks.append(network.learn(inputs, taught, slope, epochs=EPOCHS, rate=RATE, decay=DECAY))
            shares[left_out] = _shares(network(inputs(left_out)), listed.real[left_out])
        least = [np.quantile(one[one > 0], STRANGEST) if one.any() else np.inf for one in listed.familiarity.T]
        return cls(networks, centre, _calibration(shares, listed.extra, right), np.array(least))

    def shares(self, signals: Array, real: Array) -> Array:
        inputs = (signals - self.centre).reshape(-1, len(self.centre))
        return _shares(np.mean([network(inputs) for network in self.networks], axis=0), real)

    def without_each_topic(self, listed: Shortlist, rows: slice) -> Iterator[tuple[str, Array]]:
        """The shares if a topic's signals said the same of every candidate."""
        signals, topics = listed.signals[rows], np.array(listed.topics)
        mean = signals.mean(1, keepdims=True)
        differs = (signals != signals[:, :1]).any((0, 1))
        named, real = list(dict.fromkeys(topics[differs].tolist())), listed.real[rows]
        # One card's topics go through the networks together; many cards would not fit in memory that way.
        for part in slices(len(named), max(AT_ONCE // len(real), 1)):
            levelled = np.where((np.array(named[part])[:, None] == topics)[:, None, None], mean, signals)
            shares = self.shares(levelled, np.tile(real, (len(levelled), 1)))
            yield from zip(named[part], shares.reshape(-1, *real.shape), strict=True)

    def importances(self, listed: Shortlist, right: Array) -> dict[str, float]:
        """How much worse the newest examples are answered without each topic, as shares of one."""
        newest = slice(-500, None)

        def loss(shares: Array) -> float:
            return -float(np.log((shares * right[newest]).sum(1) + 0.01).mean())

        whole = loss(self.shares(listed.signals[newest], listed.real[newest]))
        harm = {topic: loss(shares) - whole for topic, shares in self.without_each_topic(listed, newest)}
        harm = {topic: value for topic, value in harm.items() if value > 0}
        harm = {topic: value for topic, value in harm.items() if value > sum(harm.values()) / 200}
        return {topic: value / sum(harm.values()) for topic, value in harm.items()}

    def __call__(self, listed: Shortlist) -> Array:
        shares = self.shares(listed.signals, listed.real)
        chances = special.expit(_terms(shares, listed.extra) @ self.calibration) * listed.real
        # Where one thing is chosen at a time, the chances cannot add up to more than one.
        chances /= np.maximum(chances.sum(1) / (1 + 2 * listed.extra), 1)[:, None]
        # Its examples say nothing of a card stranger than any of them, however sure the networks are.
        trust = (listed.familiarity / self.least_familiar).max(1).clip(LEAST_TRUST, 1)
        return np.asarray(chances * trust[:, None] ** 2)


def _shares(scores: Array, real: Array) -> Array:
    """Each candidate's share beside "none of these", which scores zero."""
    scores = np.where(real, scores.reshape(real.shape), -np.inf)
    top = scores.max(1, keepdims=True, initial=0)
    odds = np.exp(scores - top)
    return np.asarray(odds / (odds.sum(1, keepdims=True) + np.exp(-top)))


def _terms(shares: Array, extra: Array) -> Array:
    shares, extra = shares.astype(float).clip(1e-9, 1 - 1e-6), np.broadcast_to(extra[:, None], shares.shape)
    return np.stack([np.log(shares), np.log1p(-shares), extra, extra * shares, np.ones_like(shares)], axis=-1)


def _calibration(shares: Array, extra: Array, right: Array) -> Array:
    """Beta calibration of the first few places, with room for several answers being right."""
    from scipy import optimize

    first = np.argsort(-shares)[:, :CALIBRATED_PLACES]
    terms = _terms(np.take_along_axis(shares, first, 1), extra).reshape(-1, len(UNCHANGED))
    hits = np.take_along_axis(right, first, 1).ravel()

    def loss(weights: Array) -> tuple[float, Array]:
        odds, moved = terms @ weights, weights - UNCHANGED
        value = np.logaddexp(0, odds).sum() - odds @ hits + moved @ moved
        return value, (special.expit(odds) - hits) @ terms + 2 * moved

    # The bounds keep the order of the candidates.
    bounds = [(0.1, None), (None, 0), (None, None), (0, None), (None, None)]
    return np.asarray(optimize.minimize(loss, UNCHANGED, jac=True, bounds=bounds).x)
