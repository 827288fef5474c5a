"""What every method learns from and is asked about. Kinds, rubrics and people are stable ids."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from recommender.learning.catalog import Catalog
from recommender.learning.catalog import Task as Task

RANKING_TASKS: tuple[Task, ...] = ("kind", "rubric", "executor")
Chain = tuple[int, ...]
Ranking = list[tuple[int, float]]
"""Ids with their probabilities, best first."""
Forecast = tuple[float, float, float]
"""The 10th, 50th and 90th percentiles, in days."""


@dataclass(frozen=True, slots=True)
class Case:
    """A document. As a question it lacks the answer, and its one chain holds the executors above the level asked."""

    id: int = 0
    # Days since 1970.
    at: float = 0.0
    summary: str = ""
    text: str = ""
    # The other fields known at registration, by journal column; a custom field is `custom:ID`.
    fields: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    kind: int | None = None
    rubrics: tuple[int, ...] = ()
    # Paths from the top of the task tree to its leaves, the lead's first.
    chains: tuple[Chain, ...] = ()
    # From registration to completion. None while open, and where the outcome is unknown.
    days: float | None = None
    is_open: bool = False
    # The days first allowed for the work, before any extension.
    days_allowed: float | None = None

    @property
    def above(self) -> Chain:
        return self.chains[0] if self.chains else ()


@dataclass(frozen=True)
class History:
    """Cases oldest first, and the directories behind their ids."""

    cases: Sequence[Case]
    catalog: Catalog = field(default_factory=Catalog)
    # The values of the field `urgency`, the least urgent first.
    urgencies: Sequence[str] = ()


RankFunction = Callable[[Sequence[Case]], list[Ranking]]
ForecastFunction = Callable[[Sequence[Case]], list[Forecast]]


class NotApplicable(Exception):
    """A method cannot learn this task from this history. The message says why."""


def question(case: Case, task: Task, above: Chain = ()) -> Case:
    """The card as it looked when `task` was decided."""
    return replace(
        case,
        kind=None if task == "kind" else case.kind,
        rubrics=() if task in ("kind", "rubric") else case.rubrics,
        chains=(above,) if above else (),
        days=None,
    )


def choices_in(case: Case, task: Task) -> Iterator[tuple[Chain, tuple[int, ...]]]:
    """Each choice that people made on this card for a ranking task: the executors above, and what they chose."""
    if task == "kind" and case.kind is not None:
        yield (), (case.kind,)
    elif task == "rubric" and case.rubrics:
        yield (), case.rubrics
    elif task == "executor":
        chosen: dict[Chain, dict[int, None]] = {}
        for chain in case.chains:
            for level, executor in enumerate(chain):
                chosen.setdefault(chain[:level], {})[executor] = None
        for above, executors in chosen.items():
            yield above, tuple(executors)


def decisions(cases: Sequence[Case], task: Task) -> Iterator[tuple[Case, tuple[int, ...]]]:
    """Each choice that people made for a ranking task: the question, and what they chose."""
    for case in cases:
        for above, chosen in choices_in(case, task):
            yield question(case, task, above), chosen
