"""What was chosen on the documents with the most similar texts, however old."""

from collections.abc import Iterator

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.queries import Context, Queries
from recommender.learning.scorers.base import Feature, Scorer, Scores, log_share, pick, vote


class NeighboursScorer(Scorer):
    def score(self, context: Context, queries: Queries) -> Scores:
        index, texts = context.index, queries.texts
        owners, rows = index.on(texts.neighbours, queries.horizons)
        asking = owners // max(texts.neighbours.shape[1], 1)
        above = np.array([(0, *chain)[-1] for chain in queries.chains])
        weight = texts.neighbour_similarity.ravel()[owners]
        weight = weight * np.where(index.decisions.above[rows] == above[asking], 1, 0.4)
        recency = 0.5 ** ((queries.horizons[asking] - rows) / 200)
        shape, voted = (len(queries), len(index.ids)), index.labels[rows]
        votes = {
            "broad": vote(shape, asking, voted, weight**2, 0.02),
            "sharp": vote(shape, asking, voted, weight**5, 0.002),
            "recent": vote(shape, asking, voted, weight**2 * recency, 0.01),
        }
        nearest = texts.neighbour_similarity.max(1, initial=0)

        def features(labels: Array) -> Iterator[Feature]:
            for name, shares in votes.items():
                yield Feature(f"votes[{name}]", "similar", log_share(pick(shares, labels)))

        return Scores(features, votes["broad"] / 3, familiarity=nearest)
