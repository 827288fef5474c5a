"""The words that can say what a document is about."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

from dms.text.words import lemma, words

# A subject shows well before this many characters, and the parser's time grows with them.
READ_CHARACTERS = 6000
SHORTEST_TERM = 3
WORDS_IN_A_NAME = 3
VERB_OR_ADJECTIVE = re.compile(r"((?<!ос)ть|ться|ти|чь|[ыио]й)$")

_FUNCTION_WORDS = """
    без более больше будто быть ваш ведь весь вместо вот все всегда всего где даже далее для другой его если есть еще
    зачем здесь или именно иногда как какой когда который кроме кто куда либо лишь между менее много мочь можно мой
    над надо наш нельзя нет никак никакой никто ничто нужно один однако около она они оно опять очень перед под пока
    после потом потому почему почти поэтому при про просто раз сам свой себя сейчас сколько снова стать так также
    такой там твой теперь тогда тоже только тот три тут два уже хотя хоть чем через что чтобы это этот являться
    and are but for from has have not that the this was were will with you
"""
_COURTESIES = "благодарить данный добрый здравствовать здравствуйте пожалуйста просить просьба спасибо уважаемый"
EMPTY_WORDS = frozenset(f"{_FUNCTION_WORDS} {_COURTESIES}".split())


@lru_cache(maxsize=300_000)
def _term(word: str) -> str:
    found = lemma(word) if word.isalpha() else ""
    return found if len(found) >= SHORTEST_TERM and found not in EMPTY_WORDS else ""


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
