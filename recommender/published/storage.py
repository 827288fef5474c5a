"""A trained published model as a file. Loading one builds only the listed types, so it cannot run code."""

from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import skops.io

TRUSTED = [
    "recommender.published.churikov.Duration",
    "recommender.published.churikov.ExecutorModel",
    "recommender.published.encodings.Embedded",
    "recommender.published.encodings.Line",
    "recommender.published.encodings.OneHot",
    "recommender.published.levels.LevelRanker",
    "recommender.published.tkachenko.GaussianSvm",
    "recommender.published.tkachenko.TextModel",
    "scipy.sparse._csr.csr_matrix",
    "sklearn.tree._tree.Tree",
]


def save(model: Any, path: Path) -> None:
    skops.io.dump(model, path, compression=ZIP_DEFLATED, compresslevel=1)


def load(path: Path) -> Any:
    """The `RankFunction` or `ForecastFunction` that was saved."""
    return skops.io.load(path, trusted=TRUSTED)
