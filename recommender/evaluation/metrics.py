"""How answers are scored."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import mean_squared_error, precision_recall_fscore_support, r2_score

from recommender.evaluation.replay import Answer
from recommender.learning.arrays import Array
from recommender.learning.calibration import sure_count

NOBODY = -1
BINS = 10


def is_hit(answer: Answer, among: int = 1) -> bool:
    return any(label in answer.right for label, _ in answer.given[:among])


def share_right(answers: Sequence[Answer], among: int = 1) -> float:
    return sum(is_hit(answer, among) for answer in answers) / len(answers)


def first_choice(answer: Answer) -> int:
    return int(answer.given[0][0]) if answer.given else NOBODY


def expected(answer: Answer) -> int:
    """Of several right answers, the one that the method chose, or else the leading one."""
    return first_choice(answer) if is_hit(answer) else int(answer.right[0])


def _confidence(answers: Sequence[Answer]) -> Array:
    return np.array([answer.given[0][1] if answer.given else 0 for answer in answers], dtype=float)


def sure_share(answers: Sequence[Answer]) -> float:
    """The largest share of the cards, surest first, whose first choices are right nine times in ten."""
    return sure_count(_confidence(answers), np.array([is_hit(answer) for answer in answers])) / len(answers)


def calibration_error(answers: Sequence[Answer]) -> float:
    """The mean gap between the first choice's probability and how often it is right, over equal bins."""
    promised = _confidence(answers)
    gaps = promised - [is_hit(answer) for answer in answers]
    bins = np.clip(promised * BINS, 0, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, gaps)).sum() / len(answers))


def ranking_figures(answers: Sequence[Answer]) -> dict[str, float]:
    """Precision, recall and F1 are means over the classes among the right answers: plain, and weighted by size."""
    right, chosen = [expected(answer) for answer in answers], [first_choice(answer) for answer in answers]
    *by_class, sizes = precision_recall_fscore_support(right, chosen, labels=sorted(set(right)), zero_division=0)
    figures = {f"top{among}": share_right(answers, among) for among in (1, 3, 5)}
    for name, values in zip(("precision", "recall", "f1"), by_class, strict=True):
        figures |= {name: float(values.mean()), f"weighted_{name}": float(np.average(values, weights=sizes))}
    return figures | {"calibration": calibration_error(answers), "sure": sure_share(answers)}


def is_covered(answer: Answer) -> bool:
    low, _, high = answer.given
    return bool(low <= answer.right <= high)


def forecast_figures(answers: Sequence[Answer]) -> dict[str, float | None]:
    days = np.array([answer.right for answer in answers], dtype=float)
    middle = np.array([answer.given[1] for answer in answers], dtype=float)
    return {
        "mae": float(np.abs(days - middle).mean()),
        "log_mae": float(np.abs(np.log1p(days) - np.log1p(middle)).mean()),
        "r2": float(r2_score(days, middle)) if np.ptp(days) else None,
        "mse": float(mean_squared_error(days, middle)),
        "coverage": sum(map(is_covered, answers)) / len(answers),
    }
