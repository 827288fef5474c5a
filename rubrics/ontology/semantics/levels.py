"""The linguistic labels of a degree."""

from typing import Literal

Level = Literal["high", "middle", "low"]

LEVELS: tuple[Level, ...] = ("high", "middle", "low")
HIGH, MIDDLE = 0.7, 0.5


def level_of(degree: float) -> Level:
    """A border belongs to the higher label."""
    return "high" if degree >= HIGH else "middle" if degree >= MIDDLE else "low"
