"""Finding a query's words in the original text, and cutting a snippet around them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import chain, islice

from dms.text.query import Number, Query, Word
from dms.text.spellings import LATIN_TWINS, RUSSIAN_TWINS, dates_in, prefixed_in, spaced_words_in, suffixed_in, sums_in
from dms.text.terms import AS_NUMBER, JOINT, JOINTS, forms, term, terms_of
from dms.text.words import words

SNIPPET_LENGTH = 220
LEAD_IN = 60
MOST_MARKS = 30
MOST_RESPELLED = 2000
START_LENGTH = 3
# A piece of text with a digit in it: "N123н", "ОГ-3", "07.05.2026г".
WITH_DIGIT = re.compile(rf"\b\w{{0,20}}{JOINT}?\d(?:{JOINT}?\w){{0,60}}")
SPELLINGS = {russian: russian + latin for russian, latin in zip(RUSSIAN_TWINS, LATIN_TWINS, strict=True)} | {"е": "еёe"}


@dataclass(frozen=True, order=True)
class Mark:
    start: int
    end: int
    # Which of the query's words, numbers and phrases stands here.
    part: int


def _any_spelling(text: str) -> str:
    letters = text.lower().translate(AS_NUMBER)
    return "".join(f"[{SPELLINGS[one]}]" if one in SPELLINGS else re.escape(one) for one in letters)


def _word_pattern(word: Word) -> str:
    """Anything that starts like a form of the word; looking up every word of a long text would be slow."""
    starts = {form[:START_LENGTH] for form in forms(word.typed) | word.terms}
    return f"(?:{'|'.join(map(_any_spelling, sorted(starts)))})[^\\W_]*"


def _number_pattern(number: Number) -> str:
    return JOINT.join(map(_any_spelling, JOINTS.split(number.typed)[::2]))


def _other_spellings(text: str, numeric: bool) -> Iterator[re.Match[str]]:
    """What the index holds under terms that look unlike it."""
    if not numeric:
        return (match for match, _ in spaced_words_in(text))
    wholes = chain(dates_in(text), sums_in(text), prefixed_in(text), suffixed_in(text))
    return chain((match for match, _ in wholes), WITH_DIGIT.finditer(text))


def _respelled(text: str, required: list[frozenset[str]]) -> Iterator[tuple[int, int]]:
    numeric = any(not one.rstrip("~").isalpha() for terms in required for one in terms)
    for match in islice(_other_spellings(text, numeric), MOST_RESPELLED):
        held = terms_of(match[0]).split()
        if not any(terms.isdisjoint(held) for terms in required):
            yield match.span()


class Highlighter:
    def __init__(self, query: Query) -> None:
        phrases = [*([word] for word in query.words), *query.phrases]
        sources = [(r"[\W_]+".join(map(_word_pattern, phrase)), phrase) for phrase in phrases]
        sources += [(_number_pattern(number), []) for number in query.numbers]
        # A look-ahead, so that a false start does not swallow the beginning of a true match.
        self.parts = [(re.compile(rf"(?<![^\W_])(?=({one})(?![^\W_]))", re.I), phrase) for one, phrase in sources]
        self.required = [[word.terms for word in phrase] for phrase in phrases]
        self.required += [number.required for number in query.numbers]

    def marks(self, text: str) -> list[Mark]:
        def found(pattern: re.Pattern[str], phrase: list[Word]) -> Iterator[tuple[int, int]]:
            for match in pattern.finditer(text):
                if all(term(seen) in word.terms for seen, word in zip(words(match[1]), phrase, strict=False)):
                    yield match.span(1)

        spans = (
            list(islice(found(*part), MOST_MARKS)) or islice(_respelled(text, required), MOST_MARKS)
            for part, required in zip(self.parts, self.required, strict=True)
        )
        return sorted(Mark(start, end, part) for part, some in enumerate(spans) for start, end in some)

    def whole(self, text: str) -> str:
        """The text as HTML, with the query's words marked."""
        return _html(text, self.marks(text), 0, len(text))

    def snippet(self, texts: Iterable[str]) -> str:
        """As HTML, the passage of these texts with most of the query's words; empty if there is none."""
        best, most = "", 0
        for text in texts:
            marks = self.marks(text)
            for index, first in enumerate(marks):
                near = [mark for mark in marks[index:] if mark.start < first.start + SNIPPET_LENGTH - LEAD_IN]
                if (count := len({mark.part for mark in near})) > most:
                    best, most = _passage(text, near), count
                if most == len(self.parts):
                    return best
        return best


def _passage(text: str, marks: list[Mark]) -> str:
    start = max(0, marks[0].start - LEAD_IN)
    last = max(mark.end for mark in marks)
    end = max(start + SNIPPET_LENGTH, last)
    if start:
        start = max(start, text.find(" ", start, marks[0].start) + 1)
    if end < len(text):
        end = max(last, text.rfind(" ", last, end))
    passage = " ".join(_html(text, marks, start, end).split())
    return ("…" if start else "") + passage + ("…" if end < len(text) else "")


def _html(text: str, marks: list[Mark], start: int, end: int) -> str:
    pieces = []
    for mark in marks:
        if mark.start >= start:
            pieces += [escape(text[start : mark.start]), f"<mark>{escape(text[mark.start : mark.end])}</mark>"]
            start = mark.end
    return "".join(pieces) + escape(text[start:end])
