"""The terms that search indexes, and the terms that a typed word should find."""

import re
from collections.abc import Iterator
from functools import lru_cache

from dms.text.words import CYRILLIC, LONGEST_WORD, PieceMemory, lemma, morphology, words

# A part of a number such as 01-12/2а or 59-ФЗ: it has a digit, or is a few letters.
_PART = r"(?:[^\W\d_]{0,10}\d[^\W_]{0,20}|[^\W\d_]{1,4})(?![^\W_])"
JOINT = r"(?:[-‐‑‒–—−/\\]|(?<=\d)\.(?=\d))"
COMPOUND = re.compile(rf"(?<![^\W_]){_PART}(?:{JOINT}{_PART})+", re.IGNORECASE)
JOINTS = re.compile(f"({JOINT})")
DIGIT = re.compile(r"\d")
# In a number nobody can tell a Latin letter from its Russian twin, or one dash from another.
LATIN_TWINS, RUSSIAN_TWINS = "abcehkmoptxy", "авсенкмортху"
AS_NUMBER = str.maketrans(LATIN_TWINS + "ё‐‑‒–—−\\", RUSSIAN_TWINS + "е------/")
LONGEST_RUN = 4
ASIDE = "\t"
# Readings less likely than this are not searched for: "дорога" is a road, not a form of "дорогой".
LIKELY = 0.1


def _is_russian(word: str) -> bool:
    return len(word) <= LONGEST_WORD and word.isalpha() and CYRILLIC.search(word) is not None


@lru_cache(maxsize=100_000)
def term(word: str) -> str:
    """A word's lemma; or the word and a ~ when it could be a form of several, as "стали" is of "сталь" and "стать"."""
    if not word.isalpha():
        return word[:LONGEST_WORD].translate(AS_NUMBER)
    if not _is_russian(word):
        return lemma(word)
    readings: set[str] = {normal.replace("ё", "е") for _, _, normal, *_ in morphology().parse(word)}
    return readings.pop() if len(readings) == 1 else f"{word}~"


@lru_cache(maxsize=2000)
def forms(word: str) -> frozenset[str]:
    """The word in every case, number and tense."""
    if not _is_russian(word):
        return frozenset([word])
    readings = morphology().parse(word)
    likely = [one for one in readings if one[3] >= readings[0][3] * LIKELY or one[2].replace("ё", "е") == word]
    spellings = {form for reading in likely for form, *_ in morphology().get_lexeme(reading)}
    return frozenset([word, *(form.replace("ё", "е") for form in spellings if form.isalpha())])


def terms_for(word: str) -> frozenset[str]:
    return frozenset(map(term, forms(word)))


def terms_of(text: str) -> str:
    """The text as the index keeps it: its terms in order, then every run of parts of its numbers."""
    parts = " ".join(filter(None, map(_PIECES.__getitem__, text.split()))).split(ASIDE)
    found = "".join(parts[::2])
    return " ".join([found, "|", *parts[1::2]]) if len(parts) > 1 else found


def _terms_in(piece: str) -> str:
    """The runs come between two `ASIDE` marks: one string a piece is much quicker to join than a pair."""
    found, lengths = " ".join(map(term, words(piece))), range(2, LONGEST_RUN + 1)
    runs = " ".join(run for number in numbers_in(piece) for length in lengths for run in runs_of(number[0], length))
    return f"{found}{ASIDE}{runs}{ASIDE}" if runs else found


_PIECES = PieceMemory(_terms_in)


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    if DIGIT.search(text):
        yield from (match for match in COMPOUND.finditer(text) if DIGIT.search(match[0]))


def runs_of(number: str, length: int) -> list[str]:
    """Each `length` neighbouring parts of a number: 01-12/2а has two runs of two, 01-12 and 12/2а."""
    pieces = JOINTS.split(number.lower().translate(AS_NUMBER))
    span = 2 * length - 1
    return ["".join(pieces[start : start + span]) for start in range(0, len(pieces) - span + 1, 2)]
