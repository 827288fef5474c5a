"""The words that say the most about a text, judged by the language at large and not by the office's history."""

import re
from collections import defaultdict
from dataclasses import dataclass
from math import exp

import numpy as np

from dms.text.stop_words import STOP_WORDS
from dms.text.words import lemmas, unabridged
from recommender.learning.arrays import Array
from recommender.learning.config import CONFIG
from recommender.learning.features.word_vectors import frequencies_of

INFINITIVE = re.compile("((?<!ос)ть|ти|чь)(ся|сь)?$")


@dataclass(frozen=True, slots=True)
class KeyWords:
    words: list[str]
    weights: Array
    # How much of the text the word vectors know, from 0 to 1.
    known: float


def content_words(text: str) -> list[str]:
    found = (unabridged(word) for word in lemmas(text) if word.isalpha() and word not in STOP_WORDS)
    return [word for word in found if len(word) > 2]


def key_words_of(text: str) -> KeyWords:
    """Rare, early and repeated words weigh more, and verbs less."""
    config, counts = CONFIG.key_words, defaultdict[str, float](float)
    for position, word in enumerate(content_words(text)):
        counts[word] += 1 + config.opening_boost * exp(-position / config.opening_words)
    words = list(counts)
    weights = np.array(
        [count * (config.verbs if INFINITIVE.search(word) else 1) for word, count in counts.items()], "f"
    )
    frequencies = frequencies_of(words)
    weights *= config.smoothing / (config.smoothing + frequencies)
    best, known = np.argsort(-weights, kind="stable")[: config.count], np.count_nonzero(frequencies)
    return KeyWords([words[at] for at in best], weights[best] / np.linalg.norm(weights), known / max(len(words), 1))
