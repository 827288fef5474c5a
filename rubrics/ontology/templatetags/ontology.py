from django import template

from dms.jobs.models import Job
from dms.jobs.queue import latest_job
from rubrics.ontology.apps import CLASSIFY, INDEX
from rubrics.ontology.selectors import classes_are_behind, index_state

register = template.Library()


@register.simple_tag
def awaited_job() -> Job | None:
    """The update that the ontology's pages are waiting for, if any."""
    state = index_state()
    if state.revision != state.indexed:
        return latest_job(INDEX)
    return latest_job(CLASSIFY) if classes_are_behind() else None
