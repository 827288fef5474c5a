"""The terms that search indexes, and the terms that a typed word should find."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from dms.text.spellings import (
    LATIN_TWINS,
    NUMBER_SIGN,
    RUSSIAN_TWINS,
    around_digits,
    dates_in,
    glued,
    in_one_alphabet,
    initials_in,
    look_alikes,
    prefixed_in,
    suffixed_in,
    sums_in,
    tidied,
)
from dms.text.words import CYRILLIC, LONGEST_WORD, PieceMemory, lemma, morphology, words

# A part of a number such as 01-12/2а or 59-ФЗ: it has a digit, or is a few letters.
_PART = r"(?:[^\W\d_]{0,10}\d[^\W_]{0,20}|[^\W\d_]{1,4})(?![^\W_])"
JOINT = r"(?:[-‐‑‒–—−/\\]|(?<=\d)\.(?=\d))"
COMPOUND = re.compile(rf"(?<![^\W_]){_PART}(?:{JOINT}{_PART})+", re.IGNORECASE)
JOINTS = re.compile(f"({JOINT})")
DIGIT = re.compile(r"\d")
# In a number nobody can tell a Latin letter from its Russian twin, or one dash from another.
AS_NUMBER = str.maketrans(LATIN_TWINS + "ё‐‑‒–—−\\", RUSSIAN_TWINS + "е------/")
# "д5", "100руб", "ог3". A single letter after digits is part of the number: "5а" is not "5".
RUN_TOGETHER = re.compile(r"([^\W\d_]+)(\d+[^\W\d_]?)|(\d+)([^\W\d_]{2,})")
LEADING_LETTERS = re.compile(r"^[^\W\d_]+(?=\d)")
YEAR_WORD = re.compile(r"(?<=\d{4})(?=(?:гг?|год[ау]?)\b)", re.IGNORECASE)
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
    word = in_one_alphabet(word)
    if not _is_russian(word):
        return lemma(word)
    readings: set[str] = {normal.replace("ё", "е") for _, _, normal, *_ in morphology().parse(word)}
    return readings.pop() if len(readings) == 1 else f"{word}~"


@lru_cache(maxsize=2000)
def forms(word: str) -> frozenset[str]:
    """The word in every case, number and tense."""
    word = in_one_alphabet(word)
    if not _is_russian(word):
        return frozenset([word])
    readings = morphology().parse(word)
    likely = [one for one in readings if one[3] >= readings[0][3] * LIKELY or one[2].replace("ё", "е") == word]
    spellings = {form for reading in likely for form, *_ in morphology().get_lexeme(reading)}
    return frozenset([word, *(form.replace("ё", "е") for form in spellings if form.isalpha())])


def terms_for(word: str) -> frozenset[str]:
    return frozenset(map(term, forms(word) | look_alikes(word)))


def separated(text: str) -> str:
    """With numbers freed from the sign before them and from the "г." after a year."""
    return YEAR_WORD.sub(" ", NUMBER_SIGN.sub(" ", text)) if DIGIT.search(text) else text


def terms_of(text: str) -> str:
    """The text as the index keeps it: its terms in order, then other spellings of its numbers, dates and names."""
    return _SHORT_TEXTS[text]


def _analysed(text: str) -> str:
    parts = " ".join(filter(None, map(_PIECES.__getitem__, tidied(text).split()))).split(ASIDE)
    found, others = "".join(parts[::2]), parts[1::2]
    numeric = around_digits(text)
    for match, day in dates_in(numeric):
        # Run on to a word, as in “от05.03.2026”, it was no number of its own.
        if match[0] != day or numeric[match.start() - 1 : match.start()].isalpha():
            others += [day, *runs_of(day, 2)]
    others += [digits for _, digits in sums_in(numeric)]
    others += dict.fromkeys(_JOINED[whole] for _, whole in chain(prefixed_in(numeric), suffixed_in(numeric)))
    others += dict.fromkeys(map(term, initials_in(text)))
    return " ".join([found, "|", *others]) if others else found


def _terms_in(piece: str) -> str:
    """The other spellings come between two `ASIDE` marks: one string a piece is much quicker to join than a pair."""
    piece = separated(piece)
    found = " ".join(map(term, words(piece)))
    if not DIGIT.search(piece):
        return found
    runs = [run for number in numbers_in(piece) for run in _every_run(number[0])]
    # Whoever types "ОГ 3/26" asks for 3/26.
    runs += [bare for run in runs if JOINTS.search(bare := LEADING_LETTERS.sub("", run))]
    halves = [term(half) for word in words(piece) for half in halves_of(word)]
    others = " ".join(dict.fromkeys([*runs, *map(glued, runs), *halves]))
    return f"{found}{ASIDE}{others}{ASIDE}" if others else found


def _every_run(number: str) -> list[str]:
    return [run for length in range(2, LONGEST_RUN + 1) for run in runs_of(number, length)]


def _joined_terms(number: str) -> str:
    """What a number gains by being joined to its letters: ог3 and ог3/26."""
    number = number.rstrip("-/_")
    starts = (run for length in range(2, LONGEST_RUN + 1) for run in runs_of(number, length)[:1])
    return " ".join([term(words(number)[0]), *map(glued, starts)])


def halves_of(word: str) -> list[str]:
    match = RUN_TOGETHER.fullmatch(word)
    return list(filter(None, match.groups())) if match else []


_PIECES, _JOINED = PieceMemory(_terms_in), PieceMemory(_joined_terms)
# The names of people, kinds and senders recur on card after card.
_SHORT_TEXTS = PieceMemory(_analysed)


def numbers_in(text: str) -> Iterator[re.Match[str]]:
    if DIGIT.search(text):
        yield from (match for match in COMPOUND.finditer(text) if DIGIT.search(match[0]))


def runs_of(number: str, length: int) -> list[str]:
    """Each `length` neighbouring parts of a number: 01-12/2а has two runs of two, 01-12 and 12/2а."""
    pieces = JOINTS.split(number.lower().translate(AS_NUMBER))
    span = 2 * length - 1
    return ["".join(pieces[start : start + span]) for start in range(0, len(pieces) - span + 1, 2)]
