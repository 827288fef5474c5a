"""The stored ontological index, as arrays."""

from collections.abc import Sequence

import numpy as np
from django.db.models import QuerySet

from recommender.learning.arrays import Array
from rubrics.ontology.models import Profile
from rubrics.ontology.semantics.degrees import Degrees

ITEM = np.dtype([("concept", "<u4"), ("degree", "<u2")])


def packed(degrees: Degrees) -> list[bytes]:
    """For each document, its items as `Profile.PACKING` describes them."""
    items = np.empty(len(degrees.rows), ITEM)
    items["concept"], items["degree"] = degrees.concepts, np.round(degrees.values * Profile.SCALE)
    return [part.tobytes() for part in np.split(items, np.searchsorted(degrees.rows, np.arange(1, degrees.size)))]


def unpacked(profiles: Sequence[bytes | memoryview]) -> Degrees:
    items = np.frombuffer(b"".join(profiles), ITEM)
    sizes = np.fromiter(map(len, profiles), np.int64) // ITEM.itemsize
    rows = np.repeat(np.arange(len(profiles)), sizes)
    return Degrees(len(profiles), rows, items["concept"].astype(np.int64), items["degree"] / Profile.SCALE)


def read_profiles(profiles: QuerySet[Profile]) -> tuple[Array, Degrees]:
    """The documents' ids, and their degrees in the same order."""
    rows = list(profiles.values_list("document", "degrees"))
    return np.array([pk for pk, _ in rows], np.int64), unpacked([degrees for _, degrees in rows])
