"""A typed search: what it asks for, and how well an indexed document answers it."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from dms.text.names import one_line
from dms.text.spellings import GROUPED_DIGITS, MONTH, dates_in, days_in, glued, suffixed_in, sums_in, tidied
from dms.text.stop_words import CONNECTIVES
from dms.text.terms import AS_NUMBER, DIGIT, JOINTS, LONGEST_RUN, numbers_in, runs_of, separated, term, terms_for
from dms.text.words import words

LONGEST_QUERY = 1000
MOST_WORDS = 32
QUOTED = re.compile(r'["«„“]([^"«»„“”]*)["»“”]')
DAY_IN_QUOTES = re.compile(rf".\d\d?. ?(?:{MONTH})", re.IGNORECASE)
# Whoever types "2026 года", "1250,00" or "N 7" also wants "2026г.", "1250" and "№7".
NEEDLESS = re.compile(
    r"(?:(?<=\d{4})|(?<=\d\.\d\d)) ?(?:гг?|год[ау]?)\b|(?<=\d{3})[,.]00(?![-/.]?\d)|\bN[o°º]?\.? (?=\d)", re.IGNORECASE
)

# An index entry is " <what the row shows> || <everything else> ", with a "|" between two texts.
HEAD_END = " || "
USUAL_BYTES = 1800


def own_number_term(number: str) -> str:
    """The term that only the document with this very registration number has."""
    bare = NEEDLESS.sub("", separated(number)).lower().translate(AS_NUMBER)
    return "№" + glued("".join(re.findall(r"[^\W_]|[-/.]", bare)))


@dataclass(frozen=True)
class Word:
    """A word in any of its forms."""

    typed: str
    # For a part of "1 250 000", "5 марта" or "123 н": the term of the whole, which will do instead.
    whole: str = ""

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_for(self.typed) | ({self.whole} if self.whole else set())


@dataclass(frozen=True)
class Number:
    """A number of several parts, such as 01-12/2а, or a date."""

    typed: str
    date: str = ""

    @cached_property
    def required(self) -> list[frozenset[str]]:
        if self.date:
            return [frozenset([self.date])]
        runs = runs_of(self.typed, min(LONGEST_RUN, len(JOINTS.findall(self.typed)) + 1))
        return [frozenset([run, glued(run)]) for run in runs[:MOST_WORDS]]


@dataclass(frozen=True)
class Query:
    """A document must have all of its words, numbers and phrases."""

    words: list[Word]
    numbers: list[Number]
    phrases: list[list[Word]]
    # Set when all that was typed could be a registration number.
    own_number: str

    @cached_property
    def required(self) -> list[frozenset[str]]:
        """Sets of terms; a document needs one term of each."""
        every_word = [*self.words, *(word for phrase in self.phrases for word in phrase)]
        runs = [terms for number in self.numbers for terms in number.required]
        return list(dict.fromkeys([*(word.terms for word in every_word), *runs]))

    def scores(self, entries: Sequence[bytes]) -> list[float]:
        """BM25's saturating frequency, raised for words in the row itself and for words side by side.

        The entries stay in UTF-8: decoding a thousand of them would take longer than this does.
        """
        scores, head_end = [0.0] * len(entries), HEAD_END.encode()
        for terms in self.required:
            needles = [f" {one} ".encode() for one in terms]
            for at, entry in enumerate(entries):
                count, first = 0, len(entry)
                for needle in needles:
                    if (place := entry.find(needle)) >= 0:
                        count, first = count + entry.count(needle, place), min(first, place)
                in_head = count and entry.find(head_end, 0, first + len(head_end)) < 0
                scores[at] += count / (count + 0.3 + 0.9 * len(entry) / USUAL_BYTES) + in_head
        for pair in pairwise(self.words):
            side_by_side = re.compile(phrase_pattern(list(pair)).encode())
            scores = [score + bool(side_by_side.search(one)) / 2 for score, one in zip(scores, entries, strict=True)]
        if not self.own_number:
            return scores
        # The same number in each year scores alike, which leaves this year's first.
        numbered = f" {self.own_number} ".encode()
        return [math.inf if one.startswith(numbered) else score for score, one in zip(scores, entries, strict=True)]


def phrase_pattern(phrase: list[Word]) -> str:
    """A regular expression, for Python and PostgreSQL alike, that finds the phrase in an index entry."""
    return " " + " ".join(f"(?:{'|'.join(sorted(word.terms))})" for word in phrase) + " "


def _without(text: str, matches: Iterable[re.Match[str]]) -> str:
    for match in matches:
        text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
    return text


def _numbers(text: str) -> tuple[list[Number], str]:
    """The text's dates and numbers, and the rest of it."""
    dates = dict(dates_in(text))
    text = _without(text, dates)
    others = [match for match in numbers_in(text) if not GROUPED_DIGITS.fullmatch(match[0])]
    found = [*(Number(match[0], day) for match, day in dates.items()), *(Number(match[0]) for match in others)]
    return found, _without(text, others)


def parse(typed: str) -> Query:
    """Any string is a query: what is not a word, a number or a pair of quotes is passed over."""
    typed = separated(one_line(tidied(typed[:LONGEST_QUERY])))
    phrases, left = [], MOST_WORDS
    quotations = [match for match in QUOTED.finditer(typed) if not DAY_IN_QUOTES.match(typed, match.start())]
    numbers, rest = _numbers(NEEDLESS.sub(" ", _without(typed, quotations)))
    for quoted in quotations:
        if phrase := [Word(word) for word in words(quoted[1])[:left]]:
            phrases.append(phrase)
            left -= len(phrase)
        numbers += [Number(match[0]) for match in numbers_in(quoted[1])]
    days = dict(days_in(rest))
    wholes = days | dict(sums_in(_without(rest, days)))
    wholes |= {match: term(whole.lower()) for match, whole in suffixed_in(_without(rest, wholes))}
    loose = [Word(group, whole) for match, whole in wholes.items() for group in words(match[0])]
    loose += map(Word, words(_without(rest, wholes)))
    # Outside quotes nobody means a preposition to narrow a search.
    meant = [word for word in loose if word.typed not in CONNECTIVES]
    if meant or numbers or phrases:
        loose = meant
    unique = list({(term(word.typed), word.whole): word for word in loose[:MOST_WORDS]}.values())
    return Query(unique, numbers[:MOST_WORDS], phrases, own_number_term(typed) if DIGIT.search(typed) else "")
