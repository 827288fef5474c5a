"""Walking the relations between concepts."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


class Hierarchy:
    """Built from pairs of a concept and the one that it falls under."""

    def __init__(self, pairs: Iterable[tuple[int, int]] = ()) -> None:
        self.under: defaultdict[int, set[int]] = defaultdict(set)
        for lower, upper in pairs:
            self.under[upper].add(lower)

    def below(self, concept: int) -> set[int]:
        """At any depth, the concept itself left out."""
        found: set[int] = set()
        level = {concept}
        while level := {lower for upper in level for lower in self.under[upper]} - found:
            found |= level
        return found - {concept}


def cycle_in(pairs: Iterable[tuple[Node, Node]]) -> list[Node]:
    """One chain from lower to upper that ends where it starts, or nothing."""
    sorter: TopologicalSorter[Node] = TopologicalSorter()
    for lower, upper in pairs:
        sorter.add(upper, lower)
    try:
        sorter.prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
