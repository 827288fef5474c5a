"""How much the text and each field matter in this office: kernel weights by marginal likelihood."""

import numpy as np
import scipy  # It loads `linalg` on first use.

from recommender.learning.arrays import Array
from recommender.learning.config import CONFIG


def fit_relevance(text_similarity: Array, codes: Array, chosen: Array) -> tuple[Array, float]:
    """The weights, adding up to one, and the noise under which these decisions are most likely."""
    same = [(column[:, None] == column) & (column != 0) for column in codes.T]
    kernels = np.array([text_similarity, *same, np.ones_like(text_similarity), np.eye(len(chosen))], np.float32)
    targets = (chosen[:, None] == np.unique(chosen)).astype(np.float32)
    weights = np.r_[1, np.full(codes.shape[1] + 1, 0.05), 0.5].astype(np.float32)
    for _ in range(CONFIG.kernel.tuning_rounds if targets.shape[1] > 1 else 0):
        factor = scipy.linalg.cho_factor(np.tensordot(weights, kernels, 1), check_finite=False)
        inverse = scipy.linalg.cho_solve(factor, kernels[-1], check_finite=False)
        dual_coef = inverse @ targets
        explained, expected = np.tensordot(kernels, dual_coef @ dual_coef.T, 2), np.tensordot(kernels, inverse, 2)
        weights *= np.clip(explained / np.maximum(expected, 1e-9) * len(chosen) / (dual_coef * targets).sum(), 0.1, 10)
        weights[-1] = max(weights[-1], weights.sum() / 20)
    noise = float(np.clip(weights[-1] / weights[:-2].sum(), *CONFIG.kernel.noise_range))
    weights = weights[:-2] / weights[:-2].sum()
    return np.where(weights > 0.002, weights, 0).astype(np.float32), noise
