from datetime import timedelta

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from dms.jobs.kinds import JobKind, declare
from dms.web.slots import fill
from recommender.methods import Method, register

INDEX, CLASSIFY, PROPOSE = "ontology.index", "ontology.classify", "ontology.propose"


class OntologyConfig(AppConfig):
    name = "rubrics.ontology"
    verbose_name = _("Ontology")

    def ready(self) -> None:
        here, often, long = self.name, timedelta(seconds=20), timedelta(hours=3)
        declare(
            JobKind(
                INDEX, f"{here}.jobs.index.update_index", "models", long, often, f"{here}.selectors.index_is_behind"
            )
        )
        declare(
            JobKind(
                CLASSIFY, f"{here}.jobs.classify.reclassify", every=often, when=f"{here}.selectors.classes_are_behind"
            )
        )
        declare(JobKind(PROPOSE, f"{here}.jobs.propose.propose", "models", long))

        methods = f"{here}.semantics.methods"
        for name, title, options in (
            ("ontology", _("Zarubin: ontology"), ()),
            ("ontology-crisp", _("Zarubin: ontology, crisp borders"), (("soft", False),)),
            ("ontology-distance", _("Zarubin: ontology, distance between weights"), (("by_distance", True),)),
        ):
            register(Method(name, ("kind", "rubric"), f"{methods}.fit_ontology", options, title=title))
        register(
            Method(
                "term-frequency",
                ("kind", "rubric"),
                f"{methods}.fit_term_frequency",
                title=_("The nearest class by term frequency"),
            )
        )

        fill("nav.admin", "ontology/nav.html")
        fill("card.side", "ontology/card_hook.html", 80)
