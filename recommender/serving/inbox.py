"""Filling the card of a letter in the inbox, with what the model is sure of and nothing else."""

from collections import Counter
from typing import Any

from django.utils import timezone

from dms.documents.card import Card
from dms.documents.visibility import learnable
from recommender.data.cards import FIELDS, build_case
from recommender.data.texts import LONGEST_TEXT
from recommender.learning.cases import Task
from recommender.serving.suggestions import serving_engine

FIELD_OF: dict[Task, str] = {"kind": "kind", "rubric": "rubrics", "executor": "executors"}

CLERK_FIELDS = ("registrar", "operator", "department")
# Nobody knows yet who will register the letter: it is asked as each of the busiest clerks on the newest cards.
NEWEST_CARDS, CLERKS = 50, 3


def sure_choices(card: Card) -> dict[str, list[int]]:
    """Only what is sure whoever registers it."""
    if not (engine := serving_engine()):
        return {}
    from recommender.serving.suggester import Suggester

    columns = {name: getattr(value, "pk", value) for name, value in card.items() if name in FIELDS}
    texts = {"summary": card.get("summary", ""), "text": card.get("text", "")[:LONGEST_TEXT]}
    cases = [
        build_case(timezone.now(), card.get("due_on"), clerk | columns, (), {}, **texts)
        for clerk in _usual_clerks(columns.get("journal"))
    ]
    suggester, found = Suggester(engine, cases), {}
    for task, name in FIELD_OF.items():
        if firsts := [offer for row in range(len(cases)) for offer in suggester.offers(task, row)[:1]]:
            agreed = sum(one["sure"] and one["id"] == firsts[0]["id"] for one in firsts) == len(cases)
            found[name] = [firsts[0]["id"]] if agreed else []
    return found


def _usual_clerks(journal: Any) -> list[dict[str, object]]:
    newest = learnable().filter(journal=journal).order_by("-registered_at").values_list(*CLERK_FIELDS)[:NEWEST_CARDS]
    return [dict(zip(CLERK_FIELDS, ids, strict=True)) for ids, _ in Counter(newest).most_common(CLERKS)] or [{}]
