"""The model of one choice: scorers find candidates and give features, and the reranker weighs them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recommender.learning.arrays import Array, largest, slices
from recommender.learning.candidates import Candidates
from recommender.learning.cases import Case, NotApplicable, Ranking
from recommender.learning.catalog import Catalog
from recommender.learning.config import CONFIG
from recommender.learning.features.categories import Schema
from recommender.learning.features.decision_index import DecisionIndex, Samples
from recommender.learning.features.relevance import fit_relevance
from recommender.learning.features.text_index import TextBatch, TextIndex
from recommender.learning.queries import Context
from recommender.learning.replay import Replay
from recommender.learning.reranker import Reranker
from recommender.learning.scorers import SCORERS
from recommender.learning.scorers.base import Scorer, Update
from recommender.learning.targets import TARGETS

# Importances are measured on the newest questions.
NEWEST = slice(-500, None)


@dataclass
class Ranker:
    context: Context
    scorers: dict[str, Scorer]
    reranker: Reranker
    importances: dict[str, float]

    @classmethod
    def fit(cls, replay: Replay) -> Self:
        scorers, training_set = build_training_set(replay)
        context = replace(replay.context, index=replay.context.index.trimmed())
        if training_set is None:
            return cls(context, scorers, Reranker.untrained(), {})
        candidates, right = training_set
        reranker = Reranker.fit(candidates, right)
        return cls(context, scorers, reranker, reranker.importances(candidates[NEWEST], right[NEWEST]))

    def candidates(self, cases: Sequence[Case], texts: TextBatch) -> Candidates:
        key = (self.context.target_name, *(repr(replace(case, summary="", text="")) for case in cases))
        if key not in texts.cache:
            queries = self.context.queries(cases, [case.above for case in cases], texts)
            scores = {name: scorer.score(self.context, queries) for name, scorer in self.scorers.items()}
            texts.cache[key] = Candidates.select(self.context, queries, scores)
        found: Candidates = texts.cache[key]
        return found

    def rank(self, cases: Sequence[Case], texts: TextBatch) -> list[Ranking]:
        if not len(self.context.index.ids):
            return [[] for _ in cases]
        candidates = self.candidates(cases, texts)
        order, probabilities = largest(self.reranker.predict(candidates), candidates.labels.shape[1])
        ids = self.context.index.ids[np.take_along_axis(candidates.labels, order, 1)]
        rows = zip(ids.tolist(), probabilities.tolist(), strict=True)
        return [[offer for offer in zip(*row, strict=True) if offer[1] > 0] for row in rows]

    def described(self, catalog: Catalog) -> Self:
        return replace(self, context=_described(self.context, catalog))

    def updated(
        self,
        changed: Collection[int],
        cases: Sequence[Case],
        texts: TextBatch,
        text_index: TextIndex,
        catalog: Catalog,
    ) -> Self:
        """With the decisions on `cases`, whose texts are `texts`, as all that now stand on the `changed` documents."""
        context, standing = self.context, Samples.of(self.context.target, cases)
        touched = np.flatnonzero(np.isin(context.index.decisions.document, list(changed)))
        known = context.index.decisions.fingerprint[touched]
        is_gone = ~np.isin(known, standing.decisions.fingerprint)
        new = standing[~np.isin(standing.decisions.fingerprint, known)]
        if len(new) or is_gone.any():
            keys = context.schema.keys(context.schema.codes(new.cases, new.chains))
            index = context.index.updated(touched[is_gone], new.decisions, keys)
            context = _described(replace(context, index=index), catalog)
        new, row_of = new[-CONFIG.kernel.max_updates :], {case.id: row for row, case in enumerate(cases)}
        queries = context.queries(new.cases, new.chains, texts[np.array([row_of[case.id] for case in new.cases], int)])
        update = Update(known[is_gone], new.decisions, queries, text_index)
        scorers = {name: scorer.updated(context, update) for name, scorer in self.scorers.items()}
        return replace(self, context=context, scorers=scorers)


def prepare_replay(
    target: str, cases: Sequence[Case], catalog: Catalog, text_index: TextIndex, texts: TextBatch
) -> Replay:
    """Index the decisions on `cases`, and choose the questions. `texts` is `text_index.encode_own(cases)`."""
    samples = Samples.of(TARGETS[target], cases)[-CONFIG.counts.max_decisions :]
    chosen, newest = samples.decisions.chosen, slice(-CONFIG.kernel.tuning_sample, None)
    window = CONFIG.replay.window if len(np.unique(chosen)) > 1 else CONFIG.replay.one_label_window
    first = max(len(samples) - window, 0)
    schema = Schema.fit(TARGETS[target], samples.cases[first:])
    codes, text_rows = schema.codes(samples.cases, samples.chains), text_index.positions(samples.decisions.document)
    similarity = texts.similarity[np.ix_(text_rows[newest], text_rows[newest])]
    relevance, noise = fit_relevance(similarity, codes[newest], chosen[newest])
    schema = schema.with_crosses(relevance[1:])
    context = Context(target, schema, relevance, noise, DecisionIndex.of(samples.decisions, schema.keys(codes)), [])
    return Replay.of(_described(context, catalog), samples, codes, text_rows, texts, first)


def build_training_set(replay: Replay) -> tuple[dict[str, Scorer], tuple[Candidates, Array] | None]:
    """The fitted scorers and, if there are enough questions, their candidates and which of these were right."""
    scorers, answers = {}, {}
    for name, scorer in SCORERS.items():
        with suppress(NotApplicable):
            scorers[name], answers[name] = scorer.fit(replay)
    if len(replay) < CONFIG.reranker.min_samples:
        return scorers, None
    parts = []
    for part in slices(len(replay), CONFIG.batch_size):
        queries = replay.queries(part)
        scores = {name: answer(part, queries) for name, answer in answers.items()}
        parts.append(Candidates.select(replay.context, queries, scores))
    # They hold the kernel's factor, whose room is needed now.
    answers.clear()
    candidates = Candidates.join(parts)
    return scorers, (candidates, replay.is_right(candidates.labels) & candidates.mask)


def _described(context: Context, catalog: Catalog) -> Context:
    """What the directory lists can be a candidate before anyone has chosen it, except below the first level."""
    descriptions = catalog.descriptions(context.target.task)
    index = context.index if context.target.below_first else context.index.with_labels(descriptions)
    by_label = [descriptions.get(pk, "") for pk in index.ids.tolist()]
    return replace(context, index=index, descriptions=by_label, rubric_names=catalog.names.get("rubric", {}))
