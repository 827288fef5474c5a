"""From the candidates' features to the probability that each candidate is right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recommender.learning import calibration
from recommender.learning.arrays import Array, slices
from recommender.learning.candidates import Candidates
from recommender.learning.config import CONFIG
from recommender.learning.network import Network


@dataclass
class Reranker:
    """Networks that each left out a fold of the replay, and a calibration fitted on the folds left out.

    With no networks, as in an office with no history, the features' prior weights answer.
    """

    networks: list[Network]
    mean: Array
    calibration: Array
    # Nearly all of the replayed cards were at least this familiar.
    min_familiarity: Array
    # First choices with at least this probability were right nine times in ten.
    sure_from: float

    @classmethod
    def untrained(cls) -> Self:
        return cls([], np.zeros(0), calibration.PRIOR, np.zeros(0), calibration.NEVER_SURE)

    @classmethod
    def fit(cls, candidates: Candidates, right: Array) -> Self:
        config, mask = CONFIG.reranker, candidates.mask
        config = replace(config, learning_rate=config.learning_rate * len(right) / (len(right) + config.few_samples))
        mean = candidates.features.mean((0, 1))
        targets = right / np.maximum(right.sum(1, keepdims=True), 1)

        def gradient(batch: Array, logits: Array) -> Array:
            return np.asarray((_softmax(logits, mask[batch]) - targets[batch]) / len(batch)).reshape(-1, 1)

        def inputs(batch: Array) -> Array:
            return np.asarray(candidates.features[batch].reshape(-1, len(mean)) - mean)

        networks, shares = [], np.zeros(right.shape)
        folds = np.arange(len(right)) // max(len(right) // (4 * config.folds), 1) % config.folds
        bias = np.array([candidates.prior_bias + mean @ candidates.priors])
        for fold in range(config.folds):
            network = Network.starting_at(candidates.priors[:, None], bias, config.hidden, 0.1, fold)
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            networks.append(network.fit(inputs, train, gradient, config))
            shares[test] = _softmax(network(inputs(test)), mask[test])
        familiar = [column[column > 0] for column in candidates.familiarity.T]
        least = np.array(
            [
                min(np.quantile(one, config.novelty_quantile), config.familiar) if len(one) else np.inf
                for one in familiar
            ]
        )
        weights = calibration.fit(shares, candidates.multilabel_rate, right)
        self = cls(networks, mean, weights, least, calibration.NEVER_SURE)
        return replace(self, sure_from=calibration.sure_threshold(self._calibrated(shares, candidates), right))

    def predict(self, candidates: Candidates) -> Array:
        return self._calibrated(self.shares(candidates), candidates)

    def shares(self, candidates: Candidates) -> Array:
        """Before calibration."""
        features = candidates.features.reshape(-1, len(candidates.priors))
        if not self.networks:
            return _softmax(features @ candidates.priors + candidates.prior_bias, candidates.mask)
        centred = features - self.mean
        return _softmax(np.mean([network(centred) for network in self.networks], axis=0), candidates.mask)

    def _calibrated(self, shares: Array, candidates: Candidates) -> Array:
        found = calibration.apply(self.calibration, shares, candidates.multilabel_rate) * candidates.mask
        # Where one thing is chosen at a time, the probabilities cannot add up to more than one.
        found /= np.maximum(found.sum(1) / (1 + 2 * candidates.multilabel_rate), 1)[:, None]
        if self.networks:
            # The replay says nothing of a card stranger than any in it, however sure the networks are.
            trust = (candidates.familiarity / self.min_familiarity).max(1) ** 2
        else:
            # The priors only compare the candidates, and among a few one stands out by chance.
            trust = np.maximum((candidates.familiarity.max(1) / CONFIG.reranker.familiar) ** 2, candidates.name_fit)
        trust = trust.clip(CONFIG.reranker.min_trust, 1)
        # What is chosen whatever the card says stays likely.
        return np.asarray(candidates.base_rates.clip(found * trust[:, None], found))

    def without_each_topic(self, candidates: Candidates) -> Iterator[tuple[str, Array]]:
        """The shares if a topic's features said the same of every candidate."""
        features, topics = candidates.features, np.array(candidates.topics)
        mean, varies = features.mean(1, keepdims=True), (features != features[:, :1]).any((0, 1))
        named = list(dict.fromkeys(topics[varies].tolist()))
        # One card's topics go through the networks together; many cards would not fit in memory that way.
        for part in slices(len(named), max(CONFIG.batch_size // len(candidates), 1)):
            levelled = np.where((np.array(named[part])[:, None] == topics)[:, None, None], mean, features)
            shares = self.shares(
                replace(candidates, features=levelled, mask=np.tile(candidates.mask, (len(levelled), 1)))
            )
            yield from zip(named[part], shares.reshape(-1, *candidates.mask.shape), strict=True)

    def importances(self, candidates: Candidates, right: Array) -> dict[str, float]:
        """How much worse these questions are answered without each topic, as shares of one."""

        def loss(shares: Array) -> float:
            return -float(np.log((shares * right).sum(1) + 0.01).mean())

        whole = loss(self.shares(candidates))
        harm = {topic: max(loss(shares) - whole, 0) for topic, shares in self.without_each_topic(candidates)}
        harm = {topic: value for topic, value in harm.items() if value > sum(harm.values()) / 200}
        return {topic: value / sum(harm.values()) for topic, value in harm.items()}


def _softmax(logits: Array, mask: Array) -> Array:
    """Each candidate's share beside "none of these", whose logit is zero."""
    logits = np.where(mask, logits.reshape(mask.shape), -np.inf)
    top = logits.max(1, keepdims=True, initial=0)
    odds = np.exp(logits - top)
    return np.asarray(odds / (odds.sum(1, keepdims=True) + np.exp(-top)))
