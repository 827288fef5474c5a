"""Filling the card of a letter in the inbox, with what the model is sure of and nothing else."""

from django.utils import timezone

from dms.documents.card import Card
from dms.people.models import operator
from recommender.data.cards import FIELDS, build_case
from recommender.data.texts import LONGEST_TEXT
from recommender.learning.cases import Task
from recommender.serving.suggestions import suggester_for

FIELD_OF: dict[Task, str] = {"kind": "kind", "rubric": "rubrics", "executor": "executors"}


def sure_choices(card: Card) -> dict[str, list[int]]:
    columns = {name: getattr(value, "pk", value) for name, value in card.items() if name in FIELDS}
    texts = {"summary": card.get("summary", ""), "text": card.get("text", "")[:LONGEST_TEXT]}
    suggester = suggester_for(operator(), build_case(timezone.now(), card.get("due_on"), columns, (), {}, **texts))
    best = {name: suggester.offers(task)[:1] if suggester else [] for task, name in FIELD_OF.items()}
    return {name: [one["id"] for one in offers if one["sure"]] for name, offers in best.items() if offers}
