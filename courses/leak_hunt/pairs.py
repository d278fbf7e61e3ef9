"""Sums over pairs of rows, from which the definitions and their mistakes are put together.

Students can read the definitions, so these share no step with an answer in pandas.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featurekit.shapes import Floats

Flags = NDArray[np.bool_]


def same(key: pd.Series) -> Flags:
    numbers = key.factorize()[0]
    return np.asarray(numbers[:, None] == numbers)


def before(times: Any) -> Flags:
    """Cell (i, j): whether row j comes strictly before row i."""
    return np.asarray(np.asarray(times)[:, None] > np.asarray(times))


def rate(seen: Flags, late: pd.Series, weight: float, prior: float) -> Floats:
    """For each row, over the rows that it sees; the prior where there is nothing to go by."""
    total, count = seen @ late.to_numpy(float) + weight * prior, seen.sum(axis=1) + weight
    return np.asarray(np.divide(total, count, out=np.full(len(seen), prior), where=count > 0))


def followed_by_fewer(times: Any, count: int) -> Flags:
    return np.asarray(before(times).sum(axis=0) < count)


def ties_broken(times: pd.Series) -> Any:
    return times.rank(method="first")


def auc(score: Any, late: Any) -> float:
    ranks, positive = pd.Series(np.asarray(score)).rank(), np.asarray(late) == 1
    ones, zeros = int(positive.sum()), int((~positive).sum())
    return (float(ranks[positive].sum()) - ones * (ones + 1) / 2) / (ones * zeros)
