"""Telling text from what a wrong encoding, a broken font or a line break makes of it."""

import re
from itertools import product

from dms.text.files.results import Problem, Unreadable
from dms.text.stop_words import STOP_WORDS
from dms.text.words import is_known, words

SAMPLE_LENGTH = 20_000
RECODED_SAMPLE = 2000
FEWEST_BAD_WORDS = 3
FEWEST_JUDGED_WORDS = 8

RUSSIAN_WORD = re.compile(r"\b[а-яё]{3,}\b", re.IGNORECASE)
# Tatar, Kazakh and the like, which the dictionary cannot judge.
OTHER_CYRILLIC = re.compile("[\u0450\u0452-\u052f]")
# No language has words made of accented letters, unassigned codes or question marks alone.
NO_WORD = re.compile(r"[\x01-\x08\x0e-\x1f\x80-\xb6\xb8-\u02ff\ue000-\uf8ff\ufffd]{3}|^\?{3,}[,.]?$")
# "peMOHTe", "3aMeHHTb", '!"#$%': Russian recognised as English, or a font's glyph numbers taken for letters.
JUMBLE = re.compile(r"[a-zа-я][A-ZА-Я]|[!#$%&*+;<=>?@^`{|}~][^\s\w]*\w*[!#$%&*+;<=>?@^`{|}~]")
FROM_WESTERN = {
    ord(western): bytes([code]).decode("cp1251", "replace")
    for code in range(128, 256)
    for western in chr(code) + bytes([code]).decode("cp1252", "ignore")
}
RUSSIAN_CODE_PAGES = ("cp1251", "koi8_r", "cp866")
# What it was shown in, and what it was written in.
MISTAKEN_ENCODINGS = [pair for pair in product(RUSSIAN_CODE_PAGES, (*RUSSIAN_CODE_PAGES, "utf_8")) if len({*pair}) > 1]
BROKEN_WORD = re.compile(r"\b([^\W\d_]{2,})[-‐\xad¬] *\n+ *([^\W\d_]{2,})")


def known_words(text: str) -> int:
    return sum(map(is_known, RUSSIAN_WORD.findall(text[:SAMPLE_LENGTH])))


def _abounds(pattern: re.Pattern[str], text: str, share: float) -> bool:
    pieces = [piece for piece in text[:SAMPLE_LENGTH].split() if len(piece) >= 3]
    bad = sum(pattern.search(piece) is not None for piece in pieces)
    return bad > 0 and bad >= max(min(FEWEST_BAD_WORDS, len(pieces)), share * len(pieces))


def _is_gibberish(text: str) -> bool:
    """Russian letters that make no Russian words."""
    found = set(RUSSIAN_WORD.findall(text[:SAMPLE_LENGTH]))
    judged = len(found) >= FEWEST_JUDGED_WORDS and not OTHER_CYRILLIC.search(text)
    return judged and sum(map(is_known, found)) < len(found) / 5


def _recoded(text: str) -> str:
    """«рТПУЙН» and «РџСЂРѕСЃРёРј» as «Просим». What no other encoding makes Russian of may be another language."""
    sample = text[:RECODED_SAMPLE]
    pieces = sum(len(piece) >= 3 and not piece.isascii() for piece in sample.split())

    def recoded(some: str, shown: str, meant: str) -> str:
        return some.encode(shown, "replace").decode(meant, "replace")

    if pieces < FEWEST_BAD_WORDS or known_words(sample) > pieces / 3:
        return text
    found, mistake = max((known_words(recoded(sample, *pair)), pair) for pair in MISTAKEN_ENCODINGS)
    return recoded(text, *mistake) if found >= max(FEWEST_BAD_WORDS, pieces / 2) else text


def repaired(text: str) -> str:
    """The text itself; or, where it was once read in a wrong encoding, what was meant."""
    if not _abounds(NO_WORD, text, 0.3):
        return _recoded(text)
    text = _recoded(text.translate(FROM_WESTERN))
    if _abounds(NO_WORD, text, 0.3) or _is_gibberish(text) or not known_words(text):
        raise Unreadable(Problem.GARBLED)
    return text


def is_doubtful(text: str) -> bool:
    """Stricter than `repaired`, for a page that can be recognised instead."""
    return _abounds(NO_WORD, text, 0.03) or _abounds(JUMBLE, text, 0.25) or _is_gibberish(text)


def is_prose(text: str) -> bool:
    """Whether it is plainly Russian or English."""
    found = [word for word in words(text[:SAMPLE_LENGTH]) if len(word) >= 3 and word.isalpha()]
    return known_words(text) > 0.6 * len(found) or sum(word in STOP_WORDS for word in found) > 0.15 * len(found)


def dehyphenated(text: str) -> str:
    """With the words that were broken at the end of a line made whole."""

    def whole(match: re.Match[str]) -> str:
        start, end = match.groups()
        compound = is_known(f"{start}-{end}") or end.istitle() or (is_known(start) and is_known(end))
        return f"{start}-{end}" if compound and not is_known(start + end) else start + end

    return BROKEN_WORD.sub(whole, text)
