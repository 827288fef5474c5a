"""Named places in a page, which higher parts fill from `AppConfig.ready`."""

from bisect import insort
from collections import defaultdict

_templates: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)


def fill(slot: str, template: str, order: int = 50) -> None:
    insort(_templates[slot], (order, template))


def templates_of(slot: str) -> list[str]:
    return [template for _, template in _templates[slot]]
