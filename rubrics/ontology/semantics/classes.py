"""Classes along one axis, and which of them a document falls into."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from recommender.learning.arrays import Array, Sparse
from rubrics.ontology.semantics.degrees import Degrees
from rubrics.ontology.semantics.graph import Hierarchy
from rubrics.ontology.semantics.levels import HIGH, MIDDLE, Level, level_of
from rubrics.ontology.semantics.vectors import matrix_of, row_maxima, rows_of

Definition = Mapping[int, Level]
"""The label that a class asks of each of its concepts."""

NO_MATCH, TIE = 0, -1
INTERVALS = {"high": (HIGH, np.inf), "middle": (MIDDLE, HIGH), "low": (-np.inf, MIDDLE)}
BORDER_WIDTH = 0.05
LEAST_SCORE = 0.05
# A concept takes a little less than the degree of one below it, so that the more exact class wins.
INHERITED = 0.9
MOST_DRAFTED = 3


class Classifier:
    def __init__(self, classes: Mapping[int, Definition], hierarchy: Hierarchy, *, soft: bool) -> None:
        self.ids, self.soft = np.array(list(classes), np.int64), soft
        conditions = [(place, *one) for place, asked in enumerate(classes.values()) for one in asked.items()]
        self.owners = np.array([place for place, _, _ in conditions], np.int32)
        self.lower, self.upper = np.array([INTERVALS[level] for _, _, level in conditions]).reshape(-1, 2).T
        feeds: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for condition, (_, concept, _) in enumerate(conditions):
            feeds[concept][condition] = 1
            for narrower in hierarchy.below(concept):
                feeds[narrower][condition] = INHERITED
        self.inherits = sum(map(len, feeds.values())) > len(conditions)
        # Row 0 is empty, and stands for every concept that no class asks about.
        self.feeds = matrix_of([{}, *feeds.values()], len(conditions))
        self.row_of = np.zeros(max(feeds, default=0) + 2, np.int32)
        self.row_of[list(feeds)] = np.arange(1, len(feeds) + 1)

    def scores(self, degrees: Degrees) -> Sparse:
        """Documents by classes: a point for each concept that is present with a degree inside its label."""
        fed = self.feeds[self.row_of.take(degrees.concepts, mode="clip")]
        source = rows_of(fed)
        rows, conditions, values = degrees.rows[source], fed.indices, degrees.values[source] * fed.data
        if self.inherits:
            falling = np.argsort(-values)
            strongest = falling[np.unique((rows * len(self.owners) + conditions)[falling], return_index=True)[1]]
            rows, conditions, values = rows[strongest], conditions[strongest], values[strongest]
        lower, upper = self.lower[conditions], self.upper[conditions]
        if self.soft:
            points = 1 / ((1 + np.exp((lower - values) / BORDER_WIDTH)) * (1 + np.exp((values - upper) / BORDER_WIDTH)))
        else:
            points = ((lower <= values) & (values < upper)).astype(float)
        return sparse.csr_array((points, (rows, self.owners[conditions])), shape=(degrees.size, len(self.ids)))

    def leaders(self, degrees: Degrees) -> tuple[Array, Array]:
        """Rows, and the class with the best score in each. A row comes once for each class of a tie."""
        scores = self.scores(degrees)
        leading = (scores.data >= LEAST_SCORE) & (scores.data > row_maxima(scores) - 1e-9)
        return rows_of(scores)[leading], self.ids[scores.indices[leading]]

    def classify(self, degrees: Degrees) -> Array:
        """For each document its class, `TIE` or `NO_MATCH`."""
        rows, classes = self.leaders(degrees)
        verdicts = np.full(degrees.size, NO_MATCH)
        verdicts[rows] = classes
        verdicts[np.bincount(rows, minlength=degrees.size) > 1] = TIE
        return verdicts


def draft_definition(examples: Degrees, archive: Degrees) -> dict[int, Level]:
    """The concepts that most examples share and that set them apart from the archive, each with its usual label."""
    usual = np.bincount(archive.concepts, archive.values, examples.concepts.max(initial=0) + 1) / max(archive.size, 1)
    shared = {}
    for concept in np.unique(examples.concepts).tolist():
        values = examples.values[examples.concepts == concept]
        if 2 * len(values) > examples.size:
            shared[concept] = values.sum() / examples.size - usual[concept], level_of(float(np.median(values)))
    best = sorted(shared, key=lambda concept: -shared[concept][0])[:MOST_DRAFTED]
    return {one: shared[one][1] for one in best if one == best[0] or shared[one][0] > shared[best[0]][0] / 2}
