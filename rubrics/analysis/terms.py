"""The words that can say what a document is about."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

from dms.text.stop_words import STOP_WORDS
from dms.text.words import lemma, unabridged, words

# A subject shows well before this many characters, and the parser's time grows with them.
READ_CHARACTERS = 6000
SHORTEST_TERM = 3
WORDS_IN_A_NAME = 3
VERB_OR_ADJECTIVE = re.compile(r"((?<!ос)ть|ться|ти|чь|[ыио]й)$")


@lru_cache(maxsize=300_000)
def _term(word: str) -> str:
    found = lemma(word) if word.isalpha() else ""
    found = "" if found in STOP_WORDS else unabridged(found)
    return found if len(found) >= SHORTEST_TERM else ""


def terms(text: str) -> list[str]:
    return list(filter(None, map(_term, words(text))))


def readable(summary: str, text: str) -> str:
    """The part of a card that is analysed."""
    return f"{summary}\n{text}"[:READ_CHARACTERS].strip()


def digest(text: str) -> int:
    """Tells whether a text has changed."""
    return zlib.crc32(text.encode())


def name_from(key_words: Sequence[str]) -> str:
    nouns = [word for word in key_words if not VERB_OR_ADJECTIVE.search(word)]
    return ", ".join((nouns or key_words)[:WORDS_IN_A_NAME]).capitalize()
