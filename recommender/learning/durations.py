"""How long work takes: the chance that it ends in each span of days, given that it has not ended before."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
from scipy import sparse, special

from recommender.learning.arrays import Array, Sparse
from recommender.learning.cases import Case, Forecast, NotApplicable
from recommender.learning.config import CONFIG
from recommender.learning.features.categories import categories_of, category_code
from recommender.learning.features.terms import lemma_terms
from recommender.learning.network import Network

LEVELS = np.array([0.1, 0.5, 0.9])
# The first two are nearly constant and the last has too many values: their pairs would crowd out the useful ones.
UNCROSSED = {"journal", "access", "correspondent"}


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

    def risk(self, allowed: float, elapsed: float = 0) -> float:
        """The chance that work still going on after `elapsed` days lasts longer than `allowed` days."""
        return min((1 - self._done_by(allowed) + 1e-4) / (1 - self._done_by(elapsed) + 1e-4), 1)

    def _done_by(self, days: float) -> float:
        return float(np.interp(np.log1p(max(days, 0)), self.edges, self.done))


@dataclass
class DurationModel:
    edges: Array
    features: Array
    network: Network
    # How far the card counts against the office's usual times, from 0 to 1; the backtest decides.
    trust: float

    @classmethod
    def fit(cls, cases: Sequence[Case]) -> Self:
        cases = [case for case in cases if case.days is not None or case.is_open][-CONFIG.durations.window :]
        if sum(case.days is not None for case in cases) < CONFIG.durations.min_finished:
            raise NotApplicable("too few completed documents")
        sample = _Dataset.of(cases)
        trust = _backtest(sample)
        model = sample.model(len(cases), CONFIG.durations.epochs if trust else 0)
        return cls(model.edges, model.features, model.network, trust)

    @cached_property
    def _columns(self) -> dict[int, int]:
        return {feature: column for column, feature in enumerate(self.features.tolist())}

    def done(self, inputs: Sparse) -> Array:
        usual = self.network.bias
        lasting = np.cumprod(special.expit(-usual - self.trust * (self.network(inputs) - usual)), axis=1)
        return np.pad(1 - lasting, ((0, 0), (1, 1)), constant_values=(0, 1))

    def curves(self, cases: Sequence[Case]) -> list[Curve]:
        return [
            Curve(self.edges, done) for done in self.done(_matrix([_features(one) for one in cases], self._columns))
        ]

    def __call__(self, cases: Sequence[Case]) -> list[Forecast]:
        return [curve.forecast() or (0, 0, 0) for curve in self.curves(cases)]


def of_documents(cases: Sequence[Case]) -> list[Case]:
    """Cards with only their first executor: how long the route grows is not known when a forecast is wanted."""
    return [replace(case, chains=(case.above[:1],) if case.above else ()) for case in cases]


def _features(case: Case) -> dict[int, float]:
    config, hour, weekday = CONFIG.durations, int(case.at % 1 * 24), int(case.at) % 7
    categories = [(name, value) for name, values in categories_of(case).items() for value in values]
    categories.append(("filled", tuple(sorted(case.fields.keys() - UNCROSSED))))
    crossed = sorted(category_code(*one) for one in categories if one[0] not in UNCROSSED)[: config.crossed_values]
    pairs = {first << 30 ^ second: config.cross_scale for first, second in combinations(crossed, 2)}
    categories += [("hour", hour), ("part of day", hour // 3), ("weekday", weekday)]
    categories += [("time of week", (weekday, hour // 4))]
    categories += [("executor", case.above[-1]), ("level", len(case.above))] if case.above else [("level", 0)]
    if case.days_allowed is not None:
        categories += [
            ("term", round(np.log1p(max(case.days_allowed, 0)) * fineness) + fineness / 10) for fineness in (2, 6)
        ]
    first_words = {-1 - term: 0.4 for term in lemma_terms(case, 400)[: config.first_words].tolist()}
    return first_words | pairs | {category_code(*category): 1.0 for category in categories}


def _matrix(rows: Sequence[dict[int, float]], columns: dict[int, int]) -> Sparse:
    cells = [(row, columns[key], value) for row, one in enumerate(rows) for key, value in one.items() if key in columns]
    row, column, value = np.array(cells, np.float32).reshape(-1, 3).T
    return sparse.csr_array((value, (row.astype(np.int32), column.astype(np.int32))), shape=(len(rows), len(columns)))


@dataclass
class _Dataset:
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
        # A forecast is also asked for before anyone has the work or a deadline is set.
        bare = np.random.default_rng(0).random((len(cases), 2)) < (0.8, 0.3)
        rows = [
            _features(
                replace(
                    case, chains=() if nobody else case.chains, days_allowed=None if no_deadline else case.days_allowed
                )
            )
            for case, (nobody, no_deadline) in zip(cases, bare.tolist(), strict=True)
        ]
        uses = Counter(key for row in rows for key in row)
        kept = [
            key for key, count in uses.most_common(CONFIG.durations.max_features) if count >= CONFIG.durations.min_count
        ]
        inputs = _matrix(rows, {key: column for column, key in enumerate(kept)})
        return cls(at, np.where(finished, days, (at + days).max() - at), finished, np.array(kept, np.int64), inputs)

    def model(self, stop: int, epochs: int) -> DurationModel:
        """Trained on what was known when case number `stop` came in."""
        config, days, finished = CONFIG.durations, self.days[:stop], self.finished[:stop]
        if stop < len(self.at):
            age = (self.at[stop] - self.at[:stop]).clip(0)
            days, finished = np.minimum(days, age), finished & (days <= age)
        if finished.sum() < config.min_finished:
            raise NotApplicable("too few completed documents")
        logged = np.log1p(days)
        quantiles = np.r_[
            np.quantile(logged[finished], [*np.linspace(0, 1, config.intervals + 1), 0.98, 0.99]),
            logged.max(),
        ]
        edges = np.unique(np.r_[0, max(quantiles.min() - 0.01, 0), quantiles + 0.001])
        ends = np.searchsorted(edges, logged, "right")[:, None] - 1
        spans = np.arange(len(edges) - 1)
        ended = (ends == spans) & finished[:, None]
        weights = 0.5 ** ((stop - np.arange(stop)) / max(config.half_life * stop, config.min_half_life))
        exposed = (((spans < ends) | ended) * (weights / weights.mean())[:, None]).astype(np.float32)
        usual = special.logit(((ended * exposed).sum(0) + 0.01) / (exposed.sum(0) + 0.02))

        def gradient(batch: Array, outputs: Array) -> Array:
            return np.asarray((special.expit(outputs) - ended[batch]) * exposed[batch] / len(batch))

        network = Network.starting_at(np.zeros((len(self.features), 1)), usual, config.hidden, 0.05, 0)
        training = replace(config, epochs=epochs)
        if stop < config.small_history:
            training = replace(config, epochs=epochs * config.small_history_repeats, weight_decay=config.small_decay)
        network.fit(self.inputs.__getitem__, np.arange(stop), gradient, training)
        is_young = len(self.at) < config.small_history and np.ptp(self.at) < config.unseen_days
        end = max(edges[-1] + 0.3, np.log1p(config.unseen_days) if is_young else 0)
        return DurationModel(np.r_[edges, end], self.features, network, 1)


def _backtest(sample: _Dataset) -> float:
    """The trust in the card that would have forecast the newest cases best; none on too little evidence."""
    config = CONFIG.durations
    stop = int(len(sample.at) * (1 - config.test_share))
    if sample.finished[stop:].sum() < config.min_tested:
        return 0
    try:
        model = sample.model(stop, config.epochs)
    except NotApplicable:
        return 0
    # Forecast and fact are both cut at the case's age, so that open work counts as fairly as finished work.
    truth, age = np.log1p(sample.days[stop:]), np.log1p((sample.at + sample.days).max() - sample.at[stop:])

    def error(trust: float) -> float:
        middle = [np.interp(0.5, done, model.edges) for done in replace(model, trust=trust).done(sample.inputs[stop:])]
        return float(np.abs(np.minimum(middle, age) - truth).mean())

    # Habits drift, so only a card that explains most of the error is trusted in full.
    return 1 if error(1) < error(0) / 2 else min((0, config.usual_trust), key=error)
