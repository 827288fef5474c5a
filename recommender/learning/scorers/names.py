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


def _log_probabilities(matches: Array, key_words: Array) -> Array:
    """By name alone. A whole letter is surer evidence than a few words."""
    sharpness = CONFIG.names.sharpness * np.sqrt([text.weights.sum() for text in key_words])[:, None]
    logits = np.log(matches + CONFIG.names.floor) * sharpness
    return special.log_softmax(logits, axis=1) if matches.size else matches


def _by_name_alone(context: Context, key_words: Array) -> Array:
    return np.exp(_log_probabilities(context.names.match(key_words), key_words))


def _scores(context: Context, queries: Queries, expected_uses: Array) -> Scores:
    config, key_words = CONFIG.names, queries.texts.key_words
    matches, smoothed = context.names.match(key_words), expected_uses + 0.1
    exposure = np.broadcast_to(np.log(smoothed / smoothed.mean(1, keepdims=True)), matches.shape)

    def features(labels: Array) -> Iterator[Feature]:
        # Zero where all the names fit alike.
        lift = (pick(_log_probabilities(matches, key_words), labels) + np.log(matches.shape[1])) / 2.6
        yield Feature("lift", "name", lift)
        yield Feature("lift_if_new", "name", lift / np.sqrt(1 + context.index.usage(labels, queries.horizons)[0]))
        yield Feature("exposure", "name", pick(exposure, labels).clip(-2) / 2)

    retrieval = matches * config.retrieval / np.sqrt(1 + queries.horizons[:, None] / config.fading)
    if context.target.task == "executor":
        return Scores(features, retrieval * (matches > config.min_executor_match))
    # Unlike an employee, any kind or rubric is a fair guess for any text.
    has_words = [bool(text.words) for text in key_words]
    retrieval = retrieval + 1e-6 * np.outer(has_words, list(map(bool, context.descriptions)))
    return Scores(features, retrieval, name_fit=_name_fit(context, matches))


def _name_fit(context: Context, matches: Array) -> Array:
    config, names = CONFIG.names, max(matches.shape[1], 1)
    # A long list spreads the probability by itself. A card may fit no rubric, but it is of one of the kinds.
    least = max(names / config.long_list, 1 / names if context.target.task == "kind" else 0)
    return np.asarray(((matches.max(1, initial=0) / config.clear_match) ** 2).clip(least))
