"""The four choices that an office makes, and the questions and answers of each as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal
from zlib import crc32

import numpy as np

from recommender.learning.arrays import Array, joint
from recommender.learning.cases import Case, Chain, Task, choices_in
from recommender.learning.ledger import Entries
from recommender.learning.marks import ROLES, ROUTE, card_marks, people_in, route_marks

Choice = Literal["kind", "rubric", "executor", "delegate"]
"""A delegate is an executor below the first level."""

TASKS: dict[Choice, Task] = {"kind": "kind", "rubric": "rubric", "executor": "executor", "delegate": "executor"}
NOT_YET_KNOWN = {"kind": ("kind", "rubric"), "rubric": ("rubric",)}


@dataclass
class Form:
    """Which columns of marks a choice looks at, and which it also looks at together."""

    choice: Choice
    fields: list[str]
    pairs: list[list[int]]

    @property
    def columns(self) -> list[str]:
        return [*self.fields, *(ROUTE if self.choice == "delegate" else ())]

    @property
    def key_topics(self) -> list[str]:
        return ["habit", *self.columns, *(self.columns[first] for first, _ in self.pairs), "card"]

    def marks(self, cases: Sequence[Case], chains: Sequence[Chain]) -> Array:
        marks = card_marks(cases, self.fields)
        return np.hstack([marks, route_marks(chains)]) if self.choice == "delegate" else marks

    def pair_up(self, weights: Array) -> None:
        """Pair the weightiest fields with each other and, in delegation, with whoever delegates."""
        best = [int(column) for column in np.argsort(-weights[: len(self.fields)])[:5] if weights[column]]
        self.pairs = [list(pair) for pair in combinations(best, 2)]
        if self.choice == "delegate":
            self.pairs += [[column, len(self.fields)] for column in best[:4]]

    def keys(self, marks: Array) -> Array:
        """The ledger's keys: any card at all, each mark, each pair, and all the paired marks at once."""
        pairs = np.array(self.pairs, int).reshape(-1, 2)
        everything, paired = np.ones(len(marks), np.int64), np.unique(pairs)
        whole = joint(everything, joint(marks[:, paired] + 1, paired + 1).sum(1))
        return np.column_stack([everything, marks, joint(marks[:, pairs[:, 0]], marks[:, pairs[:, 1]]), whole])

    def people(self, cases: Sequence[Case], chains: Sequence[Chain]) -> Array:
        if TASKS[self.choice] != "executor":
            return np.zeros((len(cases), len(ROLES)), np.int64)
        return np.array([people_in(case, above) for case, above in zip(cases, chains, strict=True)], np.int64)


def form_for(choice: Choice, fields: Sequence[str]) -> Form:
    return Form(choice, [name for name in fields if name not in NOT_YET_KNOWN.get(choice, ())], [])


@dataclass
class Decided:
    """A row for each thing chosen: the card, the executors above, and the ledger's entry."""

    cases: list[Case]
    chains: list[Chain]
    entries: Entries


def decided(choice: Choice, cases: Sequence[Case]) -> Decided:
    cards, chains, rows = [], [], []
    for case in cases:
        card = crc32(f"{case.summary}{case.text[:500]}{sorted(case.fields.items())}".encode(errors="replace"))
        known = {"kind": (), "rubric": (case.kind or 0,)}.get(choice, (case.kind or 0, *case.rubrics))
        for above, chosen in choices_in(case, TASKS[choice]):
            if bool(above) == (choice == "delegate"):
                for label in chosen:
                    cards.append(case)
                    chains.append(above)
                    rows.append(
                        (case.id, label, len(chosen), (0, *above)[-1], hash((case.id, card, known, above, label)))
                    )
    document, label_ids, together, parent, fingerprint = np.array(rows, np.int64).reshape(-1, 5).T
    at = np.array([case.at for case in cards], float)
    return Decided(cards, chains, Entries(document, at, label_ids, together, parent, fingerprint))
