"""Geometry for the charts in `templates/web/`, drawn on the server so that they print and need no script."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

WIDTH, HEIGHT = 720, 240
LEFT, RIGHT, TOP, BOTTOM = 46, 708, 10, 214
MOST_LABELS = 9
COLOURS, GREY = 7, 5

Series = Mapping[Any, Sequence[float | None]]


@dataclass
class Chart:
    """Include `web/chart.html` with one of these as `chart`."""

    legend: list[tuple[int, str]]
    y_ticks: list[tuple[float, str]] = field(default_factory=list)
    x_ticks: list[tuple[float, str]] = field(default_factory=list)
    bars: list[dict[str, Any]] = field(default_factory=list)
    lines: list[dict[str, Any]] = field(default_factory=list)
    dots: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Scale:
    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low or 1) * (self.end - self.start), 1)


def _axis(values: Sequence[float], start: float, end: float, unit: str = "") -> tuple[Scale, list[tuple[float, str]]]:
    """A scale that takes in zero and ends on round numbers, with its ticks."""
    low, high = min([0, *values]), max([0, *values]) or 1
    magnitude = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude * 5 >= high - low)
    if all(value == int(value) for value in values):
        step = max(step, 1)
    marks = [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    scale = Scale(marks[0], marks[-1], start, end)
    return scale, [(scale(mark), f"{mark:g}{unit}") for mark in marks]


def _over_labels(labels: Sequence[str], series: Series, y_ticks: list[tuple[float, str]]) -> tuple[Chart, Scale]:
    x = Scale(-0.5, len(labels) - 0.5, LEFT, RIGHT)
    every = math.ceil(len(labels) / MOST_LABELS) or 1
    x_ticks = [(x(index), str(label)) for index, label in enumerate(labels) if index % every == 0]
    return Chart(_legend(series), y_ticks, x_ticks), x


def _legend(series: Mapping[Any, Any]) -> list[tuple[int, str]]:
    return [(index % COLOURS, str(name)) for index, name in enumerate(series)]


def bar_chart(labels: Sequence[str], series: Series) -> Chart:
    """A column for each label, with the series stacked."""
    totals = [sum(values[index] or 0 for values in series.values()) for index in range(len(labels))]
    y, y_ticks = _axis(totals, BOTTOM, TOP)
    chart, x = _over_labels(labels, series, y_ticks)
    width = round(min((x(1) - x(0)) * 0.75, 56), 1)
    for index, label in enumerate(labels):
        base = 0.0
        for (colour, name), values in zip(chart.legend, series.values(), strict=True):
            if value := values[index]:
                box = {"x": x(index) - width / 2, "y": y(base + value), "height": round(y(base) - y(base + value), 1)}
                chart.bars.append(box | {"width": width, "colour": colour, "title": f"{label}, {name}: {value:g}"})
                base += value
    return chart


def line_chart(labels: Sequence[str], series: Series, unit: str = "") -> Chart:
    y, y_ticks = _axis([v for values in series.values() for v in values if v is not None], BOTTOM, TOP, unit)
    chart, x = _over_labels(labels, series, y_ticks)
    for (colour, name), values in zip(chart.legend, series.values(), strict=True):
        dots = [
            {"x": x(index), "y": y(value), "colour": colour, "title": f"{labels[index]}, {name}: {value:.4g}{unit}"}
            for index, value in enumerate(values)
            if value is not None
        ]
        chart.dots += dots
        chart.lines.append({"colour": colour, "points": " ".join(f"{dot['x']},{dot['y']}" for dot in dots)})
    return chart


def scatter_chart(groups: Mapping[Any, Sequence[tuple[float, float, str]]], *, diagonal: bool = False) -> Chart:
    """Each group's points are (x, y, title). `diagonal` draws the line where x equals y."""
    points = [point for group in groups.values() for point in group]
    x, x_ticks = _axis([point[0] for point in points], LEFT, RIGHT)
    y, y_ticks = _axis([point[1] for point in points], BOTTOM, TOP)
    chart = Chart(_legend(groups), y_ticks, x_ticks)
    for (colour, _), group in zip(chart.legend, groups.values(), strict=True):
        chart.dots += [{"x": x(across), "y": y(up), "colour": colour, "title": title} for across, up, title in group]
    if diagonal:
        reach = min(x.high, y.high)
        chart.lines.append({"colour": GREY, "points": f"{x(0)},{y(0)} {x(reach)},{y(reach)}"})
    return chart
