"""Distances between the values of a categorical field, and their reduction to a line (thesis, 3.6 and 5.1.1)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE, smacof

from recommender.learning.cases import NotApplicable

REDUCTIONS = ("pca", "mds", "tsne")
USUAL_PERPLEXITY = 30


def incidence(groups: Iterable[Iterable[str]], values: Sequence[str]) -> Any:
    """A row for each group and a column for each value, with 1 where the group holds the value."""
    columns = {value: column for column, value in enumerate(values)}
    held = [sorted({columns[value] for value in group if value in columns}) for group in groups]
    starts = np.cumsum([0, *map(len, held)])
    cells = np.ones(starts[-1]), [column for row in held for column in row], starts
    return sparse.csr_matrix(cells, shape=(len(held), len(values)))


def _inverse(counts: Any) -> Any:
    return 1 / np.maximum(counts.toarray(), 1)


def between_people(together: Any) -> Any:
    """One over the times that two people were seen together, or 1 if never. `together` is an `incidence`."""
    distances = _inverse(together.T @ together)
    np.fill_diagonal(distances, 0)
    return distances


def through_people(categories: Any, people: Any) -> Any:
    """Euclidean, over one by the times that a category met each person. Both are `incidence`s of documents."""
    return squareform(pdist(_inverse(categories.T @ people)))


def through_words(categories: Any, document_vectors: Any) -> Any:
    """Euclidean, over the summed word vectors of each category's documents."""
    return squareform(pdist(categories.T @ document_vectors))


def summed_word_vectors(texts: Sequence[list[str]]) -> Any:
    """A vector for each text, from a Word2Vec model trained on these texts with gensim's defaults."""
    try:
        from gensim.models import Word2Vec
    except ImportError as missing:
        raise NotApplicable("it needs gensim: install dyak[papers]") from missing

    # One worker makes the result repeatable.
    model = Word2Vec(workers=1, seed=0)
    model.build_vocab(texts)
    if not len(model.wv):
        raise NotApplicable("the documents have no text")
    model.train(texts, total_examples=len(texts), epochs=model.epochs)
    return np.array([model.wv.vectors[[model.wv.get_index(w) for w in text if w in model.wv]].sum(0) for text in texts])


def on_a_line(distances: Any) -> Any:
    """Each value's coordinate by each of `REDUCTIONS`."""
    if not distances.any():
        return np.zeros((len(distances), len(REDUCTIONS)))
    pca = PCA(n_components=1, random_state=0).fit_transform(distances)
    mds, _stress = smacof(distances, n_components=1, init=pca, n_init=1)
    perplexity = min(USUAL_PERPLEXITY, max((len(distances) - 1) / 3, 1))
    # This is what init="pca" does, which scikit-learn does not offer with ready distances.
    start = pca / pca.std() * 1e-4
    tsne = TSNE(n_components=1, metric="precomputed", init=start, perplexity=perplexity, random_state=0)
    # The "auto" rate without its floor of 50, which flings a few dozen points past each other.
    tsne.set_params(learning_rate=len(distances) / tsne.early_exaggeration / 4)
    return np.c_[pca, mds, tsne.fit_transform(distances.copy())]
