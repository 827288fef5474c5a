from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill
from recommender.methods import WORD_WEIGHT_SOURCES, Method, register

REVIEW = "rubrics.review"
READ = "rubrics.read"


class RubricsConfig(AppConfig):
    name = "rubrics"
    verbose_name = _("Rubric review")

    def ready(self) -> None:
        # Both have a time limit, and so run in a child process that gives its memory back.
        declare(
            JobKind(
                REVIEW,
                "rubrics.review.jobs.run_review",
                queue="models",
                time_limit=timedelta(hours=2),
                every=timedelta(minutes=10),
                when="rubrics.schedule.review_is_due",
            )
        )
        declare(
            JobKind(
                READ,
                "rubrics.thesaurus.jobs.score_documents",
                queue="models",
                time_limit=timedelta(minutes=15),
                every=timedelta(seconds=25),
                when="rubrics.schedule.reading_is_due",
            )
        )
        register(Method("fuzzy", ("rubric",), "rubrics.analysis.classifier.fit", title=_("Borisov: fuzzy membership")))
        register(
            Method(
                "fuzzy-one-role",
                ("rubric",),
                "rubrics.analysis.classifier.fit",
                (("roles", False),),
                title=_("Borisov: fuzzy membership, without syntax"),
            )
        )
        WORD_WEIGHT_SOURCES.append("rubrics.thesaurus.selectors.set_weights")
        fill("nav.admin", "rubrics/nav_admin.html")
        fill("nav", "rubrics/nav.html", 80)
        fill("card.side", "rubrics/card_hook.html", 70)
