"""Beta calibration with room for several answers being right, and the probability from which to be sure."""

import numpy as np
import scipy  # It loads `optimize` on first use.

from recommender.learning.arrays import Array
from recommender.learning.config import CONFIG

# It leaves a share as it is, except that it raises one where similar cards had several answers.
PRIOR = np.array([1.0, -1.0, 1.0, 1.0, 0])
# These keep the order of the candidates.
BOUNDS = [(0.1, None), (None, 0), (None, None), (0, None), (None, None)]
NEVER_SURE = 2.0


def _terms(shares: Array, multilabel_rate: Array) -> Array:
    shares, rate = shares.astype(float).clip(1e-9, 1 - 1e-6), np.broadcast_to(multilabel_rate[:, None], shares.shape)
    return np.stack([np.log(shares), np.log1p(-shares), rate, rate * shares, np.ones_like(shares)], axis=-1)


def apply(weights: Array, shares: Array, multilabel_rate: Array) -> Array:
    return np.asarray(scipy.special.expit(_terms(shares, multilabel_rate) @ weights))


def fit(shares: Array, multilabel_rate: Array, right: Array) -> Array:
    first, decay = (
        np.argsort(-shares)[:, : CONFIG.reranker.calibrated_ranks],
        np.array(CONFIG.reranker.calibration_decay),
    )
    terms = _terms(np.take_along_axis(shares, first, 1), multilabel_rate).reshape(-1, len(PRIOR))
    hits = np.take_along_axis(right, first, 1).ravel()

    def loss(weights: Array) -> tuple[float, Array]:
        logits, moved = terms @ weights, weights - PRIOR
        value = np.logaddexp(0, logits).sum() - logits @ hits + (decay * moved) @ moved
        return value, (scipy.special.expit(logits) - hits) @ terms + 2 * decay * moved

    return np.asarray(scipy.optimize.minimize(loss, PRIOR, jac=True, bounds=BOUNDS).x)


def sure_count(confidence: Array, hits: Array) -> int:
    """The most first choices, surest first, that are right nine times in ten."""
    order = np.argsort(-confidence)
    precise = hits[order].cumsum() >= CONFIG.reranker.sure_precision * np.arange(1, len(hits) + 1)
    # No threshold parts two equal probabilities.
    enough = np.flatnonzero(precise & (np.diff(confidence[order], append=-1) != 0))
    return int(enough[-1]) + 1 if len(enough) else 0


def sure_threshold(probabilities: Array, right: Array) -> float:
    confidence = probabilities.max(1)
    count = sure_count(confidence, right[np.arange(len(right)), probabilities.argmax(1)])
    return float(np.sort(confidence)[-count]) if count >= CONFIG.reranker.min_sure_samples else NEVER_SURE
