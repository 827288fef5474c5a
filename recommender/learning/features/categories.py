"""A card's fields and its route so far as columns of category codes. Equal values have equal codes; zero is "none".

An empty field has a code of its own: that it was left empty often tells where the card came from.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from typing import Self
from zlib import crc32

import numpy as np

from recommender.learning.arrays import Array, cross
from recommender.learning.cases import Case, Chain
from recommender.learning.config import CONFIG
from recommender.learning.targets import Target

ROUTE = ("above", "two above", "first above", "route", "level")


@lru_cache(maxsize=100_000)
def category_code(name: str, value: object) -> int:
    return crc32(f"{name}={value}".encode()) + 1


def categories_of(case: Case) -> dict[str, Sequence[object]]:
    return {**case.fields, "kind": () if case.kind is None else (case.kind,), "rubric": case.rubrics}


def categories_with_hour(case: Case) -> dict[str, Sequence[object]]:
    return categories_of(case) | {"hour": (int(case.at % 1 * 24 / CONFIG.fields.hours_per_bucket),)}


@dataclass(frozen=True)
class Schema:
    """Which columns a ranker looks at, and which pairs of them it also looks at together."""

    # A field that often holds several values is here once for each.
    fields: list[str]
    has_route: bool
    crosses: list[list[int]]

    @classmethod
    def fit(cls, target: Target, cases: Sequence[Case]) -> Self:
        """The fields that tell these cards apart."""
        seen: defaultdict[tuple[str, int], Counter[object]] = defaultdict(Counter)
        for case in cases:
            for name, values in categories_with_hour(case).items():
                for position, value in enumerate(values[: CONFIG.fields.max_values]):
                    seen[name, position][value] += 1
        repeats = {column: one.total() - len(one) for column, one in seen.items() if max(one.values()) < len(cases)}
        useful = [column for column in repeats if repeats[column] > CONFIG.fields.min_repeats * len(cases)]
        useful.sort(key=lambda column: (column[0].startswith("custom"), -repeats[column]))
        names = [name for name, _ in sorted(useful[: CONFIG.fields.max_columns]) if name not in target.unknown_fields]
        return cls(names, target.below_first, [])

    def with_crosses(self, weights: Array) -> Self:
        """Cross the weightiest fields with each other and, in delegation, with whoever delegates."""
        order = np.argsort(-weights[: len(self.fields)])[: CONFIG.fields.crossed_fields]
        best = [int(column) for column in order if weights[column]]
        with_above = [[column, len(self.fields)] for column in best[:-1] or best] if self.has_route else []
        return replace(self, crosses=[*map(list, combinations(best, 2)), *with_above])

    @property
    def columns(self) -> list[str]:
        return [*self.fields, *(ROUTE if self.has_route else ())]

    @property
    def empty_codes(self) -> Array:
        names = enumerate(self.fields)
        return np.array([0 if name in self.fields[:at] else category_code(name, "") for at, name in names], np.int64)

    def codes(self, cases: Sequence[Case], chains: Sequence[Chain]) -> Array:
        columns = [(name, self.fields[:number].count(name)) for number, name in enumerate(self.fields)]
        codes = np.zeros((len(cases), len(columns)), np.int64)
        for row, values in zip(codes, map(categories_with_hour, cases), strict=True):
            row[:] = [
                category_code(name, values[name][at]) if at < len(values.get(name, ())) else 0 for name, at in columns
            ]
        codes = np.where(codes, codes, self.empty_codes)
        if not self.has_route:
            return codes
        return np.hstack([codes, np.array(list(map(_route_codes, chains)), np.int64).reshape(-1, len(ROUTE))])

    def keys(self, codes: Array) -> Array:
        """What decisions are counted under: any card at all, each column, each cross, and all crossed columns."""
        crosses = np.array(self.crosses, int).reshape(-1, 2)
        everything, crossed = np.ones(len(codes), np.int64), np.unique(crosses)
        whole = cross(everything, cross(codes[:, crossed] + 1, crossed + 1).sum(1))
        return np.column_stack([everything, codes, cross(codes[:, crosses[:, 0]], codes[:, crosses[:, 1]]), whole])

    @property
    def key_names(self) -> list[tuple[str, str]]:
        """For each of `keys`, its name and the topic that it is explained under."""
        columns = self.columns
        crosses = [(f"{columns[first]} × {columns[second]}", columns[first]) for first, second in self.crosses]
        return [("any", "habit"), *zip(columns, columns, strict=True), *crosses, ("all", "card")]


@lru_cache(maxsize=10_000)
def _route_codes(above: Chain) -> list[int]:
    parts = (above[-1:], above[-2:] if above[1:] else (), above[:1] if above[1:] else (), above, len(above))
    return [category_code(name, part) if part else 0 for name, part in zip(ROUTE, parts, strict=True)]
