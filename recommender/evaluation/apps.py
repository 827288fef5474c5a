from dataclasses import replace
from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill
from recommender.evaluation.wording import published_title
from recommender.methods import METHODS, Method, register
from recommender.published.catalogue import PUBLISHED

EVALUATE = "evaluation.evaluate"
COMPARE = "evaluation.compare"

OWN = "dyak"
BASELINES = (
    Method(
        "most-frequent",
        ("kind", "rubric", "executor"),
        "recommender.evaluation.baselines.most_frequent",
        title=_("The most frequent answer"),
    ),
    Method(
        "addressee", ("executor",), "recommender.evaluation.baselines.addressee", title=_("Send it to the addressee")
    ),
    Method("median", ("days",), "recommender.evaluation.baselines.median", title=_("The median duration")),
)


def usual_methods() -> list[Method]:
    """Dyak's own method and the simple baselines."""
    return [method for method in METHODS.values() if method.name == OWN or method in BASELINES]


class EvaluationConfig(AppConfig):
    name = "recommender.evaluation"

    def ready(self) -> None:
        for method in BASELINES:
            register(method)
        for method in PUBLISHED:
            register(replace(method, title=published_title(method)))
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
