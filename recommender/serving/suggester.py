"""Offers for some cards, and for one card their reasons and its likely route."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.utils import timezone

from dms.db.prepared import prepared
from dms.documents.search.selectors import opening
from dms.documents.visibility import learnable, visible_among
from dms.people.models import User
from dms.people.permissions import substitutions_on
from recommender.learning import explanations
from recommender.learning.cases import RANKING_TASKS, Case, Chain, Ranking, Task, question
from recommender.serving.engine import Engine
from recommender.wording import qualifier, topic_names

SHOWN = 5
# Below this the first choice is more likely wrong than right.
LIKELY = 0.5
# A further rubric is proposed with the first from this probability up, if the two cannot be mere rivals.
ALSO = 0.35
LONGEST_ROUTE = 6
MOST_PRECEDENTS = 3

Offer = dict[str, Any]

_substitutions = prepared(lambda day: substitutions_on(day).values_list("absent", "substitute"))
_cards = prepared(lambda ids: learnable().filter(pk__in=ids).values_list("id", "number", "summary", opening()))


class Suggester:
    def __init__(self, engine: Engine, cases: Sequence[Case], barred: Collection[int] = ()) -> None:
        """`barred` may not get the work, such as the official whom the document complains of."""
        self.engine, self.bundle, self.cases, self.barred = engine, engine.bundle, cases, barred
        self.texts = self.bundle.text_index.encode(cases)
        self._rankings: dict[Task, list[Ranking]] = {}

    def rankings(self, task: Task) -> list[Ranking]:
        if task not in self._rankings:
            self._rankings[task] = self._rank(task, self.cases)
        return self._rankings[task]

    def _rank(self, task: Task, cases: Sequence[Case]) -> list[Ranking]:
        asked, barred = [_asked(case, task) for case in cases], self.barred if task == "executor" else ()
        return [ranking[:SHOWN] for ranking in self.engine.rank(task, asked, self.texts, barred)]

    def answers(self) -> list[dict[str, Any]]:
        """For each card, all its offers and its forecast."""
        forecasts = self.engine.forecast([question(case, "days", case.above[:1]) for case in self.cases])
        return [
            {
                **{f"{task}s": self.offers(task, row) for task in RANKING_TASKS},
                "days": days and {name: round(one, 4) for name, one in zip(("p10", "p50", "p90"), days, strict=True)},
                "unsure": [f"{task}s" for task in RANKING_TASKS if self.is_unsure(task, row)],
                "rubrics_together": self.rubrics_together(row),
            }
            for row, days in enumerate(forecasts)
        ]

    def offers(self, task: Task, row: int = 0) -> list[Offer]:
        return [self._offer(task, self.cases[row], *one) for one in self.rankings(task)[row]]

    def _offer(self, task: Task, case: Case, pk: int, probability: float) -> Offer:
        names = self.bundle.catalog.names[task]
        offer: Offer = {"id": pk, "name": names[pk], "probability": round(probability, 4)}
        offer["sure"] = task not in self.engine.published and probability >= self.bundle.sure_from(task, case)
        if pk in self.bundle.catalog.namesakes[task]:
            offer["qualifier"] = qualifier(task, pk)
        if task == "executor" and (substitute := self._substitutes.get(pk)):
            offer |= {"away": True, "sure": False}
            if substitute not in self.barred:
                offer["substitute"] = {"id": substitute, "name": names[substitute]}
        return offer

    @cached_property
    def _substitutes(self) -> dict[int, int]:
        pairs = _substitutions(timezone.localdate().isoformat())
        return {absent: one for absent, one in pairs if self.bundle.catalog.offers("executor", one)}

    def is_unsure(self, task: Task, row: int = 0) -> bool:
        return any(probability < LIKELY for _, probability in self.rankings(task)[row][:1])

    def rubrics_together(self, row: int = 0) -> list[int]:
        """The rubrics to file the card under: the first, and any that is likely to apply as well."""
        ranking = self.rankings("rubric")[row]
        return [
            pk for at, (pk, probability) in enumerate(ranking) if not at or probability >= max(ALSO, 1 - ranking[0][1])
        ]

    def route(self) -> list[Offer]:
        """For the only card: the likeliest executor at each further level, while each usually passes work on."""
        [case], [ranking] = self.cases, self.rankings("executor")
        chain: Chain = case.above
        route: list[Offer] = []
        while ranking := [offer for offer in ranking if offer[0] not in chain]:
            route.append(self._offer("executor", case, *ranking[0]))
            chain = (*chain, ranking[0][0])
            if len(route) == LONGEST_ROUTE or not self.bundle.passes_on(chain[-1]):
                break
            case = replace(case, chains=(chain,))
            [ranking] = self._rank("executor", [case])
        return route

    def reasons(self, tasks: Sequence[Task], viewer: User) -> dict[Task, dict[str, Any]]:
        """For the only card, why each first choice was made. Its precedents are those that the viewer may see."""
        found = {task: self._reasons(task) for task in tasks if self.rankings(task)[0]}
        ids = {pk for one in found.values() for pk in one["documents"]}
        cards = {
            pk: {"id": pk, "number": number, "summary": one or start}
            for pk, number, one, start in _cards(visible_among(viewer, ids))
        }
        names = topic_names()
        for one in found.values():
            one["documents"] = [cards[pk] for pk in one["documents"] if pk in cards][:MOST_PRECEDENTS]
            one["signals"] = [names[topic] for topic in one["signals"] if topic in names]
        return found

    def _reasons(self, task: Task) -> dict[str, Any]:
        case, pk = _asked(self.cases[0], task), self.rankings(task)[0][0][0]
        ranker, is_own = self.bundle.ranker_for(task, case), task not in self.engine.published
        if pk not in ranker.context.index.uses:
            return {"words": [], "signals": ["directory"] if is_own else [], "documents": []}
        return {
            "words": explanations.top_words(ranker, self.bundle.text_index, case, self.texts, pk) if is_own else [],
            "signals": explanations.top_topics(ranker, case, self.texts, pk) if is_own else [],
            "documents": explanations.precedents(ranker, case, self.texts, pk),
        }


def _asked(case: Case, task: Task) -> Case:
    return question(case, task, case.above if task == "executor" else ())
