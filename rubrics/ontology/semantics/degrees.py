"""The ontological index: how strongly each document expresses each concept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse
from rubrics.ontology.semantics.terms import Phrases
from rubrics.ontology.semantics.vectors import Statistics, matrix_of, row_maxima, rows_of, vectorize, with_unit_rows

# A document whose best match is weaker than this is not stretched to a full degree: a passing word is no subject.
FULL_MATCH = 0.1
LEAST_DEGREE = 0.2
MOST_IN_SCHEME = 12
DECIMALS = 4


@dataclass(frozen=True)
class ConceptTerms:
    """A concept as the index sees it."""

    id: int
    scheme: str
    weights: Mapping[str, float]


@dataclass(frozen=True)
class Degrees:
    """The concepts present in `size` documents, as parallel arrays ordered by row."""

    size: int
    rows: Array
    concepts: Array
    values: Array

    def only(self, rows: Array) -> "Degrees":
        """With the other rows emptied."""
        kept = np.isin(self.rows, rows)
        return Degrees(self.size, self.rows[kept], self.concepts[kept], self.values[kept])


class Indexer:
    def __init__(self, senses: Sequence[ConceptTerms], statistics: Statistics, *, by_distance: bool = False) -> None:
        self.statistics, self.by_distance = statistics, by_distance
        terms = dict.fromkeys(chain.from_iterable(sense.weights for sense in senses))
        self.columns = {term: column for column, term in enumerate(terms)}
        self.phrases = Phrases(terms)
        self.ids = np.array([sense.id for sense in senses], np.int64)
        self.schemes = np.unique([sense.scheme for sense in senses], return_inverse=True)[1]
        rows = [{self.columns[term]: weight for term, weight in sense.weights.items()} for sense in senses]
        contexts = matrix_of(rows, len(terms))
        self.by_term = (with_unit_rows(contexts, 1) if by_distance else contexts).T.tocsr()

    def matches(self, texts: Sequence[Sequence[str]]) -> Sparse:
        """Documents by concepts, before any scaling. A text is a list of words."""
        vectors = vectorize([self.phrases.terms_of(text) for text in texts], self.statistics, self.columns)
        if not self.by_distance:
            return vectors[:, : len(self.columns)] @ self.by_term
        # When each side's weights sum to 1, one minus half the summed differences is the sum of the smaller weights.
        shares = with_unit_rows(vectors, 1)[:, : len(self.columns)]
        pairs = self.by_term[shares.indices]
        share = rows_of(pairs)
        smaller = np.minimum(pairs.data, shares.data[share])
        return sparse.csr_array((smaller, (rows_of(shares)[share], pairs.indices)), shape=(len(texts), len(self.ids)))

    def degrees(self, texts: Sequence[Sequence[str]]) -> Degrees:
        """Each match relative to the document's strongest in the same scheme; only the strongest few are kept."""
        matches = self.matches(texts)
        schemes = self.schemes.max(initial=0) + 1
        contests = rows_of(matches) * schemes + self.schemes[matches.indices]
        rivals = sparse.csr_array(
            (matches.data, (contests, matches.indices)), shape=(len(texts) * schemes, len(self.ids))
        )
        values = np.round(rivals.data / np.maximum(row_maxima(rivals), FULL_MATCH), DECIMALS)
        present = values >= LEAST_DEGREE
        contests, concepts, values = rows_of(rivals)[present], rivals.indices[present], values[present]
        order = np.lexsort((-values, contests))
        kept = order[np.arange(len(order)) - np.searchsorted(contests, contests) < MOST_IN_SCHEME]
        return Degrees(len(texts), contests[kept] // schemes, self.ids[concepts[kept]], values[kept])
