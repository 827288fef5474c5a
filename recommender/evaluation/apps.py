from django.apps import AppConfig

from recommender.methods import METHODS, Method, register
from recommender.published.catalogue import PUBLISHED

BASELINES = (
    Method("most-frequent", ("kind", "rubric", "executor"), "recommender.evaluation.baselines.most_frequent"),
    Method("addressee", ("executor",), "recommender.evaluation.baselines.addressee"),
    Method("median", ("days",), "recommender.evaluation.baselines.median"),
)


def usual_methods() -> list[Method]:
    """What serves, beside the simple baselines."""
    return [method for method in METHODS.values() if method.name == "dyak" or method in BASELINES]


class EvaluationConfig(AppConfig):
    name = "recommender.evaluation"

    def ready(self) -> None:
        for method in BASELINES + PUBLISHED:
            register(method)
