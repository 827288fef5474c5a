"""How often and how lately each candidate was chosen, whatever the card."""

from collections.abc import Iterator

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.config import CONFIG
from recommender.learning.queries import Context, Queries
from recommender.learning.scorers.base import Feature, Scorer, Scores


class PopularityScorer(Scorer):
    def score(self, context: Context, queries: Queries) -> Scores:
        index, horizons = context.index, queries.horizons

        def features(labels: Array) -> Iterator[Feature]:
            uses, idle = index.usage(labels, horizons)
            yield Feature("uses", "habit", np.log1p(uses) / 3)
            yield Feature("idle", "habit", np.log1p(idle) / 3)
            yield Feature("young", "habit", 1 / (1 + horizons[:, None] / 100))
            for window in CONFIG.counts.popularity_windows:
                yield Feature(f"recent_uses[{window}]", "habit", np.log1p(index.usage(labels, horizons, window)[0]) / 2)
            # Other scorers lean on the whole history. This corrects them when the work has lately moved elsewhere.
            window, smoothing = CONFIG.counts.trend_window, CONFIG.counts.trend_smoothing
            seen, expected = index.usage(labels, horizons, window)[0], uses * window / horizons.clip(window)[:, None]
            yield Feature("trend", "habit", 2 * np.log((seen + smoothing) / (expected + smoothing)))
            yield Feature("labels", "habit", np.full((1, 1), np.log(len(index.ids)) / 2))
            yield Feature("novelty", "habit", np.log(_novelty(context, horizons)[:, None] + 0.01) / 2 + 1)

        return Scores(features)


def _novelty(context: Context, horizons: Array) -> Array:
    """The chance that the answer is not even in the directory.

    By Good and Turing, a new answer is as likely as those seen once. Labels not yet used may cover it.
    """
    used, once = context.index.variety(horizons)
    # An executor first used later in a replay is seldom a candidate before that, and so covers nothing.
    spare = len(context.index.ids) - (len(context.index.uses) if context.target.task == "executor" else used)
    return np.asarray((once - spare).clip(0) / (horizons + 1))
