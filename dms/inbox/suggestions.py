"""Where an add-on offers to fill an item's kind, rubrics and executors."""

from collections.abc import Callable

from dms.documents.card import Card

Suggest = Callable[[Card], dict[str, list[int]]]
"""The ids that it is sure of, by field. A field that it is unsure of has none; one it has not learned is left out."""

SUGGESTERS: list[Suggest] = []
