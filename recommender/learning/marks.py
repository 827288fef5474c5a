"""A card's fields and its route so far as columns of codes. Equal values have equal codes; zero is "none".

An empty field has a code of its own: that it was left empty often tells where the card came from.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.cases import Case, Chain

MOST_COLUMNS = 16
MOST_VALUES = 3
RAREST_FIELD = 0.02
HOURS_TOGETHER = 3
ROUTE = ("above", "two above", "first above", "route", "level")
# Fields that name a person or a unit, who may then be the one to get the work.
PEOPLE = ("addressee", "registrar", "operator", "department")
ROLES = (*PEOPLE, "above", "two above", "first above", "three above")


@lru_cache(maxsize=100_000)
def code(name: str, value: object) -> int:
    return crc32(f"{name}={value}".encode()) + 1


def values_of(case: Case) -> dict[str, Sequence[object]]:
    return {**case.fields, "kind": () if case.kind is None else (case.kind,), "rubric": case.rubrics}


def marked(case: Case) -> dict[str, Sequence[object]]:
    return values_of(case) | {"hour": (int(case.at % 1 * 24 / HOURS_TOGETHER),)}


def choose_columns(cases: Sequence[Case]) -> list[str]:
    """The fields that tell cards apart. A field that often holds several values gets a column for each."""
    seen: defaultdict[tuple[str, int], Counter[object]] = defaultdict(Counter)
    for case in cases:
        for name, values in marked(case).items():
            for place, value in enumerate(values[:MOST_VALUES]):
                seen[name, place][value] += 1
    useful = {
        column: repeats
        for column, counts in seen.items()
        if (repeats := counts.total() - len(counts)) > RAREST_FIELD * len(cases) and max(counts.values()) < len(cases)
    }
    best = sorted(useful, key=lambda column: (column[0].startswith("custom"), -useful[column]))[:MOST_COLUMNS]
    return [name for name, _ in sorted(best)]


def empty_marks(columns: Sequence[str]) -> Array:
    return np.array(
        [0 if name in columns[:number] else code(name, "") for number, name in enumerate(columns)], np.int64
    )


def card_marks(cases: Sequence[Case], columns: Sequence[str]) -> Array:
    places = [(name, columns[:number].count(name)) for number, name in enumerate(columns)]
    marks = np.zeros((len(cases), len(columns)), np.int64)
    for row, case in zip(marks, cases, strict=True):
        values = marked(case)
        row[:] = [code(name, values[name][at]) if at < len(values.get(name, ())) else 0 for name, at in places]
    return np.where(marks, marks, empty_marks(columns))


def route_marks(chains: Sequence[Chain]) -> Array:
    @lru_cache(maxsize=10_000)
    def marks(above: Chain) -> list[int]:
        parts = (above[-1:], above[-2:] if above[1:] else (), above[:1] if above[1:] else (), above, len(above))
        return [code(name, part) if part else 0 for name, part in zip(ROUTE, parts, strict=True)]

    return np.array([marks(above) for above in chains], np.int64).reshape(len(chains), len(ROUTE))


def people_in(case: Case, above: Chain) -> list[int]:
    """The id of whoever plays each of `ROLES`, or zero."""
    named = [next(iter(case.fields.get(name, ())), "") for name in PEOPLE]
    chain = (0, 0, 0, *above)
    return [*(int(pk) if pk.isdecimal() else 0 for pk in named), chain[-1], chain[-2], (*above, 0)[0], chain[-3]]
