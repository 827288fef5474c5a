"""A shortlist of labels for each query, with every scorer's features for each of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Any, Self

import numpy as np

from recommender.learning.arrays import Array, largest
from recommender.learning.config import CONFIG
from recommender.learning.queries import Context, Queries
from recommender.learning.scorers.base import Scores

BY_QUERY = ("labels", "mask", "features", "base_rates", "familiarity", "multilabel_rate", "name_fit")


@dataclass
class Candidates:
    labels: Array
    # False where the list is only padded to its length.
    mask: Array
    # By query, candidate and feature.
    features: Array
    # By query and candidate: its share of all decisions.
    base_rates: Array
    # By query; see `Scores`. Familiarity has a column for each scorer that gives it.
    familiarity: Array
    multilabel_rate: Array
    name_fit: Array
    # By feature; see `Feature`. A name begins with its scorer's: `counts.share_25[rubric]`.
    names: list[str]
    topics: list[str]
    # Their weights before anything is learned, and the constant that is added.
    priors: Array
    prior_bias: float

    @classmethod
    def select(cls, context: Context, queries: Queries, scores: Mapping[str, Scores]) -> Self:
        retrieval = context.zeros(queries) + sum(one.retrieval for one in scores.values())
        labels, retrieval = largest(retrieval, CONFIG.reranker.candidates)
        named = [(scorer, feature) for scorer, one in scores.items() for feature in one.features(labels)]
        features = np.empty((*labels.shape, len(named)), np.float32)
        for column, (_, feature) in enumerate(named):
            features[:, :, column] = feature.values
        names = [f"{scorer}.{feature.name}" for scorer, feature in named]
        priors = CONFIG.priors.executor if context.target.task == "executor" else CONFIG.priors.subject
        rates = [one.multilabel_rate for one in scores.values() if one.multilabel_rate is not None]
        uses = context.index.usage(labels, queries.horizons)[0]
        return cls(
            labels=labels,
            mask=(retrieval > 0) | (uses > 0),
            features=features,
            base_rates=(uses / (queries.horizons[:, None] + 1)).astype(np.float32),
            familiarity=np.column_stack([one.familiarity for one in scores.values() if one.familiarity is not None]),
            multilabel_rate=np.mean(rates, axis=0),
            name_fit=np.ones(len(queries)) * prod(one.name_fit for one in scores.values()),
            names=names,
            topics=[feature.topic for _, feature in named],
            priors=np.array([priors.get(name, 0) for name in names], np.float32),
            prior_bias=priors["bias"],
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        joined: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in BY_QUERY}
        return replace(parts[0], **joined)

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Array | slice) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in BY_QUERY})
