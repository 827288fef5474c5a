"""TF-IDF, equal to scikit-learn's `TfidfTransformer(sublinear_tf=True)`.

It is written out so that the weights can be stored as a plain array, and so that serving need not load scikit-learn.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Sparse = Any


def document_frequency(counts: Sparse) -> Array:
    """How many rows of a CSR matrix hold each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_document_frequency(frequency: Array, documents: int) -> Array:
    return np.asarray(1 + np.log((1 + documents) / (1 + frequency)), np.float32)


def tfidf(counts: Sparse, idf: Array) -> Sparse:
    """Rows of unit length from a CSR matrix of raw counts. A term whose `idf` is zero is left out."""
    weights = (1 + np.log(counts.data, dtype=np.float32)) * idf[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    weights /= np.sqrt(np.bincount(rows, weights * weights)).clip(1e-9)[rows]
    vectors = sparse.csr_array((weights, counts.indices.copy(), counts.indptr.copy()), shape=counts.shape)
    vectors.eliminate_zeros()
    return vectors
