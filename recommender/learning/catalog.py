"""What the office's directories say of its kinds, rubrics and people today."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from dms.text.names import fold

Task = Literal["kind", "rubric", "executor", "days"]


@dataclass(frozen=True)
class Catalog:
    # For a task that is not here, every id may be offered.
    names: Mapping[Task, Mapping[int, str]] = field(default_factory=dict)
    # Retired rubrics, and people who have left.
    retired: Mapping[Task, frozenset[int]] = field(default_factory=dict)
    # By rubric: its key words as typed, the weights that an admin has set for lemmas (zero bans one), and its executor.
    keywords: Mapping[int, str] = field(default_factory=dict)
    word_weights: Mapping[int, Mapping[str, float]] = field(default_factory=dict)
    responsible: Mapping[int, int] = field(default_factory=dict)
    # By executor: the position, and the unit and manager above.
    positions: Mapping[int, str] = field(default_factory=dict)
    superiors: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    # By unit.
    heads: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def namesakes(self) -> dict[Task, set[int]]:
        """The ids whose name alone does not tell which is meant."""
        counts = {task: Counter(map(fold, names.values())) for task, names in self.names.items()}
        return {
            task: {pk for pk, name in names.items() if counts[task][fold(name)] > 1}
            for task, names in self.names.items()
        }

    def offers(self, task: Task, pk: int) -> bool:
        return (task not in self.names or pk in self.names[task]) and pk not in self.retired.get(task, ())

    def descriptions(self, task: Task) -> dict[int, str]:
        """What a text is compared with, for each id that may be offered."""
        positions, retired = self.positions if task == "executor" else {}, self.retired.get(task, ())
        return {pk: positions.get(pk, name) for pk, name in self.names.get(task, {}).items() if pk not in retired}
