"""Past decisions in the order that they were made, found by the circumstances in which they were made."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from recommender.learning.arrays import Array, ranges

ROW_BITS = 22
ROW_MASK = (1 << ROW_BITS) - 1
# How many of the latest decisions under one key are looked at.
DEPTH = 256


@dataclass
class Entries:
    """A row for each thing chosen: two rubrics on a card are two rows."""

    document: Array
    at: Array
    label: Array
    # How many things were chosen together.
    together: Array
    # The executor who chose, below the first level.
    above: Array
    # Differs once anything in the decision or its card does.
    fingerprint: Array

    def __len__(self) -> int:
        return len(self.label)

    def __getitem__(self, rows: Array | slice) -> "Entries":
        return Entries(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Entries") -> "Entries":
        return Entries(*(np.r_[getattr(self, field.name), getattr(other, field.name)] for field in fields(self)))


def _postings(keys: Array, first_row: int = 0) -> Array:
    rows = np.arange(first_row, first_row + len(keys))[:, None]
    return np.sort((keys << ROW_BITS | rows)[keys != 0])


@dataclass
class Ledger:
    """Every look-up takes a horizon and sees only the rows before it, so that training can replay the past."""

    entries: Entries
    # False for a decision since corrected or withdrawn.
    stands: Array
    # The ids ever chosen. Models work with places in this list, which only grows at its end.
    labels: Array
    # A key in the high bits and a row in the low ones, sorted.
    postings: Array

    @classmethod
    def of(cls, entries: Entries, keys: Array) -> Self:
        return cls(entries, np.ones(len(entries), bool), np.unique(entries.label), _postings(keys))

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def chosen(self) -> Array:
        return self.places(self.entries.label)

    @cached_property
    def uses(self) -> dict[int, int]:
        """How often each id has been chosen."""
        ids, counts = np.unique(self.entries.label[self.stands], return_counts=True)
        return dict(zip(ids.tolist(), counts.tolist(), strict=True))

    @cached_property
    def _by_label(self) -> Array:
        return np.append(0, _postings(((self.chosen + 1) * self.stands)[:, None]))

    @cached_property
    def _by_document(self) -> Array:
        return _postings((self.entries.document * self.stands)[:, None])

    def places(self, ids: Array) -> Array:
        """Where these ids stand in `labels`; -1 for one never chosen."""
        order = np.argsort(self.labels)
        found = order[np.searchsorted(self.labels, ids, sorter=order) % len(order)]
        return np.where(self.labels[found] == ids, found, -1)

    def under(self, keys: Array, horizons: Array) -> tuple[Array, Array, Array]:
        """The latest rows under each key: the key's flat place in `keys`, the row, and how many came after it."""
        starts, stops = _bounds(self.postings, keys, horizons)
        owners, places = ranges(np.maximum(starts, stops - DEPTH), stops)
        rows = self.postings[places] & ROW_MASK
        stands = self.stands[rows]
        return owners[stands], rows[stands], (stops[owners] - 1 - places)[stands]

    def on(self, documents: Array, horizons: Array) -> tuple[Array, Array]:
        """The decisions on each document: its flat place in `documents`, and the row."""
        owners, places = ranges(*_bounds(self._by_document, documents, horizons))
        return owners, self._by_document[places] & ROW_MASK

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
        keys = self.postings >> ROW_BITS
        superseded = np.zeros(len(keys), bool)
        superseded[:-DEPTH] = keys[:-DEPTH] == keys[DEPTH:]
        return replace(self, postings=self.postings[~superseded])

    def updated(self, documents: Array, entries: Entries, keys: Array) -> Self:
        """With `entries` as all the decisions that now stand on `documents`."""
        touched = np.flatnonzero(np.isin(self.entries.document, documents) & self.stands)
        known, stands = self.entries.fingerprint[touched], self.stands.copy()
        stands[touched] = np.isin(known, entries.fingerprint)
        is_new = ~np.isin(entries.fingerprint, known)
        added = _postings(keys[is_new], len(self))
        return replace(
            self,
            entries=self.entries + entries[is_new],
            stands=np.r_[stands, is_new[is_new]],
            labels=np.r_[self.labels, np.setdiff1d(entries.label, self.labels)],
            postings=np.insert(self.postings, np.searchsorted(self.postings, added), added),
        )


def _bounds(postings: Array, keys: Array, horizons: Array) -> tuple[Array, Array]:
    first = keys << ROW_BITS
    return np.searchsorted(postings, first.ravel()), np.searchsorted(postings, (first | horizons[:, None]).ravel())
