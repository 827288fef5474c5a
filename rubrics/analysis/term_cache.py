"""Term counts kept from one review to the next, so that only new and changed texts are read."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from dms.text.stop_words import STOP_WORDS
from recommender.learning.arrays import Array, Sparse
from rubrics.analysis.archive import count_terms
from rubrics.analysis.terms import digest, terms

# Counts made with other stop words are stale.
RECIPE = " ".join(sorted(STOP_WORDS))


def counted(documents: Iterable[tuple[int, str]], cache: Path) -> tuple[Sparse, list[str]]:
    """The counts of these (id, text) pairs, in their order, and the vocabulary. Only they remain in the cache."""
    known_keys, known, known_terms = _read(cache)
    row_of = {(pk, mark): row for row, (pk, mark) in enumerate(known_keys.tolist())}
    keys, vocabulary = [], {term: place for place, term in enumerate(known_terms)}

    def unread() -> Iterator[list[str]]:
        for pk, text in documents:
            keys.append((pk, digest(RECIPE + text)))
            if keys[-1] not in row_of:
                row_of[keys[-1]] = len(row_of)
                yield terms(text)

    fresh = count_terms(unread(), vocabulary)
    known.resize((known.shape[0], len(vocabulary)))
    counts = sparse.vstack([known, fresh], "csr")[np.array([row_of[key] for key in keys], int)]
    # In alphabetical order, so that the result does not depend on what was cached.
    all_terms = list(vocabulary)
    used = sorted(np.flatnonzero(np.bincount(counts.indices)).tolist(), key=all_terms.__getitem__)
    counts, kept_terms = counts[:, np.array(used, int)], [all_terms[place] for place in used]
    counts.sort_indices()
    _write(cache, np.array(keys, np.int64), counts, kept_terms)
    return counts, kept_terms


def _read(cache: Path) -> tuple[Array, Sparse, list[str]]:
    try:
        with cache.open("rb") as file, np.load(file) as saved:
            keys, kept_terms = saved["keys"], saved["terms"].tolist()
            parts = saved["data"], saved["indices"], saved["ends"]
    except (FileNotFoundError, BadZipFile, EOFError, ValueError):
        return np.zeros((0, 2), int), count_terms([], {}), []
    return keys, sparse.csr_array(parts, (len(keys), len(kept_terms))), kept_terms


def _write(cache: Path, keys: Array, counts: Sparse, kept_terms: list[str]) -> None:
    cache.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=cache.parent, delete=False) as file:
        np.savez(file, keys=keys, terms=kept_terms, data=counts.data, indices=counts.indices, ends=counts.indptr)
    Path(file.name).replace(cache)
