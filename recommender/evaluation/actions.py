from django.utils.translation import gettext_lazy as _

from dms.db.transaction import change
from dms.history.actions import Action
from dms.jobs.models import Job
from dms.jobs.queue import enqueue
from dms.people.models import User
from recommender.evaluation.apps import COMPARE, EVALUATE
from recommender.evaluation.selectors import latest_job
from recommender.permissions import require_model_admin

REQUESTED = Action("evaluation.requested", _("Asked for an evaluation of suggestions"))


@change()
def request_evaluation(actor: User, all_methods: bool) -> Job:
    """Queue an evaluation, unless the same one is already waiting or running."""
    require_model_admin(actor)
    job = latest_job(all_methods)
    if job and job.pending:
        return job
    REQUESTED.record(actor, all_methods=all_methods)
    return enqueue(COMPARE if all_methods else EVALUATE)
