"""The words that say the most about a text, judged by the language at large and not by the office's history."""

from collections import defaultdict
from dataclasses import dataclass
from math import exp

import numpy as np

from dms.text.stop_words import STOP_WORDS
from dms.text.words import lemmas
from recommender.learning.arrays import Array
from recommender.learning.config import CONFIG
from recommender.learning.features.word_vectors import word_vectors


@dataclass(frozen=True, slots=True)
class KeyWords:
    words: list[str]
    weights: Array


def content_words(text: str) -> list[str]:
    return [word for word in lemmas(text) if len(word) > 2 and word.isalpha() and word not in STOP_WORDS]


def key_words_of(text: str) -> KeyWords:
    """Rare, early and repeated words weigh more."""
    config, counts = CONFIG.key_words, defaultdict[str, float](float)
    for position, word in enumerate(content_words(text)):
        counts[word] += 1 + config.opening_boost * exp(-position / config.opening_words)
    words = list(counts)
    weights = np.array([*counts.values()], np.float32) ** config.tf_power * word_vectors().weights(
        words, config.smoothing
    )
    best = np.argsort(-weights, kind="stable")[: config.count]
    return KeyWords([words[at] for at in best], weights[best] / np.linalg.norm(weights))
