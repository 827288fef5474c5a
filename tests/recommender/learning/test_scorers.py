import random
from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from dms.text.tfidf import document_frequency, inverse_document_frequency, tfidf
from recommender.learning import storage
from recommender.learning.bundle import ModelBundle
from recommender.learning.cases import Case, History
from recommender.learning.catalog import Catalog
from recommender.learning.config import CONFIG
from recommender.learning.features.text_index import TextIndex
from recommender.learning.ranker import build_training_set, prepare_replay
from recommender.learning.scorers import SCORERS
from recommender.learning.scorers.base import Feature, Scorer, Scores
from recommender.learning.scorers.kernel import KernelScorer
from tests.recommender.invented import cases


def replay_of(target, history):
    text_index = TextIndex.fit(history)
    return prepare_replay(target, history, Catalog(), text_index, text_index.encode_own(history))


def test_tfidf_is_scikit_learns():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(0.5, (30, 20)).astype(np.float32))
    ours = tfidf(counts, inverse_document_frequency(document_frequency(counts), 30))
    assert ours.toarray() == pytest.approx(
        TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray(), abs=1e-6
    )


@pytest.mark.parametrize(
    ("count", "unused"), [(CONFIG.logistic.min_samples, "embeddings"), (CONFIG.embeddings.max_samples, "logistic")]
)
def test_no_feature_in_the_replay_knows_the_answer_that_it_is_asked(count, unused):
    rng, words = (
        random.Random(0),
        ["дом", "вода", "свет", "газ", "двор", "лифт", "мусор", "снег", "школа", "врач", "парк", "мост"],
    )
    history = [
        Case(
            n + 1,
            n,
            text=" ".join(rng.sample(words, 5)),
            fields={"correspondent": (str(rng.randrange(500)),)},
            kind=rng.randint(1, 4),
        )
        for n in range(count)
    ]
    scorers, (candidates, right) = build_training_set(replay_of("kind", history))
    assert scorers.keys() == SCORERS.keys() - {"roles", unused}
    for best in (candidates.features.argmax(1), candidates.features.argmin(1)):
        assert np.take_along_axis(right, best, 1).mean(0).max() < 0.3


def test_the_kernels_replay_equals_a_regression_fitted_on_the_past_alone():
    rng = random.Random(0)
    replay = replay_of("rubric", [replace(case, fields={"urgency": (str(rng.randrange(3)),)}) for case in cases(60)])
    (kernel, answer), context, queries = KernelScorer.fit(replay), replay.context, replay.queries(slice(None))
    everyone = np.tile(np.arange(3), (len(queries), 1))
    replayed = next(one.values for one in answer(slice(None), queries).features(everyone) if one.name == "score") / 3
    past = context.queries(replay.samples.cases, replay.samples.chains, replay.texts[replay.text_rows])
    gram, asked = kernel.support.between(context, past), kernel.support.between(context, queries)
    assert (queries.codes != replay.codes[replay.rows]).any()
    for row, known in enumerate(queries.horizons):
        coef = np.linalg.solve(
            gram[:known, :known] + context.noise * np.eye(known), np.eye(3)[context.index.labels[:known]]
        )
        assert replayed[row] == pytest.approx(asked[row, :known] @ coef, abs=1e-3)


@pytest.mark.parametrize(
    ("target", "priors"), [("rubric", CONFIG.priors.subject), ("executor", CONFIG.priors.executor)]
)
def test_every_feature_has_a_name_of_its_own_and_every_prior_a_feature(target, priors):
    names = build_training_set(replay_of(target, cases(30)))[1][0].names
    assert len(set(names)) == len(names)
    assert priors.keys() - set(names) == {"bias"}


def test_a_new_signal_is_one_class_and_one_line(monkeypatch, tmp_path):
    @dataclass
    class DeadlineScorer(Scorer):
        def score(self, context, queries):
            days = np.array([[case.days_allowed] for case in queries.cases])
            return Scores(lambda labels: [Feature("match", "card", 3.0 * (context.index.ids[labels] == days))])

    monkeypatch.setitem(SCORERS, "deadline", DeadlineScorer)
    kinds = random.Random(0).choices([1, 2, 3], k=300)
    history = History([Case(n + 1, n, kind=kind, days_allowed=kind) for n, kind in enumerate(kinds)])
    storage.save(ModelBundle.fit(history, tasks=["kind"]), tmp_path / "model.npz")
    rankings = storage.load(tmp_path / "model.npz").rank("kind", [Case(at=300, days_allowed=n) for n in (1, 2, 3)])
    assert [ranking[0][0] for ranking in rankings] == [1, 2, 3]
