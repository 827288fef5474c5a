"""The suggested route, as the draft resolution in a manager's queue."""

from dms.documents.models import Document
from dms.people.models import Party
from dms.resolutions.drafts import SuggestedRoute
from recommender.actions import note_shown
from recommender.data.documents import executor_question
from recommender.serving.suggestions import advice_on


def suggest_route(document: Document, manager: Party) -> SuggestedRoute | None:
    case, barred = executor_question(document)
    advice = advice_on(case, {*barred, manager.pk})
    if advice is None or not (route := [step["id"] for step in advice.route()]):
        return None
    if not case.chains and not document.tasks.exists():
        note_shown(document, "executor", route[0])
    return SuggestedRoute(route, advice.is_sure("executor"))
