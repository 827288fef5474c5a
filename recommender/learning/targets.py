"""The choices that an office makes. Each has a ranker of its own."""

from dataclasses import dataclass

from recommender.learning.cases import Case, Task


@dataclass(frozen=True)
class Target:
    task: Task
    # Fields of the card that are decided with this choice or after it.
    unknown_fields: tuple[str, ...] = ()
    # Whether it is an executor below the first level.
    below_first: bool = False


TARGETS = {
    "kind": Target("kind", ("kind", "rubric")),
    "rubric": Target("rubric", ("rubric",)),
    "executor": Target("executor"),
    "delegate": Target("executor", below_first=True),
}


def target_of(task: Task, case: Case) -> str:
    return "delegate" if task == "executor" and case.above else task
