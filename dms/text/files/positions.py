"""Where words stand on a page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

DIGITS = 4


class Box(NamedTuple):
    """In fractions of the page as it is shown, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    def holds_middle_of(self, other: "Box") -> bool:
        across, down = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= across <= self.right and self.top <= down <= self.bottom


def box_around(points: Iterable[tuple[float, float]]) -> Box:
    across, down = zip(*points, strict=True)
    return Box(*(round(min(max(edge, 0), 1), DIGITS) for edge in (min(across), min(down), max(across), max(down))))


@dataclass(frozen=True)
class PlacedWord:
    text: str
    box: Box
    # Words of one line share it.
    line: int


@dataclass(frozen=True)
class PageWords:
    """The words of one page, in reading order."""

    number: int
    words: Sequence[PlacedWord]

    def as_json(self) -> list[Any]:
        return [self.number, [[word.text, word.line, *word.box] for word in self.words]]

    @classmethod
    def from_json(cls, stored: list[Any]) -> "PageWords":
        number, words = stored
        return cls(number, [PlacedWord(text, Box(*box), line) for text, line, *box in words])


def unturned(pixels: Sequence[int], angle: float, turned: tuple[int, int], page: tuple[int, int]) -> Box:
    """Where a box (left, top, width, height) on a page that was turned anticlockwise lies on the page itself."""
    left, top, width, height = pixels
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(x - turned[0] / 2, y - turned[1] / 2) for x in (left, left + width) for y in (top, top + height)]
    return box_around(((x * cos - y * sin) / page[0] + 0.5, (x * sin + y * cos) / page[1] + 0.5) for x, y in corners)


def merged_words(recognised: Sequence[PlacedWord], typed: Sequence[PlacedWord]) -> list[PlacedWord]:
    """Where both have a word, that of the text layer is kept: it has no misread letters."""
    drawn = [word for word in recognised if not any(one.box.holds_middle_of(word.box) for one in typed)]
    lines = max((word.line + 1 for word in drawn), default=0)
    return drawn + [replace(word, line=word.line + lines) for word in typed]
