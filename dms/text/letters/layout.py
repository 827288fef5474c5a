"""Words gathered into lines, rows and columns. A page has true places; text from Word has tabs and blank lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median

from dms.text.files.positions import Box, box_around
from dms.text.letters.results import TYPED, Offer

# A sheet is this much taller than it is wide.
ASPECT = 1.41
# A gap wider than this share of the page, and than this many heights of its letters, parts two columns.
GUTTER, GUTTER_HEIGHTS = 0.028, 1.5
MOST_WORDS = 3000
LONGEST_WORD = 100
CELL_GAP = re.compile(r"\t| {4,}")
BETWEEN_RULES = re.compile(r"[^\s_]\S{0,60}@[^\s_]+|[^\s_]+")


@dataclass(frozen=True)
class Word:
    text: str
    confidence: float = TYPED
    page: int | None = None
    # On the page as it was read, which is upright, and as it is shown.
    box: Box | None = None
    shown: Box | None = None


@dataclass(eq=False)
class Line:
    """Words that follow one another within one column; or, when joined, several such lines."""

    text: str
    # Each word with its offset in the text.
    words: list[tuple[int, Word]]
    above: "Line | None" = field(default=None, repr=False)
    below: "Line | None" = field(default=None, repr=False)
    # From the line above, in heights of a line: about 0.5 within a paragraph.
    gap: float = 0

    @property
    def box(self) -> Box | None:
        return _around(word.box for _, word in self.words)

    def column(self, widest_gap: float) -> Iterator["Line"]:
        """This line and those under it."""
        line = self
        yield line
        while line.below and line.below.gap <= widest_gap:
            line = line.below
            yield line

    def offer(self, value: str, span: tuple[int, int] | None = None, *, is_guess: bool = False) -> Offer:
        """A value that was read from this span of the text."""
        start, end = span or (0, len(self.text))
        words = [word for at, word in self.words if at < end and at + len(word.text) > start]
        confidence = min((word.confidence for word in words if re.search(r"\d|\w\w", word.text)), default=0)
        box = _around(word.shown for word in words if word.page == words[0].page)
        return Offer(value, confidence, is_guess, words[0].page, box)


# Lines side by side, from the left.
Row = list[Line]


def joined(lines: Iterable[Line], separator: str = " ") -> Line:
    texts, words, length = [], [], 0
    for line in lines:
        texts.append(line.text)
        words += [(length + at, word) for at, word in line.words]
        length += len(line.text) + len(separator)
    return Line(separator.join(texts), words)


def merged(one: Word, other: Word) -> Word:
    box, shown = _around([one.box, other.box]), _around([one.shown, other.shown])
    return Word(one.text + other.text, min(one.confidence, other.confidence), one.page, box, shown)


def _line_of(words: Iterable[Word]) -> Line:
    return joined(Line(word.text[:LONGEST_WORD], [(0, word)]) for word in words)


def _around(boxes: Iterable[Box | None]) -> Box | None:
    corners = [corner for box in boxes if box for corner in ((box.left, box.top), (box.right, box.bottom))]
    return box_around(corners) if corners else None


def rows_of_text(text: str) -> list[Row]:
    rows: list[Row] = []
    blank_lines = 0
    for source in text.splitlines():
        cells = (cell for cell in CELL_GAP.split(source) if re.search(r"[^\W_]|№", cell))
        row = [_line_of(map(Word, BETWEEN_RULES.findall(cell))) for cell in cells]
        if not row:
            blank_lines += 1
            continue
        # Tabs line up the cells of like rows; otherwise the last cell of a table runs on in the next row.
        before = rows[-1] if rows else []
        for upper, lower in zip(before if len(before) == len(row) else before[-1:], row, strict=False):
            upper.below, lower.above, lower.gap = lower, upper, blank_lines
        rows.append(row)
        blank_lines = 0
    # Some programs put a blank line after every line.
    lines = [line for row in rows for line in row if line.above]
    gaps = sorted(line.gap for line in lines[:20])
    usual = gaps[len(gaps) // 5] if gaps else 0
    for line in lines:
        line.gap = 0.5 + 2 * max(line.gap - usual, 0)
    return rows


def rows_of_page(words: Sequence[Word]) -> list[Row]:
    placed: list[tuple[Box, Line]] = []
    for run in _runs(words[:MOST_WORDS]):
        # Rules, specks and the strokes of an emblem come out as stray signs.
        line = _line_of(word for word, _ in run)
        if re.search(r"\d|№|\w\w", line.text.replace("_", "")):
            top, bottom = median(box.top for _, box in run), median(box.bottom for _, box in run)
            placed.append((Box(run[0][1].left, top, run[-1][1].right, bottom), line))
    placed.sort(key=lambda one: one[0].top + one[0].bottom)
    for index, (box, line) in enumerate(placed):
        for other, upper in reversed(placed[:index]):
            if min(box.right, other.right) > max(box.left, other.left) and not _level(box, other):
                line.above, line.gap = upper, (box.top - other.bottom) / max(_height(box), _height(other))
                upper.below = upper.below or line
                break
    rows: list[list[tuple[Box, Line]]] = []
    for box, line in placed:
        if not (rows and _level(box, rows[-1][0][0])):
            rows.append([])
        rows[-1].append((box, line))
    return [[line for _, line in sorted(row, key=lambda one: one[0].left)] for row in rows]


def _runs(words: Sequence[Word]) -> list[list[tuple[Word, Box]]]:
    runs: list[list[tuple[Word, Box]]] = []
    for word, box in sorted(((word, word.box) for word in words if word.box), key=lambda one: one[1].left):
        near = [run for run in runs if _follows(box, run[-1][1])]
        if near:
            min(near, key=lambda run: abs(run[-1][1].bottom - box.bottom)).append((word, box))
        else:
            runs.append([(word, box)])
    return runs


def _height(box: Box) -> float:
    return max(box.bottom - box.top, 0.001)


def _level(one: Box, other: Box) -> bool:
    return min(one.bottom, other.bottom) - max(one.top, other.top) > 0.5 * min(_height(one), _height(other))


def _follows(box: Box, last: Box) -> bool:
    height = min(_height(box), _height(last)) * ASPECT
    return -3 * height < box.left - last.right < max(GUTTER, GUTTER_HEIGHTS * height) and _level(box, last)
