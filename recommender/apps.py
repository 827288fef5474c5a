from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.documents.signals import form_saved
from dms.jobs.kinds import JobKind, declare
from dms.web.signals import serving_started
from dms.web.slots import fill
from recommender.methods import OWN_METHOD, Method, register

TRAIN = "recommender.train"
ASSESS_RISKS = "recommender.risks"


class RecommenderConfig(AppConfig):
    name = "recommender"
    verbose_name = _("Suggestions")

    def ready(self) -> None:
        from dms.archive.suggestions import PROVIDERS
        from dms.inbox.suggestions import SUGGESTERS
        from dms.resolutions.drafts import ROUTE_PROVIDERS
        from recommender.actions import note_form
        from recommender.case_files import suggest_case_files
        from recommender.serving.inbox import sure_choices
        from recommender.serving.routes import suggest_route
        from recommender.serving.suggestions import warm_up

        hour = timedelta(hours=1)
        declare(
            JobKind(
                TRAIN, "recommender.jobs.train", "models", 3 * hour, hour / 60, "recommender.training.schedule.is_due"
            )
        )
        declare(
            JobKind(
                ASSESS_RISKS,
                "recommender.jobs.assess_risks",
                "models",
                hour,
                hour / 2,
                "recommender.selectors.has_forecasts",
            )
        )
        register(
            Method(
                OWN_METHOD, ("kind", "rubric", "executor", "days"), "recommender.learning.bundle.fit", title=_("Dyak")
            )
        )
        here = "recommender.case_files"
        declare(JobKind("recommender.case-files", f"{here}.train", "models", hour, hour / 6, f"{here}.is_due"))
        PROVIDERS.append(suggest_case_files)
        ROUTE_PROVIDERS.append(suggest_route)
        serving_started.connect(warm_up)
        form_saved.connect(note_form)
        SUGGESTERS.append(sure_choices)
        fill("form.end", "recommender/form_hook.html")
        fill("choose-executor", "recommender/choice_hook.html")
        fill("card.side", "recommender/card_hook.html", 20)
        fill("task.details", "recommender/task_hook.html")
        fill("nav.control", "recommender/nav.html", 45)
        fill("nav.admin", "recommender/nav_admin.html", 40)
