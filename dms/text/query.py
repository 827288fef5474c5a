"""A typed search: what it asks for, and how well an indexed document answers it."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from dms.text.names import one_line
from dms.text.terms import AS_NUMBER, DIGIT, JOINTS, LONGEST_RUN, numbers_in, runs_of, term, terms_for
from dms.text.words import words

LONGEST_QUERY = 1000
MOST_WORDS = 32
QUOTED = re.compile(r'["«„“]([^"«»„“”]*)["»“”]')
# Outside quotes nobody means these to narrow a search.
SERVICE_WORDS = frozenset(words("а в во для до за и из или к ко на о об от по при с со у a an and for in of on the to"))

# An index entry is " <what the row shows> || <everything else> ", with a "|" between two texts.
HEAD_END = " || "
USUAL_LENGTH = 1000


def own_number_term(number: str) -> str:
    """The term that only the document with this very registration number has."""
    return "№" + "".join(re.findall(r"[^\W_]|[-/.]", number.lower().translate(AS_NUMBER)))


@dataclass(frozen=True)
class Word:
    """A word in any of its forms."""

    typed: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_for(self.typed)


@dataclass(frozen=True)
class Number:
    """A number of several parts, such as 01-12/2а."""

    typed: str

    @cached_property
    def runs(self) -> list[str]:
        return runs_of(self.typed, min(LONGEST_RUN, len(JOINTS.findall(self.typed)) + 1))[:MOST_WORDS]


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
        runs = [frozenset([run]) for number in self.numbers for run in number.runs]
        return list(dict.fromkeys([*(word.terms for word in every_word), *runs]))

    @cached_property
    def _spaced(self) -> list[list[str]]:
        return [[f" {one} " for one in terms] for terms in self.required]

    @cached_property
    def _neighbours(self) -> list[re.Pattern[str]]:
        return [re.compile(phrase_pattern(list(pair))) for pair in pairwise(self.words)]

    def score(self, entry: str) -> float:
        """BM25's saturating frequency, raised for words in the row itself and for words side by side."""
        if self.own_number and entry.startswith(f" {self.own_number} "):
            # The same number in each year scores alike, which leaves this year's first.
            return math.inf
        head_end = entry.find(HEAD_END) + 1
        score, damping = 0.0, 0.3 + 0.9 * len(entry) / USUAL_LENGTH
        for terms in self._spaced:
            count = sum(map(entry.count, terms))
            score += count / (count + damping) + any(entry.find(one, 0, head_end) >= 0 for one in terms)
        return score + sum(pair.search(entry) is not None for pair in self._neighbours) / 2


def phrase_pattern(phrase: list[Word]) -> str:
    """A regular expression, for Python and PostgreSQL alike, that finds the phrase in an index entry."""
    return " " + " ".join(f"(?:{'|'.join(sorted(word.terms))})" for word in phrase) + " "


def parse(typed: str) -> Query:
    """Any string is a query: what is not a word, a number or a pair of quotes is passed over."""
    typed = one_line(typed[:LONGEST_QUERY])
    phrases, left = [], MOST_WORDS
    for quoted in QUOTED.findall(typed):
        if phrase := [Word(word) for word in words(quoted)[:left]]:
            phrases.append(phrase)
            left -= len(phrase)
    numbers = [Number(match[0]) for match in numbers_in(typed)][:MOST_WORDS]
    rest = QUOTED.sub(" ", typed)
    for match in reversed(list(numbers_in(rest))):
        rest = f"{rest[: match.start()]} {rest[match.end() :]}"
    loose = words(rest)
    meant = [word for word in loose if word not in SERVICE_WORDS]
    if meant or numbers or phrases:
        loose = meant
    unique = list({term(word): Word(word) for word in loose[:MOST_WORDS]}.values())
    return Query(unique, numbers, phrases, own_number_term(typed) if DIGIT.search(typed) else "")
