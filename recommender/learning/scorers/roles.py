"""Whether a candidate executor is named on the card, or has had the work higher up."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.cases import Case, Chain, NotApplicable
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay
from recommender.learning.scorers.base import Feature, ReplayScores, Scorer, Scores

FIELDS = ("addressee", "registrar", "operator", "department")
ROLES = (*FIELDS, "above", "two above", "first above", "three above")


class RoleScorer(Scorer):
    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        if replay.context.target.task != "executor":
            raise NotApplicable
        return super().fit(replay)

    def score(self, context: Context, queries: Queries) -> Scores:
        players = context.index.labels_of(np.array(list(map(_players, queries.cases, queries.chains)), np.int64))
        retrieval = context.zeros(queries)
        np.add.at(retrieval, (np.arange(len(queries))[:, None], players), 0.05 * (players >= 0))

        def features(labels: Array) -> Iterator[Feature]:
            for role, player in zip(ROLES, players.T, strict=True):
                yield Feature(f"is[{role}]", role, 2.0 * (labels == player[:, None]))

        return Scores(features, retrieval)


def _players(case: Case, above: Chain) -> list[int]:
    """The id of whoever plays each of `ROLES`, or zero."""
    named = [next(iter(case.fields.get(name, ())), "") for name in FIELDS]
    chain = (0, 0, 0, *above)
    return [*(int(pk) if pk.isdecimal() else 0 for pk in named), chain[-1], chain[-2], (*above, 0)[0], chain[-3]]
