"""The lecture's three metrics, as the grader reads them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from featurekit import Case, Figure
from featurekit.shapes import Floats


def pearson(feature: ArrayLike, target: ArrayLike) -> float:
    x, y = np.asarray(feature, float), np.asarray(target, float)
    if x.min() == x.max() or y.min() == y.max():
        return 0.0
    x, y = x - x.mean(), y - y.mean()
    x = x / abs(x).max()
    return float(x @ y / np.sqrt((x @ x) * (y @ y)))


def midranks(feature: ArrayLike) -> Floats:
    x = np.asarray(feature, float)
    ordered = np.sort(x)
    return (np.searchsorted(ordered, x, "left") + np.searchsorted(ordered, x, "right") + 1) / 2


def auc(feature: ArrayLike, target: ArrayLike, tie: float = 0.5) -> float:
    """The share of (fraud, honest) pairs in which the fraud scores higher."""
    x, y = np.asarray(feature, float), np.asarray(target)
    frauds, honest = x[y == 1], np.sort(x[y == 0])
    below, up_to = np.searchsorted(honest, frauds, "left"), np.searchsorted(honest, frauds, "right")
    return float((below + tie * (up_to - below)).sum() / (len(frauds) * len(honest)))


def folded_auc(feature: ArrayLike, target: ArrayLike, tie: float = 0.5) -> float:
    return 0.5 + abs(auc(feature, target, tie) - 0.5)


def information(
    feature: ArrayLike, target: ArrayLike, random_state: int = 42, **options: Any
) -> float:
    from sklearn.feature_selection import mutual_info_classif

    column = np.asarray(feature, float).reshape(-1, 1)
    return float(mutual_info_classif(column, target, random_state=random_state, **options)[0])


def quick_information(feature: ArrayLike, target: ArrayLike) -> float:
    """The same estimate for one board, without the second that importing scikit-learn takes."""
    x, y = np.asarray(feature, float), np.asarray(target)
    x = x / (x.std() or 1)
    x = x + 1e-10 * max(1, abs(x).mean()) * np.random.RandomState(42).standard_normal(len(x))
    digamma = np.r_[np.nan, 0, np.cumsum(1 / np.arange(1, len(x)))] - np.euler_gamma
    total = digamma[len(x)] + digamma[3]
    for label in (0, 1):
        distances = abs(x[y == label, None] - x)
        # The third nearest row of the same class; the row itself comes first.
        radius = np.partition(distances[:, y == label], 3, axis=1)[:, 3:4]
        within = (distances < radius).sum(axis=1).clip(1)
        total -= (digamma[len(within)] + digamma[within]).sum() / len(x)
    return max(0.0, float(total))


METRICS: dict[str, Callable[[Any, Any], float]] = {
    "r": pearson,
    "AUC": folded_auc,
    "MI": quick_information,
}


def figures(
    case: Case, target: ArrayLike, column: tuple[int, str] | None = None, **expected: float
) -> list[Figure]:
    """What each named metric reads on a per-row result, or on one (position, name) column of it."""

    def reader(metric: str) -> Callable[[Floats], float]:
        # Rounded, or float noise would break the ties between equal cosines.
        return lambda got: METRICS[metric]((got[:, column[0]] if column else got).round(12), target)

    subject = column[1] if column else ""
    return [
        Figure(case, metric, value, reader(metric), subject) for metric, value in expected.items()
    ]
