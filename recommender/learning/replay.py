"""The reranker's training questions: recent decisions, each asked as it stood before its answer was known."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.learning.arrays import Array
from recommender.learning.cases import Chain
from recommender.learning.config import CONFIG
from recommender.learning.features.decision_index import Samples
from recommender.learning.features.text_index import TextBatch
from recommender.learning.queries import Context, Queries


@dataclass
class Replay:
    """Rows are those of the context's `DecisionIndex`."""

    context: Context
    samples: Samples
    # For each sample: its category codes, and its row in `texts`.
    codes: Array
    text_rows: Array
    texts: TextBatch
    # The first row of the window that questions come from, and of each step of it.
    first: int
    steps: Array

    # For each question: its own row, the labels that were right, its horizon, and the codes that it is asked with.
    rows: Array
    answers: list[list[int]]
    horizons: Array
    asked_codes: Array

    @classmethod
    def of(
        cls, context: Context, samples: Samples, codes: Array, text_rows: Array, texts: TextBatch, first: int
    ) -> Self:
        config, random, schema = CONFIG.replay, np.random.default_rng(0), context.schema
        grouped: dict[tuple[int, Chain], list[int]] = {}
        for row in range(first, len(samples)):
            grouped.setdefault((samples.cases[row].id, samples.chains[row]), []).append(row)
        # A horizon lies between two documents, so that no decision on a card is known before another on the same card.
        starts = first + np.flatnonzero(np.diff(samples.decisions.document[first:], prepend=-1))
        shares = np.linspace(config.warm_up, 1, config.steps, endpoint=False)
        steps = np.unique(starts[(shares * len(starts)).astype(int).clip(1)]) if len(starts) > 1 else starts[:0]
        questions = [same for same in grouped.values() if len(steps) and same[0] >= steps[0]]
        rows = np.array([same[0] for same in questions], int)
        stale, fresh = (edges[np.searchsorted(edges, rows, "right") - 1] for edges in (steps, starts))
        horizons = np.where(random.random(len(rows)) < config.stale, stale, fresh)

        # A form is also asked about while someone is still typing.
        asked, width = codes[rows], len(schema.fields)
        blanked = np.flatnonzero(random.random(len(rows)) < config.half_filled)
        kept = random.random((len(blanked), width)) < random.random((len(blanked), 1)) * 0.7
        asked[blanked, :width] = np.where(kept, asked[blanked, :width], schema.empty_codes)
        answers = [context.index.labels[same].tolist() for same in questions]
        return cls(context, samples, codes, text_rows, texts, first, steps, rows, answers, horizons, asked)

    def __len__(self) -> int:
        return len(self.rows)

    def by_step(self) -> Iterator[tuple[int, Array]]:
        """The first row of each step, and the questions whose horizon lies in that step."""
        step_of = np.searchsorted(self.steps, self.horizons, "right") - 1
        return ((row, np.flatnonzero(step_of == number)) for number, row in enumerate(self.steps.tolist()))

    def queries(self, part: slice) -> Queries:
        rows = self.rows[part]
        cases, chains = ([column[row] for row in rows] for column in (self.samples.cases, self.samples.chains))
        return Queries(cases, chains, self.asked_codes[part], self.texts[self.text_rows[rows]], self.horizons[part])

    def is_right(self, labels: Array) -> Array:
        return np.array([np.isin(listed, right) for listed, right in zip(labels, self.answers, strict=True)])
