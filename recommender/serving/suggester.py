"""One sitting with the models: offers for some cards, and for one card their reasons and its likely route."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from dms.documents.search.selectors import opening
from dms.documents.visibility import learnable, visible_to
from dms.people.models import User
from recommender.data.catalog import Roster
from recommender.learning import reasons
from recommender.learning.cases import Case, Chain, Ranking, Task, question
from recommender.learning.library import Reading
from recommender.learning.newcomers import among, mixed
from recommender.serving.engine import Engine
from recommender.wording import topic_names

SHOWN = 5
# Below this the first choice is more likely wrong than right.
SURE = 0.5
# A further rubric is proposed with the first from this chance up, if the two cannot be mere rivals.
ALSO = 0.35
LONGEST_ROUTE = 6
MOST_PRECEDENTS = 3

Offer = dict[str, Any]


class Advice:
    def __init__(self, engine: Engine, roster: Roster, cases: Sequence[Case], barred: Collection[int] = ()) -> None:
        self.engine, self.roster, self.cases, self.barred = engine, roster, cases, barred
        self.reading: Reading = engine.adviser.read(cases)
        self._rankings: dict[Task, list[Ranking]] = {}

    def rankings(self, task: Task) -> list[Ranking]:
        if task not in self._rankings:
            self._rankings[task] = self._rank(task, [_asked(case, task) for case in self.cases])
        return self._rankings[task]

    def _rank(self, task: Task, asked: Sequence[Case]) -> list[Ranking]:
        rankings, barred = [], self.barred if task == "executor" else ()
        for row, (case, ranking) in enumerate(zip(asked, self.engine.rank(task, asked, self.reading), strict=True)):
            rubrics = [(pk, 1.0) for pk in case.rubrics]
            if task == "executor" and not rubrics and not case.above and self.roster.responsible:
                rubrics = self.rankings("rubric")[row]
            starts = self.roster.starts(task, case, rubrics) if self.roster.uses[task] else {}
            rankings.append(among(mixed(ranking, starts), self.roster.names[task], barred)[:SHOWN])
        return rankings

    def offers(self, task: Task, row: int = 0) -> list[Offer]:
        return [self._offer(task, *one) for one in self.rankings(task)[row]]

    def _offer(self, task: Task, pk: int, chance: float) -> Offer:
        names = self.roster.names[task]
        offer: Offer = {"id": pk, "name": names[pk], "probability": round(chance, 4)}
        if task == "executor" and (substitute := self.roster.substitutes.get(pk)):
            offer["away"] = True
            if substitute not in self.barred:
                offer["substitute"] = {"id": substitute, "name": names[substitute]}
        return offer

    def is_sure(self, task: Task, row: int = 0) -> bool:
        return any(chance >= SURE for _, chance in self.rankings(task)[row])

    def rubrics_together(self, row: int = 0) -> list[int]:
        """The rubrics to file the card under: the first, and any that is likely to apply as well."""
        ranking = self.rankings("rubric")[row]
        return [pk for at, (pk, chance) in enumerate(ranking) if not at or chance >= max(ALSO, 1 - ranking[0][1])]

    def route(self) -> list[Offer]:
        """For the only card: the likeliest executor at each further level, while each usually passes work on."""
        [case], [ranking] = self.cases, self.rankings("executor")
        chain: Chain = case.above
        route: list[Offer] = []
        while ranking := [offer for offer in ranking if offer[0] not in chain]:
            route.append(self._offer("executor", *ranking[0]))
            chain = (*chain, ranking[0][0])
            if len(route) == LONGEST_ROUTE or not self.engine.adviser.passes_on(chain[-1]):
                break
            [ranking] = self._rank("executor", [_asked(replace(case, chains=(chain,)), "executor")])
        return route

    def reasons(self, tasks: Sequence[Task], viewer: User) -> dict[Task, dict[str, Any]]:
        """For the only card, why each first choice was made. Its precedents are those that the viewer may see."""
        found = {task: self._reasons(task) for task in tasks if self.rankings(task)[0]}
        ids = {pk for one in found.values() for pk in one["documents"]}
        allowed = (visible_to(viewer) & learnable()).filter(pk__in=ids)
        cards = {
            pk: {"id": pk, "number": number, "summary": summary or start}
            for pk, number, summary, start in allowed.values_list("id", "number", "summary", opening())
        }
        names = topic_names()
        for one in found.values():
            one["documents"] = [cards[pk] for pk in one["documents"] if pk in cards][:MOST_PRECEDENTS]
            one["signals"] = [names[topic] for topic in one["signals"] if topic in names]
        return found

    def _reasons(self, task: Task) -> dict[str, Any]:
        case, label, adviser = _asked(self.cases[0], task), self.rankings(task)[0][0][0], self.engine.adviser
        chooser = adviser.chooser_for(task, case)
        if chooser is None or label not in chooser.memory.ledger.uses:
            return {"words": [], "signals": [] if task in self.engine.published else ["directory"], "documents": []}
        documents = reasons.precedents(chooser, case, self.reading, label)
        if task in self.engine.published:
            return {"words": [], "signals": [], "documents": documents}
        words = reasons.telling_words(chooser, adviser.library, case, self.reading, label)
        return {
            "words": words,
            "signals": reasons.telling_topics(chooser, case, self.reading, label),
            "documents": documents,
        }


def _asked(case: Case, task: Task) -> Case:
    return question(case, task, case.above if task == "executor" else ())
