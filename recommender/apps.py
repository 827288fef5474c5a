from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill
from recommender.methods import Method, register

TRAIN = "recommender.train"


class RecommenderConfig(AppConfig):
    name = "recommender"
    verbose_name = _("Suggestions")

    def ready(self) -> None:
        declare(
            JobKind(
                TRAIN,
                "recommender.training.train",
                queue="models",
                time_limit=timedelta(hours=3),
                every=timedelta(hours=1),
                when="recommender.training.has_news",
            )
        )
        register(Method("dyak", ("kind", "rubric", "executor", "days"), "recommender.learning.dyak.fit"))
        fill("form.end", "recommender/form_hook.html")
