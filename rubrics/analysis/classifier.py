"""The method as a ranker of rubrics, for `evaluate`."""

from collections.abc import Sequence

import numpy as np

from recommender.learning.cases import Case, History, NotApplicable, RankFunction, Ranking, Task
from rubrics.analysis import thesaurus
from rubrics.analysis.archive import Archive, count_terms, largest
from rubrics.analysis.lexicon import role_mus
from rubrics.analysis.membership import NEAREST, Memberships, rho
from rubrics.analysis.syntax import parse, unparsed
from rubrics.analysis.terms import readable, terms

AT_ONCE = 500


def fit(task: Task, history: History, *, roles: bool = True) -> RankFunction:
    """Without `roles` the whole text is one role, as it is for the review."""
    cases = [case for case in history.cases if case.rubrics]
    vocabulary: dict[str, int] = {}
    columns: dict[int, int] = {}
    counts = count_terms((terms(readable(case.summary, case.text)) for case in cases), vocabulary)
    filed = count_terms((case.rubrics for case in cases), columns)
    if len(columns) < 2 or not vocabulary:
        raise NotApplicable("it needs texts filed under at least two rubrics")
    archive = Archive(np.arange(len(cases)), np.array([case.at for case in cases]), counts, list(vocabulary), filed)
    weights, rubrics = thesaurus.learn(archive), list(columns)
    calibration = Memberships.of(archive, thesaurus.held_out(archive)).calibration

    def rank(asked: Sequence[Case]) -> list[Ranking]:
        rankings = []
        for start in range(0, len(asked), AT_ONCE):
            texts = [readable(case.summary, case.text) for case in asked[start : start + AT_ONCE]]
            documents = parse(texts) if roles else list(map(unparsed, texts))
            for degrees in calibration(rho(role_mus(documents, vocabulary, weights), 1)):
                shares = degrees / max(degrees.sum(), 1)
                rankings.append([(rubrics[column], float(shares[column])) for column in largest(degrees, NEAREST)])
        return rankings

    return rank
