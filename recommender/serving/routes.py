"""The suggested route, as the draft resolution in a manager's queue."""

from dms.documents.models import Document
from dms.people.models import User
from dms.resolutions.drafts import SuggestedRoute
from recommender.actions import note_shown
from recommender.data.documents import executor_question
from recommender.serving.suggestions import suggester_for


def suggest_route(viewer: User, document: Document) -> SuggestedRoute | None:
    suggester = suggester_for(viewer, *executor_question(document))
    if suggester is None or not (route := [step["id"] for step in suggester.route()]):
        return None
    # An earlier choice would pass for an answer to this suggestion.
    if not document.tasks.exists():
        note_shown(document, "executor", route[0])
    return SuggestedRoute(route, sure=not suggester.is_unsure("executor"))
