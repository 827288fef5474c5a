"""The thesis's two ways to turn a card's categorical fields into numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from dms.text.words import lemmas
from recommender.learning.cases import Case
from recommender.published import distances
from recommender.published.distances import REDUCTIONS, incidence

PEOPLE = ("registrar", "operator", "department", "addressee")
ABOVE = ("above1", "above2", "above3")
ORDINAL = ("urgency", "access")
# MDS and t-SNE work on a square matrix of a field's values. Rarer values count as unknown, in both encodings.
MOST_VALUES = 1000
LONGEST_CONTENT = 2000

Card = Mapping[str, Sequence[str]]


def card_of(case: Case) -> Card:
    """`above1` is the executor just above the level asked, `above2` the one above that."""
    ids = {"kind": [] if case.kind is None else [case.kind], "rubric": case.rubrics}
    ids |= {name: [party] for name, party in zip(ABOVE, reversed(case.above), strict=False)}
    return {**case.fields, **{name: [str(one) for one in values] for name, values in ids.items() if values}}


def _commonest(groups: Iterable[Iterable[str]]) -> list[str]:
    return [value for value, _ in Counter(chain.from_iterable(groups)).most_common(MOST_VALUES)]


def _column(cards: Sequence[Card], name: str) -> list[Sequence[str]]:
    return [card.get(name, ()) for card in cards]


def _field_names(cards: Iterable[Card]) -> list[str]:
    return sorted({name for card in cards for name in card})


@dataclass
class OneHot:
    values: dict[str, list[str]]

    @classmethod
    def fit(cls, cases: Sequence[Case], left_out: Sequence[str] = ()) -> Self:
        cards = [card_of(case) for case in cases]
        return cls({name: _commonest(_column(cards, name)) for name in _field_names(cards) if name not in left_out})

    def features(self) -> list[str]:
        return [name for name, values in self.values.items() for _ in values]

    def __call__(self, cases: Sequence[Case]) -> Any:
        cards = [card_of(case) for case in cases]
        return sparse.hstack([incidence(_column(cards, name), known) for name, known in self.values.items()], "csr")


@dataclass
class Line:
    """A field's known values, and a row of coordinates for each."""

    values: list[str]
    coordinates: Any

    def __call__(self, groups: Iterable[Iterable[str]]) -> Any:
        """Several values give the mean of their coordinates; none, or an unknown one, gives 0."""
        return normalize(incidence(groups, self.values), "l1") @ self.coordinates


@dataclass
class Embedded:
    lines: dict[str, Line]

    def features(self) -> list[str]:
        return [
            feature
            for name in self.lines
            for feature in ([name] if name in ORDINAL else [f"{name}/{reduction}" for reduction in REDUCTIONS])
        ]

    def __call__(self, cases: Sequence[Case]) -> Any:
        cards = [card_of(case) for case in cases]
        return np.hstack([line(_column(cards, name)) for name, line in self.lines.items()])


def people_of(case: Case) -> list[str]:
    on_the_card = [party for name in PEOPLE for party in case.fields.get(name, ())]
    return list(dict.fromkeys([*on_the_card, *map(str, chain.from_iterable(case.chains))]))


def meetings(documents: Sequence[Case]) -> list[list[str]]:
    """The groups in which people are seen together: each document, and the staff of each registering department."""
    staff: defaultdict[str, list[str]] = defaultdict(list)
    for case in documents:
        for department in case.fields.get("department", ()):
            staff[department] += [*case.fields.get("registrar", ()), *case.fields.get("operator", ())]
    return [*map(people_of, documents), *staff.values()]


def embed(documents: Sequence[Case], word2vec: bool = False, urgencies: Sequence[str] = ()) -> dict[str, Line]:
    """A line for each field. People and units share one, whatever their part in a document."""
    groups = meetings(documents)
    people = _commonest(groups)
    together = incidence(groups, people)
    if word2vec:
        contents = [lemmas((case.summary or case.text)[:LONGEST_CONTENT]) for case in documents]
        vectors = distances.summed_word_vectors(contents)
    lines = {}
    if people:
        shared = Line(people, distances.on_a_line(distances.between_people(together)))
        lines = dict.fromkeys(PEOPLE + ABOVE, shared)

    cards = [card_of(case) for case in documents]
    for name in (name for name in _field_names(cards) if name not in PEOPLE + ABOVE):
        values = _commonest(_column(cards, name))
        if name in ORDINAL:
            # Access needs no order: only ordinary documents are learned from.
            values = [value for value in urgencies if name == "urgency"] or sorted(values)
            lines[name] = Line(values, np.arange(1.0, len(values) + 1)[:, None])
            continue
        held = incidence(_column(cards, name), values)
        if word2vec:
            apart = distances.through_words(held, vectors)
        else:
            apart = distances.through_people(held, together[: len(documents)])
        lines[name] = Line(values, distances.on_a_line(apart))
    return lines
