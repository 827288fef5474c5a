"""Words and their dictionary forms, shared by search and learning."""

import re
import threading
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import chain
from typing import Any, TypeVar

WORD = re.compile(r"[^\W_]+")
CYRILLIC = re.compile("[а-я]")
LONGEST_WORD = 40
MOST_PIECES = 200_000
# A reading of a word counts when it is at least this likely beside the likeliest.
LIKELY = 0.45
DECLINED = {"NOUN", "ADJF"}

T = TypeVar("T")

# A Snowball stemmer keeps state between calls.
_stemmer_lock = threading.Lock()


class PieceMemory(dict[str, T]):
    """What `read` makes of a piece of text between spaces. Most pieces recur, so most are read only once."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self.read = read

    def __missing__(self, piece: str) -> T:
        found = self.read(piece)
        if len(piece) <= LONGEST_WORD:
            if len(self) >= MOST_PIECES:
                self.clear()
            self[piece] = found
        return found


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


def is_known(word: str) -> bool:
    """Whether the Russian dictionary has this form, in any letter case."""
    return bool(morphology().word_is_known(word))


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


def _likely_parses(word: str) -> list[Any]:
    readings = morphology().parse(word)
    return [reading for reading in readings if reading[3] >= readings[0][3] * LIKELY]


@lru_cache(maxsize=20_000)
def lemmas_of_forms(word: str) -> list[str]:
    """`lemma` has to guess: it reads "ямы" as "ям" and "яме" as "яма". A typed key word must answer to both."""
    found = {lemma(word): None}
    if CYRILLIC.search(word) and word.isalpha() and len(word) <= LONGEST_WORD:
        for normal, reading in {one[2]: one for one in _likely_parses(word) if one[1].POS in DECLINED}.items():
            for form in sorted({form.replace("ё", "е") for form, *_ in morphology().get_lexeme(reading)}):
                if lemma(form) not in found and any(one[2] == normal for one in _likely_parses(form)):
                    found[lemma(form)] = None
    return list(found)


def unabridged(guess: str) -> str:
    """The longer reading of a lemma that would be dropped as too short: "яма" for "ям"."""
    return max(lemmas_of_forms(guess), key=len) if len(guess) == 2 else guess


def in_every_form(by_lemma: Mapping[str, T]) -> dict[str, T]:
    """Each value also under the other lemmas that its word's forms are read as."""
    return {form: value for word, value in by_lemma.items() for form in lemmas_of_forms(word)} | dict(by_lemma)


_LEMMAS = PieceMemory(lambda piece: tuple(map(lemma, words(piece))))


def lemmas(text: str) -> list[str]:
    return list(chain.from_iterable(map(_LEMMAS.__getitem__, text.split())))
