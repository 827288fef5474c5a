"""The signals that the reranker weighs. To add one, write a `Scorer` in a file of its own and list it here."""

from recommender.learning.scorers.base import Scorer
from recommender.learning.scorers.counts import CountsScorer
from recommender.learning.scorers.embeddings import EmbeddingScorer
from recommender.learning.scorers.kernel import KernelScorer
from recommender.learning.scorers.logistic import LogisticScorer
from recommender.learning.scorers.names import NameScorer
from recommender.learning.scorers.neighbours import NeighboursScorer
from recommender.learning.scorers.popularity import PopularityScorer
from recommender.learning.scorers.roles import RoleScorer

SCORERS: dict[str, type[Scorer]] = {
    "kernel": KernelScorer,
    "logistic": LogisticScorer,
    "neighbours": NeighboursScorer,
    "embeddings": EmbeddingScorer,
    "counts": CountsScorer,
    "popularity": PopularityScorer,
    "names": NameScorer,
    "roles": RoleScorer,
}
