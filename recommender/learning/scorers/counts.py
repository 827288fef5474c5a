"""What was lately chosen under each value of a field, pair of values and executor above."""

from collections.abc import Iterator

import numpy as np

from recommender.learning.arrays import Array, sums
from recommender.learning.config import CONFIG
from recommender.learning.queries import Context, Queries
from recommender.learning.scorers.base import Feature, Scorer, Scores, log_share

HALF_LIVES = CONFIG.counts.half_lives
DECAY = 0.5 ** (np.arange(CONFIG.counts.depth, dtype=np.float32) / np.array(HALF_LIVES, np.float32)[:, None])
MIDDLE = len(HALF_LIVES) // 2


class CountsScorer(Scorer):
    def score(self, context: Context, queries: Queries) -> Scores:
        keys, shape = context.schema.keys(queries.codes), (len(queries), len(context.index.ids))
        owners, rows, age = context.index.under(keys, queries.horizons)
        width, voted, names = keys.shape[1], context.index.labels[rows], context.schema.key_names
        asking, decayed = owners // width, [by_age[age] for by_age in DECAY]
        totals = [np.bincount(owners, weights, keys.size).astype(np.float32) for weights in decayed]

        def features(labels: Array) -> Iterator[Feature]:
            # Votes for labels that are no candidates fall into a spare last column.
            column = np.full(shape, labels.shape[1])
            np.put_along_axis(column, labels, np.arange(labels.shape[1]), 1)
            columns = column[asking, voted]
            for half_life, weights, total in zip(HALF_LIVES, decayed, totals, strict=True):
                votes = sums((keys.size, labels.shape[1] + 1), owners, columns, weights)[:, :-1]
                shares = (votes / (total[:, None] + 1)).reshape(len(keys), width, -1)
                # At the shortest half-life, single keys are noise.
                if half_life > min(HALF_LIVES):
                    for (key, topic), values in zip(names, log_share(shares).swapaxes(0, 1), strict=True):
                        yield Feature(f"share_{half_life}[{key}]", topic, values)
                yield Feature(f"max_share[{half_life}]", "card", shares.max(1) * 3)
            for (key, topic), support in zip(names, np.log1p(totals[MIDDLE]).reshape(keys.shape).T / 3, strict=True):
                yield Feature(f"support[{key}]", topic, support[:, None])

        return Scores(features, sums(shape, asking, voted, decayed[MIDDLE] / (totals[MIDDLE][owners] + 1)) / width)
