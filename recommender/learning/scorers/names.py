"""How well each candidate's name in the directory fits the text. It speaks for those with little or no history."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from recommender.learning.arrays import Array
from recommender.learning.cases import NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay
from recommender.learning.scorers.base import Feature, ReplayScores, Scorer, Scores, Update, pick


@dataclass
class NameScorer(Scorer):
    """Some names fit any letter, and some are never the office's choice among their likes.

    So it keeps how often each label would have been chosen by its name alone, to set against how often it was.
    """

    # By label, over a sample of decisions.
    expected_uses: Array

    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        context = replay.context
        if context.target.below_first:
            raise NotApplicable
        sample = replay.texts.key_words[replay.text_rows[replay.first :][: CONFIG.names.sample]]
        running = np.pad(_by_name_alone(context, sample), ((1, 0), (0, 0))).cumsum(0)

        def answer(part: slice, queries: Queries) -> Scores:
            return _scores(context, queries, running[(queries.horizons - replay.first).clip(0, len(sample))])

        return cls(running[-1]), answer

    def score(self, context: Context, queries: Queries) -> Scores:
        return _scores(context, queries, self._expected(context)[None])

    def _expected(self, context: Context) -> Array:
        """A label newer than the sample counts as an average one."""
        average = self.expected_uses.sum() / max(len(self.expected_uses), 1)
        return np.pad(
            self.expected_uses, (0, len(context.index.ids) - len(self.expected_uses)), constant_values=average
        )

    def updated(self, context: Context, update: Update) -> Self:
        sample = update.queries.texts.key_words[: max(CONFIG.names.sample - round(self.expected_uses.sum()), 0)]
        return replace(self, expected_uses=self._expected(context) + _by_name_alone(context, sample).sum(0))


def _by_name_alone(context: Context, key_words: Array) -> Array:
    matches = context.names.match(key_words)
    return special.softmax(matches * CONFIG.names.temperature, axis=1) if matches.size else matches


def _scores(context: Context, queries: Queries, expected_uses: Array) -> Scores:
    matches, smoothed = context.names.match(queries.texts.key_words), expected_uses + 0.1
    exposure = np.broadcast_to(np.log(smoothed / smoothed.mean(1, keepdims=True)), matches.shape)

    def features(labels: Array) -> Iterator[Feature]:
        # Zero for the usual unrelated name.
        match, uses = pick(matches, labels).clip(0.3) * 5 - 2, context.index.usage(labels, queries.horizons)[0]
        yield Feature("match", "name", match)
        yield Feature("match_if_new", "name", match / np.sqrt(1 + uses))
        yield Feature("margin", "name", match - match.max(1, keepdims=True))
        yield Feature("exposure", "name", pick(exposure, labels).clip(-2) / 2)

    return Scores(features, (matches - CONFIG.names.min_match).clip(0) * CONFIG.names.retrieval)
