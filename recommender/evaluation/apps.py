from datetime import timedelta

from django.apps import AppConfig

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill
from recommender.methods import METHODS, Method, register
from recommender.published.catalogue import PUBLISHED

EVALUATE = "evaluation.evaluate"
COMPARE = "evaluation.compare"

OWN = "dyak"
BASELINES = (
    Method("most-frequent", ("kind", "rubric", "executor"), "recommender.evaluation.baselines.most_frequent"),
    Method("addressee", ("executor",), "recommender.evaluation.baselines.addressee"),
    Method("median", ("days",), "recommender.evaluation.baselines.median"),
)


def usual_methods() -> list[Method]:
    """Dyak's own method and the simple baselines."""
    return [method for method in METHODS.values() if method.name == OWN or method in BASELINES]


class EvaluationConfig(AppConfig):
    name = "recommender.evaluation"

    def ready(self) -> None:
        for method in BASELINES + PUBLISHED:
            register(method)
        declare(
            JobKind(
                EVALUATE,
                "recommender.evaluation.jobs.evaluate",
                queue="models",
                time_limit=timedelta(hours=6),
                every=timedelta(days=7),
                when="recommender.evaluation.selectors.is_outdated",
            )
        )
        declare(JobKind(COMPARE, "recommender.evaluation.jobs.compare_all", "models", timedelta(hours=24)))
        fill("nav.admin", "evaluation/nav.html")
