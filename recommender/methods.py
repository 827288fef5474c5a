"""What other parts register in `AppConfig.ready`: methods for `evaluate` to score, and sources of words' weights."""

from dataclasses import dataclass, field

from recommender.learning.cases import Task

OWN_METHOD = "dyak"
# Stands for the method where a task cannot be scored at all.
EVERY_METHOD = "*"


@dataclass(frozen=True)
class Method:
    name: str
    tasks: tuple[Task, ...]
    # A dotted path to `fit(task, history, **options)`. It returns a `RankFunction`, or for days a `ForecastFunction`,
    # and raises `NotApplicable` when it cannot learn.
    fit: str
    options: tuple[tuple[str, object], ...] = ()
    # Whether `recommender.published.storage` can keep what it learns, so that an admin may choose it to serve.
    servable: bool = False
    # What pages call it: a string, or a lazy translation.
    title: object = field(default="", compare=False)


METHODS: dict[str, Method] = {}


def method_title(name: str) -> str:
    """A stored result may name a method of an add-on that has since been switched off."""
    return str(METHODS[name].title or name) if name in METHODS else name


def register(method: Method) -> None:
    METHODS[method.name] = method


WORD_WEIGHT_SOURCES: list[str] = []
"""Add-ons list here the dotted paths of functions that give, by rubric, the weights that people set for lemmas."""
