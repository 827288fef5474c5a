"""Who and what may be suggested today, and which of them deserve a start for being new."""

from functools import cached_property

from dms.db.bulk import among
from dms.documents.models import Kind, Rubric
from dms.people.models import Party
from dms.people.permissions import present_parties, substitutions_on
from dms.text.words import lemmas
from recommender.learning.adviser import Adviser
from recommender.learning.cases import Case, Ranking, Task
from recommender.learning.newcomers import FULL_FIT, fit_to
from recommender.learning.terms import text_of

# The directories stop speaking for a rubric or a person once they have been chosen this often.
SETTLED = 5
NEW_COLLEAGUE = 0.1
NEGLIGIBLE = 0.02


class Roster:
    def __init__(self, adviser: Adviser) -> None:
        rubrics = list(Rubric.objects.filter(retired=False).values_list("id", "name", "keywords", "responsible"))
        self.uses = adviser.uses
        parties = dict(present_parties().values_list("id", "name"))
        self.names: dict[Task, dict[int, str]] = {
            "kind": dict(Kind.objects.values_list("id", "name")),
            "rubric": {rubric[0]: rubric[1] for rubric in rubrics},
            "executor": parties,
        }
        self.responsible = {pk: party for pk, _, _, party in rubrics if party}
        self.new_rubrics = [rubric for rubric in rubrics if self.uses["rubric"].get(rubric[0], 0) < SETTLED]
        never_chosen = Party.objects.filter(among(parties.keys() - self.uses["executor"].keys()))
        self.new_parties = list(never_chosen.values_list("id", "name", "position", "is_unit", "unit", "manager"))

    @cached_property
    def substitutes(self) -> dict[int, int]:
        present = self.names["executor"]
        return {absent: one for absent, one in substitutions_on().values_list("absent", "substitute") if one in present}

    @cached_property
    def heads(self) -> dict[int, int | None]:
        return dict(Party.objects.filter(is_unit=True).values_list("id", "manager"))

    def starts(self, task: Task, case: Case, rubrics: Ranking) -> dict[int, float]:
        """Chances for newcomers. `rubrics` are the card's own, or else those suggested for it."""
        text, starts = set(lemmas(text_of(case)) if not case.above else ()), {}
        if task == "kind":
            starts = {pk: fit_to(text, name) for pk, name in self.names[task].items() if pk not in self.uses[task]}
        elif task == "rubric":
            for pk, name, key_words, _ in self.new_rubrics:
                # The model itself matches the names of rubrics that it has met.
                uses = self.uses[task].get(pk, 0)
                starts[pk] = fit_to(text, "" if uses else name, key_words.split(",")) * (1 - uses / SETTLED)
        elif case.above:
            starts = {pk: NEW_COLLEAGUE for pk, _, _, _, *heads in self.new_parties if case.above[-1] in heads}
            starts = {pk: start / len(starts) for pk, start in starts.items()}
        else:
            starts = self._first_executors(case, text, rubrics)
        return {pk: start for pk, start in starts.items() if start > NEGLIGIBLE}

    def _first_executors(self, case: Case, text: set[str], rubrics: Ranking) -> dict[int, float]:
        starts = {}
        for pk, name, position, is_unit, *_ in self.new_parties:
            if str(pk) in case.fields.get("addressee", ()):
                starts[pk] = FULL_FIT
            elif text and (is_unit or position):
                starts[pk] = fit_to(text, name if is_unit else position)
        for rubric, chance in rubrics:
            if party := self.responsible.get(rubric):
                # A unit whose head already gets the work is no newcomer.
                chosen = sum(self.uses["executor"].get(pk, 0) for pk in (party, self.heads.get(party) or 0))
                uses = min(self.uses["rubric"].get(rubric, 0), chosen)
                starts[party] = starts.get(party, 0) + chance * FULL_FIT * max(1 - uses / SETTLED, 0)
        return starts
