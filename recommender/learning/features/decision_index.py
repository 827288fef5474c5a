"""Past decisions in the order of their cards' dates, found by the circumstances in which they were made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np

from recommender.learning.arrays import Array, ranges
from recommender.learning.cases import Case, Chain, choices_in
from recommender.learning.config import CONFIG
from recommender.learning.features.categories import categories_of
from recommender.learning.features.terms import text_digest
from recommender.learning.targets import Target

ROW_BITS = 22
ROW_MASK = (1 << ROW_BITS) - 1


@dataclass
class Decisions:
    """A row for each thing chosen: two rubrics on a card are two rows."""

    document: Array
    at: Array
    # The id of the kind, rubric or executor.
    chosen: Array
    # How many things were chosen together.
    together: Array
    # The executor who chose, below the first level.
    above: Array
    # Differs once anything in the decision or its card does.
    fingerprint: Array

    def __len__(self) -> int:
        return len(self.chosen)

    def __getitem__(self, rows: Array | slice) -> "Decisions":
        return Decisions(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Decisions") -> "Decisions":
        return Decisions(*(np.r_[getattr(self, field.name), getattr(other, field.name)] for field in fields(self)))


@dataclass
class Samples:
    """Decisions, each with its card and the executors above it."""

    cases: list[Case]
    chains: list[Chain]
    decisions: Decisions

    @classmethod
    def of(cls, target: Target, cases: Sequence[Case]) -> Self:
        cards, chains, rows = [], [], []
        for case in cases:
            known = sorted(one for one in categories_of(case).items() if one[0] not in target.unknown_fields)
            card = crc32(f"{known}{case.at}".encode(errors="replace"), text_digest(case))
            for above, chosen in choices_in(case, target.task):
                for pk in chosen if bool(above) == target.below_first else ():
                    cards.append(case)
                    chains.append(above)
                    rows.append((case.id, pk, len(chosen), (0, *above)[-1], hash((case.id, card, above, pk))))
        document, *others = np.array(rows, np.int64).reshape(-1, 5).T
        return cls(cards, chains, Decisions(document, np.array([case.at for case in cards], float), *others))

    def __len__(self) -> int:
        return len(self.cases)

    def __getitem__(self, rows: Array | slice) -> "Samples":
        taken = np.arange(len(self))[rows].tolist()
        return Samples([self.cases[row] for row in taken], [self.chains[row] for row in taken], self.decisions[rows])


@dataclass
class DecisionIndex:
    """Every look-up takes a horizon and sees only the rows before it, so that training can replay the past."""

    decisions: Decisions
    # The id behind each label. A label is a position in this list, which only grows at its end.
    ids: Array
    # A key in the high bits and a row in the low ones, sorted.
    postings: Array

    @classmethod
    def of(cls, decisions: Decisions, keys: Array) -> Self:
        return cls(decisions, np.unique(decisions.chosen), _postings(keys))

    def __len__(self) -> int:
        return len(self.decisions)

    @cached_property
    def labels(self) -> Array:
        """That of each row."""
        return self.labels_of(self.decisions.chosen)

    @cached_property
    def uses(self) -> dict[int, int]:
        """How often each id has been chosen."""
        ids, counts = np.unique(self.decisions.chosen, return_counts=True)
        return dict(zip(ids.tolist(), counts.tolist(), strict=True))

    @cached_property
    def _by_label(self) -> Array:
        return np.append(0, _postings(self.labels[:, None] + 1))

    @cached_property
    def _by_document(self) -> Array:
        return _postings(self.decisions.document[:, None])

    @cached_property
    def _debuts(self) -> list[Array]:
        """The rows at which labels were chosen for the first time, and those for the second."""
        labels, rows = self._by_label[1:] >> ROW_BITS, self._by_label[1:] & ROW_MASK
        earlier_uses = np.arange(len(labels)) - np.searchsorted(labels, labels)
        return [np.sort(rows[earlier_uses == count]) for count in (0, 1)]

    def variety(self, horizons: Array) -> tuple[Array, Array]:
        """How many labels have been chosen at all, and how many just once."""
        used, repeated = (np.searchsorted(rows, horizons) for rows in self._debuts)
        return used, used - repeated

    def labels_of(self, ids: Array) -> Array:
        """-1 for an id that has none."""
        table = np.full(self.ids.max(initial=0) + 2, -1)
        table[self.ids] = np.arange(len(self.ids))
        return table.take(ids, mode="clip")

    def under(self, keys: Array, horizons: Array) -> tuple[Array, Array, Array]:
        """The latest rows under each key: the key's flat position in `keys`, the row, and how many came after it."""
        starts, stops = _bounds(self.postings, keys, horizons)
        owners, found = ranges(np.maximum(starts, stops - CONFIG.counts.depth), stops)
        return owners, self.postings[found] & ROW_MASK, stops[owners] - 1 - found

    def on(self, documents: Array, horizons: Array) -> tuple[Array, Array]:
        """The decisions on each document: its flat position in `documents`, and the row."""
        owners, found = ranges(*_bounds(self._by_document, documents, horizons))
        return owners, self._by_document[found] & ROW_MASK

    def usage(self, labels: Array, horizons: Array, within: int | None = None) -> tuple[Array, Array]:
        """How often each label was chosen, in all or `within` the latest rows, and how many rows ago it last was."""
        starts, stops = _bounds(self._by_label, labels + 1, horizons)
        if within:
            starts = _bounds(self._by_label, labels + 1, np.maximum(horizons - within, 0))[1]
        latest = self._by_label[stops - 1].reshape(labels.shape) & ROW_MASK
        counts = (stops - starts).reshape(labels.shape)
        return counts, horizons[:, None] - np.where(counts > 0, latest, -horizons[:, None])

    def trimmed(self) -> Self:
        """Without the postings that only a replay of the past would reach."""
        keys, depth = self.postings >> ROW_BITS, CONFIG.counts.depth
        superseded = np.zeros(len(keys), bool)
        superseded[:-depth] = keys[:-depth] == keys[depth:]
        return replace(self, postings=self.postings[~superseded])

    def with_labels(self, ids: Iterable[int]) -> Self:
        new = np.setdiff1d(np.fromiter(ids, np.int64), self.ids)
        return replace(self, ids=np.r_[self.ids, new]) if len(new) else self

    def updated(self, removed: Array, added: Decisions, keys: Array) -> Self:
        """Without the rows `removed`. Each of `added` goes where its date puts it: a refiled old card is no news."""
        merged = self.decisions + added
        order = np.delete(np.arange(len(merged)), removed)
        order = order[np.argsort(merged.at[order], kind="stable")]
        moved = np.full(len(merged), -1)
        moved[order] = np.arange(len(order))
        postings = self.postings
        if not np.array_equal(moved[: len(self)], np.arange(len(self))):
            rows = moved[postings & ROW_MASK]
            postings = (postings & ~ROW_MASK | rows)[rows >= 0]
        new = _postings(keys, moved[len(self) :])
        postings = np.insert(postings, np.searchsorted(postings, new), new)
        return replace(self, decisions=merged[order], postings=postings).with_labels(added.chosen)


def _postings(keys: Array, rows: Array | None = None) -> Array:
    rows = np.arange(len(keys)) if rows is None else rows
    postings: Array = (keys << ROW_BITS | rows[:, None])[keys != 0]
    postings.sort()
    return postings


def _bounds(postings: Array, keys: Array, horizons: Array) -> tuple[Array, Array]:
    first = keys << ROW_BITS
    return np.searchsorted(postings, first.ravel()), np.searchsorted(postings, (first | horizons[:, None]).ravel())
