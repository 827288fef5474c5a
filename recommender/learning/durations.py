"""How long work takes: the chance that it ends in each span of days, given that it has not ended before."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse, special

from dms.text.words import words
from recommender.learning.arrays import Array, Sparse
from recommender.learning.cases import Case, Forecast, NotApplicable
from recommender.learning.marks import code, values_of
from recommender.learning.network import Network
from recommender.learning.terms import term_of, text_of

FEWEST_FINISHED = 10
FEWEST_TESTED = 20
WINDOW = 20_000
SPANS = 24
MOST_FEATURES = 3000
FEWEST_USES = 5
FIRST_WORDS = 30
HELD_BACK = 0.2
HIDDEN, EPOCHS, RATE, DECAY = 32, 6, 0.01, 10.0
# A short history gives too few steps in that many epochs.
SMALL_HISTORY, SMALL_HISTORY_REPEATS = 2000, 4
# A case's weight halves over this share of the history.
HALF_LIFE = 0.25
LEVELS = np.array([0.1, 0.5, 0.9])


@dataclass(frozen=True)
class Curve:
    """The chance that the work is done by each of `edges`, which are log(1 + days)."""

    edges: Array
    done: Array

    @classmethod
    def through(cls, forecast: Forecast) -> Self:
        """For a method that gives only the three percentiles: a bell curve on each side of the middle."""
        deviations = np.linspace(-4, 4, 81)
        low, middle, high = np.log1p(forecast)
        spreads = np.where(deviations < 0, middle - low, high - middle).clip(0.01) / special.ndtri(LEVELS[-1])
        return cls((middle + deviations * spreads).clip(0), special.ndtr(deviations))

    def forecast(self, elapsed: float = 0) -> Forecast | None:
        """For work still going on after `elapsed` days. None once it has outlasted nearly all experience."""
        gone = self._done_by(elapsed)
        if gone > 0.995:
            return None
        low, middle, high = np.expm1(np.interp(gone + LEVELS * (1 - gone), self.done, self.edges)).tolist()
        return low, middle, high

    def risk(self, term: float, elapsed: float = 0) -> float:
        """The chance that work still going on after `elapsed` days lasts longer than `term` days."""
        return min((1 - self._done_by(term) + 1e-4) / (1 - self._done_by(elapsed) + 1e-4), 1)

    def _done_by(self, days: float) -> float:
        return float(np.interp(np.log1p(max(days, 0)), self.edges, self.done))


@dataclass
class Durations:
    edges: Array
    features: Array
    network: Network
    # How far the card counts against the office's usual times, from 0 to 1; the backtest decides.
    trust: float

    @classmethod
    def fit(cls, cases: Sequence[Case]) -> Self:
        cases = [case for case in cases if case.days is not None or case.is_open][-WINDOW:]
        if sum(case.days is not None for case in cases) < FEWEST_FINISHED:
            raise NotApplicable("too few completed documents")
        sample = _Sample.of(cases)
        trust = _backtest(sample)
        model = sample.model(len(cases), EPOCHS if trust else 0)
        return cls(model.edges, model.features, model.network, trust)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {feature: place for place, feature in enumerate(self.features.tolist())}

    def done(self, inputs: Sparse) -> Array:
        usual = self.network.bias
        lasting = np.cumprod(special.expit(-usual - self.trust * (self.network(inputs) - usual)), axis=1)
        return np.pad(1 - lasting, ((0, 0), (1, 1)), constant_values=(0, 1))

    def curves(self, cases: Sequence[Case]) -> list[Curve]:
        return [Curve(self.edges, done) for done in self.done(_matrix([_features(one) for one in cases], self._places))]

    def __call__(self, cases: Sequence[Case]) -> list[Forecast]:
        return [curve.forecast() or (0, 0, 0) for curve in self.curves(cases)]


def of_documents(cases: Sequence[Case]) -> list[Case]:
    """Cards with only their first executor: how long the route grows is not known when a forecast is wanted."""
    return [replace(case, chains=(case.above[:1],) if case.above else ()) for case in cases]


def _features(case: Case) -> dict[int, float]:
    hour, weekday = int(case.at % 1 * 24), int(case.at) % 7
    marks = [(name, value) for name, values in values_of(case).items() for value in values]
    marks += [("hour", hour), ("weekday", weekday), ("time of week", (weekday, hour // 4))]
    marks += [("executor", case.above[-1]), ("level", len(case.above))] if case.above else [("level", 0)]
    if case.term is not None:
        marks += [("term", round(np.log1p(max(case.term, 0)) * fineness) + fineness / 10) for fineness in (2, 6)]
    first_words = {-1 - term_of(word): 0.4 for word in words(text_of(case)[:400])[:FIRST_WORDS]}
    return first_words | {code(*mark): 1.0 for mark in marks}


def _matrix(rows: Sequence[dict[int, float]], places: dict[int, int]) -> Sparse:
    cells = [(row, places[key], value) for row, one in enumerate(rows) for key, value in one.items() if key in places]
    row, column, value = np.array(cells, np.float32).reshape(-1, 3).T
    return sparse.csr_array((value, (row.astype(np.int32), column.astype(np.int32))), shape=(len(rows), len(places)))


@dataclass
class _Sample:
    at: Array
    # For open work, its age at the journal's last event: an old archive has not been waiting until today.
    days: Array
    finished: Array
    features: Array
    inputs: Sparse

    @classmethod
    def of(cls, cases: Sequence[Case]) -> Self:
        at, finished = np.array([case.at for case in cases]), np.array([case.days is not None for case in cases])
        days = np.array([case.days or 0 for case in cases], float)
        # A forecast is also asked for before anyone has the work or a term is set.
        bare = np.random.default_rng(0).random((len(cases), 2)) < (0.6, 0.3)
        rows = [
            _features(replace(case, chains=() if nobody else case.chains, term=None if no_term else case.term))
            for case, (nobody, no_term) in zip(cases, bare.tolist(), strict=True)
        ]
        uses = Counter(key for row in rows for key in row)
        kept = [key for key, count in uses.most_common(MOST_FEATURES) if count >= FEWEST_USES]
        inputs = _matrix(rows, {key: place for place, key in enumerate(kept)})
        return cls(at, np.where(finished, days, (at + days).max() - at), finished, np.array(kept, np.int64), inputs)

    def model(self, stop: int, epochs: int) -> Durations:
        """Trained on what was known when case number `stop` came in."""
        days, finished = self.days[:stop], self.finished[:stop]
        if stop < len(self.at):
            age = (self.at[stop] - self.at[:stop]).clip(0)
            days, finished = np.minimum(days, age), finished & (days <= age)
        if finished.sum() < FEWEST_FINISHED:
            raise NotApplicable("too few completed documents")
        logged = np.log1p(days)
        marks = np.r_[np.quantile(logged[finished], [*np.linspace(0, 1, SPANS + 1), 0.98, 0.99]), logged.max()]
        edges = np.unique(np.r_[0, max(marks.min() - 0.01, 0), marks + 0.001])
        ends = np.searchsorted(edges, logged, "right")[:, None] - 1
        spans = np.arange(len(edges) - 1)
        ended = (ends == spans) & finished[:, None]
        weights = 0.5 ** ((stop - np.arange(stop)) / (HALF_LIFE * stop))
        exposed = (((spans < ends) | ended) * (weights / weights.mean())[:, None]).astype(np.float32)
        usual = special.logit(((ended * exposed).sum(0) + 0.01) / (exposed.sum(0) + 0.02))

        def slope(batch: Array, outputs: Array) -> Array:
            return np.asarray((special.expit(outputs) - ended[batch]) * exposed[batch] / len(batch))

        network = Network.starting_at(np.zeros((len(self.features), 1)), usual, HIDDEN, 0.05, 0)
        epochs *= SMALL_HISTORY_REPEATS if stop < SMALL_HISTORY else 1
        network.learn(self.inputs.__getitem__, np.arange(stop), slope, epochs=epochs, rate=RATE, decay=DECAY)
        return Durations(np.r_[edges, edges[-1] + 0.3], self.features, network, 1)


def _backtest(sample: _Sample) -> float:
    """The trust in the card that would have forecast the newest cases best; none on too little evidence."""
    stop = int(len(sample.at) * (1 - HELD_BACK))
    if sample.finished[stop:].sum() < FEWEST_TESTED:
        return 0
    try:
        model = sample.model(stop, EPOCHS)
    except NotApplicable:
        return 0
    # Forecast and fact are both cut at the case's age, so that open work counts as fairly as finished work.
    truth, age = np.log1p(sample.days[stop:]), np.log1p((sample.at + sample.days).max() - sample.at[stop:])

    def error(trust: float) -> float:
        middle = [np.interp(0.5, done, model.edges) for done in replace(model, trust=trust).done(sample.inputs[stop:])]
        return float(np.abs(np.minimum(middle, age) - truth).mean())

    return min((0, 0.5, 1), key=error)
