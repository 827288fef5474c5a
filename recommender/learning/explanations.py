"""Why a candidate was suggested. The words are the question's own, never those of another document."""

import numpy as np

from dms.text.stop_words import is_stop_word
from dms.text.words import words
from recommender.learning.cases import Case
from recommender.learning.features.categories import categories_with_hour
from recommender.learning.features.terms import term_of, text_of
from recommender.learning.features.text_index import TextBatch, TextIndex
from recommender.learning.ranker import Ranker
from recommender.learning.scorers.kernel import KernelScorer

MAX_WORDS, MAX_TOPICS, MAX_PRECEDENTS = 5, 3, 60
SHORTEST_WORD = 3
MIN_SIMILARITY = 0.1
# A topic is a reason when the odds fall by this factor without it.
MIN_FALL = 1.05


def _kernel(ranker: Ranker) -> KernelScorer:
    kernel = ranker.scorers["kernel"]
    assert isinstance(kernel, KernelScorer)
    return kernel


def top_words(ranker: Ranker, text_index: TextIndex, case: Case, texts: TextBatch, pk: int) -> list[str]:
    """The words that add the most to the kernel's score of `pk`."""
    kernel, index = _kernel(ranker), text_index.detailed
    if "words" not in texts.cache:
        found = {term_of(word): word for word in reversed(words(text_of(case))) if _may_explain(word)}
        weight = dict(zip(texts.vectors.indices.tolist(), texts.vectors.data.tolist(), strict=True))
        weights = np.array([weight.get(term, 0) for term in found])
        texts.cache["words"] = list(found.values()), weights, index.rows_of(np.array(list(found), int))
    written, weights, (trained, added) = texts.cache["words"]
    if not (written and ranker.context.relevance[0]):
        return []
    coef = kernel.coef_for(int(ranker.context.index.labels_of(np.array([pk]))[0]))
    by_text = np.bincount(kernel.support.text_columns, coef, len(index.ids) + 1).astype(np.float32)
    gains = (trained @ by_text[: trained.shape[1]] + added @ by_text[trained.shape[1] : -1]) * weights
    return [written[at] for at in np.argsort(-gains)[:MAX_WORDS] if gains[at] > max(gains.max(), 0) / 5]


def _may_explain(word: str) -> bool:
    return len(word) >= SHORTEST_WORD and not is_stop_word(word)


def top_topics(ranker: Ranker, case: Case, texts: TextBatch, pk: int) -> list[str]:
    """The fields and other signals without which `pk` would lose the most."""
    candidates = ranker.candidates([case], texts)
    is_asked = ranker.context.index.ids[candidates.labels] == pk

    def odds(share: float) -> float:
        return (share + 1e-6) / (1 - share + 1e-6)

    filled = categories_with_hour(case)
    empty = {name for name in ranker.context.schema.fields if not filled.get(name)}
    whole = odds(ranker.reranker.shares(candidates)[is_asked].sum())
    falls = {
        topic: whole / odds(shares[is_asked].sum())
        for topic, shares in ranker.reranker.without_each_topic(candidates)
        if topic not in empty
    }
    return [topic for topic in sorted(falls, key=lambda topic: -falls[topic])[:MAX_TOPICS] if falls[topic] > MIN_FALL]


def precedents(ranker: Ranker, case: Case, texts: TextBatch, pk: int) -> list[int]:
    """Ids of similar documents on which `pk` was chosen, the closest first: by text, or without one by card."""
    context, support = ranker.context, _kernel(ranker).support
    if text_of(case):
        close = texts.neighbours * (texts.neighbour_similarity > MIN_SIMILARITY)
        decisions = context.index.decisions[context.index.on(close, np.array([len(context.index)]))[1]]
    else:
        [similarity] = support.between(context, context.queries([case], [case.above], texts))
        count = min(np.count_nonzero(similarity > similarity.max(initial=0) / 2), MAX_PRECEDENTS)
        decisions = support.decisions[np.argsort(-similarity)[:count]]
    return [found for found in dict.fromkeys(decisions.document[decisions.chosen == pk].tolist()) if found != case.id]
