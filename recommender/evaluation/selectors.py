from django.utils.translation import gettext

from dms.documents.visibility import learnable
from dms.jobs import queue
from dms.jobs.models import Job
from recommender.evaluation.apps import COMPARE, EVALUATE, OWN
from recommender.evaluation.models import Evaluation
from recommender.methods import method_title
from recommender.models import TASK_NAMES, serving_version


def latest_evaluation(all_methods: bool) -> Evaluation | None:
    return Evaluation.objects.filter(all_methods=all_methods).first()


def stand_ins() -> list[str]:
    """A warning for each task that a published method answers in place of Dyak's own."""
    line = gettext("%(task)s: %(method)s is in service. The figures for Dyak are of its own method.")
    version = serving_version()
    methods = version.methods if version else {}
    return [
        line % {"task": TASK_NAMES[task], "method": method_title(one)} for task, one in methods.items() if one != OWN
    ]


def latest_job(all_methods: bool) -> Job | None:
    return queue.latest_job(COMPARE if all_methods else EVALUATE)


def is_outdated() -> bool:
    """A replay trains five times over, so it is repeated on schedule only where an admin has asked for one."""
    evaluation = latest_evaluation(all_methods=False)
    return evaluation is not None and evaluation.documents != learnable().count()
