"""Words and their dictionary forms, shared by search and learning."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

WORD = re.compile(r"[^\W_]+")
CYRILLIC = re.compile("[а-я]")
LONGEST_WORD = 40

# A Snowball stemmer keeps state between calls.
_stemmer_lock = threading.Lock()


@cache
def morphology() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer(result_type=None)


@cache
def _english() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("ё", "е"))


@lru_cache(maxsize=300_000)
def lemma(word: str) -> str:
    """The Russian lemma or English stem of a word from `words`."""
    if len(word) > LONGEST_WORD or not word.isalpha():
        return word[:LONGEST_WORD]
    if CYRILLIC.search(word):
        _, _, normal_form, *_ = morphology().parse(word)[0]
        return str(normal_form).replace("ё", "е")
    with _stemmer_lock:
        return str(_english().stemWord(word))


def lemmas(text: str) -> list[str]:
    return list(map(lemma, words(text)))
