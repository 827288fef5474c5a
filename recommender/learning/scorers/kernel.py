"""Kernel ridge regression over the latest decisions: how similar two cards are in words, fields and time.

One Cholesky factor gives what a model trained on any earlier part of the history would have said, so the replay
costs a single fit. Decisions made since training get a second regression, on what the first gets wrong about them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy  # It loads `linalg` on first use.

from recommender.learning.arrays import Array, commonest, largest, slices
from recommender.learning.config import CONFIG
from recommender.learning.features.decision_index import Decisions
from recommender.learning.queries import Context, Queries
from recommender.learning.replay import Replay
from recommender.learning.scorers.base import Feature, ReplayScores, Scorer, Scores, Update, log_share, pick, vote


@dataclass
class Support:
    """The decisions that cards are compared with."""

    decisions: Decisions
    labels: Array
    codes: Array
    # Their columns in `TextBatch.similarity`.
    text_columns: Array
    # In days: the scale on which similarity fades.
    span: float

    @cached_property
    def _columns(self) -> Array:
        return self.codes.T.astype(np.int32, "C")

    def kernel(self, relevance: Array, at: Array, codes: Array, texts: Array, stop: int | None = None) -> Array:
        """The similarity of some cards, a row for each, to each decision before `stop`."""
        config, times = CONFIG.kernel, self.decisions.at
        found = texts[:, self.text_columns[:stop]] * relevance[0]
        known = np.where(codes == 0, -1, codes).astype(np.int32)
        for weight, theirs, ours in zip(relevance[1:], known.T, self._columns[:, :stop], strict=True):
            if weight:
                found += (theirs[:, None] == ours) * weight
        found += config.quadratic * found * found + config.constant
        newest = times.max(initial=0)
        asked = np.minimum((at - newest) / self.span, config.max_lead).astype(np.float32)
        apart = np.abs(asked[:, None] - ((times[:stop] - newest) / self.span).astype(np.float32))
        found *= 1 + sum(weight * (np.exp(apart / -scale) - 1) for weight, scale in config.time_decays)
        return np.asarray(found)

    def between(self, context: Context, queries: Queries) -> Array:
        return self.kernel(context.relevance, queries.at, queries.codes, queries.texts.similarity)


@dataclass
class KernelScorer(Scorer):
    # The decisions of the training, and then those made since.
    support: Support
    # For the first: the labels answered for, and a coefficient for each decision and each of these.
    labels: Array
    dual_coef: Array
    # For the later ones: their kernel matrix, its inverse with the noise, and what `dual_coef` predicts for them.
    gram: Array
    inverse: Array
    fitted: Array

    @classmethod
    def fit(cls, replay: Replay) -> tuple[Self, ReplayScores]:
        context, window = replay.context, slice(replay.first, None)
        decisions, chosen = context.index.decisions[window], context.index.labels[window]
        span = max(float(np.ptp(np.quantile(decisions.at, [0.05, 1]))), 1.0) if len(decisions) else 365.0
        support = Support(decisions, chosen, replay.codes[window], replay.text_rows[window], span)
        labels = commonest(chosen, CONFIG.kernel.max_labels)

        gram = np.zeros((len(chosen), len(chosen)), np.float32)
        for part in slices(len(chosen), 64):
            texts = replay.texts.similarity[support.text_columns[part]].astype(np.float32)
            gram[part, : part.stop] = support.kernel(
                context.relevance, decisions.at[part], support.codes[part], texts, part.stop
            )
        gram[np.diag_indices(len(chosen))] += context.noise
        # Transposed, the matrix is in LAPACK's order and is factored in place.
        factor = scipy.linalg.cholesky(gram.T, overwrite_a=True, check_finite=False).T
        whitened = _solve(factor, (chosen[:, None] == labels).astype(np.float32))
        nothing = np.zeros((0, len(labels)), np.float32)
        self = cls(support, labels, _solve(factor, whitened, trans="T"), nothing[:, :0], nothing[:, :0], nothing)

        def answer(part: slice, queries: Queries) -> Scores:
            rows, similarity = replay.rows[part], support.between(context, queries)
            projected, blanked = factor[rows - replay.first], (queries.codes != replay.codes[rows]).any(1)
            projected[blanked] = _solve(factor, similarity[blanked].T).T
            known = np.arange(len(chosen)) < queries.horizons[:, None] - replay.first
            predicted = context.zeros(queries)
            predicted[:, labels] = (projected * known) @ whitened
            return self._scores(context, queries, predicted, similarity * known)

        return self, answer

    def score(self, context: Context, queries: Queries) -> Scores:
        similarity, trained = self.support.between(context, queries), len(self.dual_coef)
        weights, predicted = similarity[:, trained:] @ self.inverse, context.zeros(queries)
        predicted[:, self.labels] = similarity[:, :trained] @ self.dual_coef - weights @ self.fitted
        np.add.at(predicted.T, self.support.labels[trained:], weights.T)
        return self._scores(context, queries, predicted, similarity)

    def _scores(self, context: Context, queries: Queries, predicted: Array, similarity: Array) -> Scores:
        rows, closest = largest(similarity, CONFIG.kernel.neighbours)
        nearest = closest.max(1, initial=0)
        weight, asking = closest / (nearest[:, None] + 1e-6), np.repeat(np.arange(len(rows)), rows.shape[1])
        voted = self.support.labels[rows].ravel()
        votes = vote(predicted.shape, asking, voted, weight.ravel() ** 2, 0.1)
        several = (weight**4 * (self.support.decisions.together[rows] > 1)).sum(1) / ((weight**4).sum(1) + 0.1)

        def features(labels: Array) -> Iterator[Feature]:
            listed = pick(predicted, labels)
            yield Feature("score", "card", listed * 3)
            yield Feature("log_score", "card", log_share(listed.clip(0)))
            # With no text, or one in another language, it has to speak for the word vectors too.
            unread = np.array([[1 - text.known] for text in queries.texts.key_words])
            yield Feature("log_score_if_alone", "card", log_share(listed.clip(0)) * unread)
            yield Feature("best", "card", listed.max(1, keepdims=True) * 2)
            yield Feature("siblings", "card", pick(context.names.of_siblings(predicted), labels).clip(-1, 1) * 3)

        return Scores(features, predicted.clip(0) + votes / 3, familiarity=nearest, multilabel_rate=several)

    def updated(self, context: Context, update: Update) -> Self:
        old, queries, trained = self.support, update.queries, len(self.dual_coef)
        kept = ~np.isin(old.decisions.fingerprint, update.removed)
        if kept.all() and not len(queries):
            return replace(self, support=replace(old, text_columns=update.text_index.positions(old.decisions.document)))
        surplus = kept[trained:].sum() + len(queries) - CONFIG.kernel.max_updates
        kept[trained + np.flatnonzero(kept[trained:])[: max(surplus, 0)]] = False
        decisions, earlier = old.decisions[kept] + update.added, kept[trained:]
        labels, columns = context.index.labels_of(decisions.chosen), update.text_index.positions(decisions.document)
        support = Support(decisions, labels, np.vstack([old.codes[kept], queries.codes]), columns, old.span)
        dual_coef = self.dual_coef if kept[:trained].all() else self.dual_coef[kept[:trained]]

        to_trained, rows = np.hsplit(support.between(context, queries), [len(dual_coef)])
        gram = np.vstack([np.hstack([self.gram[earlier][:, earlier], rows[:, : earlier.sum()].T]), rows])
        inverse = scipy.linalg.inv(gram + np.float32(context.noise) * np.eye(len(gram), dtype=np.float32))
        fitted = np.vstack([self.fitted[earlier], to_trained @ dual_coef])
        return replace(self, support=support, dual_coef=dual_coef, gram=gram, inverse=inverse, fitted=fitted)

    def coef_for(self, label: int) -> Array:
        """Each supporting decision's coefficient for one label."""
        column = self.labels == label
        residuals = (self.support.labels[len(self.dual_coef) :] == label) - self.fitted[:, column].sum(1)
        return np.asarray(np.r_[self.dual_coef[:, column].sum(1), self.inverse @ residuals])


def _solve(factor: Array, values: Array, trans: str = "N") -> Array:
    if not values.size:
        return values
    return np.asarray(scipy.linalg.solve_triangular(factor, values, lower=True, trans=trans, check_finite=False))
