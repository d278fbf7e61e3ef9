"""Three ways to measure a feature.

Before inventing features, you need a way to tell a good one from a useless one. Here
you build three rulers, and each of them misses something.

In this file `feature` may have missing values. Leave those rows out, together with
their labels. At least four rows of each class always remain.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex01_rulers.py

Rules for every exercise:
- `board`, `train`, `test` and `new` are DataFrames with the board's columns; other
  row-wise arguments are Series. Arguments about the same rows share one index.
- That index may be shuffled, have gaps or repeat labels. Tables have at least one row.
- A per-row result is right if `table["new"] = result` would give the right column, so
  a Series, an array and a list all pass. A per-row DataFrame keeps the input's index;
  its columns come in any order, and extra ones are ignored unless they are counted.
- Numbers must agree to a relative 1e-6 (absolute near zero); counts, seconds and days
  exactly. True/False equals 1/0. The dtype and the name of a result are up to you.
- Leave the arguments unchanged. Printing, warnings and plain loops cost nothing.
- Categories are text or integers, and `target` is 0 or 1.
- Values are missing (NaN) only where the task says so. Arithmetic on NaN gives NaN.
  Medians and means skip NaN, and are NaN only when the group has no known value.
- You may import your earlier work (`from ex02_ratios import price_ratio`) or a helper
  file of your own from the same folder.
"""

import numpy as np
import pandas as pd


def correlation(feature: pd.Series, target: pd.Series) -> float:
    """Return Pearson's r between a feature and the target.

    r runs from -1 to 1 and says how well a straight line describes the link. It measures
    linear association, not just any steady rise or fall. When both very low and very high
    values mean fraud, it can be close to zero.

    Rules:
    - Return one number, and keep its sign.
    - Leave out the rows whose `feature` is missing.
    - If the feature is constant on the remaining rows, return 0.0.

    On the lecture's board: about -0.116 for `account_age_days` and 0 for `price`.

    Example:
        >>> target = pd.Series([0, 0, 0, 0, 1, 1, 1, 1])
        >>> round(float(correlation(pd.Series([8, 7, 6, 5, 4, 3, 2, 1]), target)), 3)
        -0.873
        >>> float(correlation(pd.Series([5, 5, 5, 5, 5, 5, 5, 5]), target))
        0.0

    Points: 3
    """
    raise NotImplementedError


def separability(feature: pd.Series, target: pd.Series) -> float:
    """Return how well the feature separates the two classes, from 0.5 to 1.

    Treat the feature as a risk score. Its AUC is the chance that a random fraud scores
    higher than a random honest listing. A score that points the wrong way is just as
    useful, so the lecture's AUC figures are folded: the plain AUC of the hour is 0.316,
    and the lecture reports 0.684. In these exercises "AUC" means the folded figure.

    Rules:
    - Return one number: the larger of the plain AUC and 1 minus the plain AUC.
    - A fraud and an honest listing with equal values count as half a win.
    - Leave out the rows whose `feature` is missing.

    On the lecture's board: about 0.684 for the hour of `published`.

    Example:
        >>> target = pd.Series([0, 0, 0, 0, 1, 1, 1, 1])
        >>> round(float(separability(pd.Series([1, 2, 3, 6, 4, 5, 7, 8]), target)), 3)
        0.875
        >>> round(float(separability(pd.Series([8, 7, 6, 5, 4, 3, 2, 1]), target)), 3)
        1.0

    Points: 3
    """
    raise NotImplementedError


def mutual_information(feature: pd.Series, target: pd.Series, random_state: int = 42) -> float:
    """Return scikit-learn's estimate of the mutual information of a feature and the target.

    Mutual information says how much of your doubt about the target the feature removes,
    whatever the shape of the link. Its true value cannot exceed the target's entropy, the
    doubt you began with: 0.369 nats on this board. Negative estimates are clipped to 0, so
    a result of 0 does not prove that the two are independent.

    Rules:
    - Return one number: the estimate for this one column against a class label.
    - Leave out the rows whose `feature` is missing. Do not reorder or rescale the rest.
    - Treat the feature as continuous, even if it holds integers, and use 3 neighbours.
    - Give `random_state` (42 by default) to the estimator.

    On the lecture's board: about 0.069 for `price`.

    Example:
        >>> feature = pd.Series(
        ...     [0, 1, 3, 7, 50, 52, 57, 66, 80, 99, 130, 170, 500, 501, 503, 507]
        ... )
        >>> target = pd.Series([1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0])
        >>> round(float(mutual_information(feature, target)), 3)
        0.352

    Points: 3
    """
    raise NotImplementedError
