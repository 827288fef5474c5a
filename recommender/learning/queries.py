"""What scorers are asked, and what they look the answers up in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.cases import Case, Chain
from recommender.learning.features.categories import Schema
from recommender.learning.features.decision_index import DecisionIndex
from recommender.learning.features.descriptions import Descriptions, prepared
from recommender.learning.features.text_index import TextBatch
from recommender.learning.targets import TARGETS, Target


@dataclass
class Queries:
    """Cards to rank for, a row for each."""

    cases: Sequence[Case]
    # The executors above.
    chains: Sequence[Chain]
    # By the ranker's `Schema`.
    codes: Array
    texts: TextBatch
    # How many rows of the `DecisionIndex` each may know: all of them, except in a replay.
    horizons: Array

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def at(self) -> Array:
        return np.array([case.at for case in self.cases], float)


@dataclass
class Context:
    """What all the scorers of one ranker share."""

    target_name: str
    schema: Schema
    # The weight of the text and then of each column, and how much of a decision none of them explains.
    relevance: Array
    noise: float
    index: DecisionIndex
    # What the directory says of each label.
    descriptions: list[str]
    # By id. Like the catalog that they come from, they are not stored.
    rubric_names: Mapping[int, str] = field(default_factory=dict, metadata={"stored": False})

    @property
    def target(self) -> Target:
        return TARGETS[self.target_name]

    @cached_property
    def names(self) -> Descriptions:
        return prepared(tuple(self.descriptions))

    def queries(self, cases: Sequence[Case], chains: Sequence[Chain], texts: TextBatch) -> Queries:
        return Queries(cases, chains, self.schema.codes(cases, chains), texts, np.full(len(cases), len(self.index)))

    def zeros(self, queries: Queries) -> Array:
        """A row for each query and a column for each label."""
        return np.zeros((len(queries), len(self.index.ids)), np.float32)
