"""How many features, and which.

Extra features are not free: try enough of them, and one will look good by luck. Here
you measure how good luck can look, rank real features, and flag those that are too
good to be true.

In this file |r| is the absolute value of Pearson's r with the target. No values are
missing.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex06_selection.py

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


def noise_bar(
    target: pd.Series, n_features: int, n_trials: int = 200, random_state: int = 0
) -> float:
    """Return the typical best |r| that `n_features` columns of pure noise reach.

    The more random columns you try, the better the best of them looks. A feature that
    scores near this bar has shown nothing. The bar is no significance threshold, though:
    it is a median, so pure noise beats it half the time.

    Rules:
    - Run `n_trials` trials (200 by default). In each, draw `n_features` fresh columns of
      normal or uniform noise, as long as `target`, and note their largest |r| with it.
    - Return one number: the median or the mean of those largest values.
    - Draw the noise from `random_state` (0 by default). The same state must give the same
      result, and another state must give other noise.
    - With 200 trials or more, the result must lie between the 30th and 75th percentiles
      of the largest |r| of one trial.

    On the lecture's board: roughly 0.055 for 10 features and 0.088 for 200. Your noise may
    move these by a few thousandths; the lecture got 0.053 for 10.

    Example:
        >>> target = pd.Series([0, 1] * 50)
        >>> round(float(noise_bar(target, n_features=10)), 1)
        0.2
        >>> round(float(noise_bar(target, n_features=200)), 1)
        0.3

    Points: 4
    """
    raise NotImplementedError


def select_features(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> list[str]:
    """Return the names of the `k` best columns, best first.

    The cheapest way to select features is to score each one and keep the top few. The
    ruler decides the outcome: correlation discards features whose link is not linear.
    Both rulers look at one column at a time, so both miss interactions.

    Rules:
    - `features` is a numeric DataFrame, and `k` is from 1 to its number of columns.
    - With `by="correlation"`, the score is |r|. A constant column scores 0.
    - With `by="mutual_information"`, the score is scikit-learn's estimate, as in
      `mutual_information`. Any seed will do.
    - Near-ties may come in either order: scores within 1e-6 for correlation, or within
      0.03 for mutual information.
    - Return a list, an array or an Index of exactly `k` names.

    On the lecture's board: among `price`, `account_age_days` and the price ratio,
    correlation puts the account's age first, and mutual information the ratio.

    Example:
        >>> features = pd.DataFrame(
        ...     [(7, 1, 9), (7, 3, 8), (7, 2, 2), (7, 4, 1)], columns=["a", "b", "c"]
        ... )
        >>> target = pd.Series([0, 0, 1, 1])
        >>> np.asarray(select_features(features, target, k=2, by="correlation")).tolist()
        ['c', 'b']

    Points: 4
    """
    raise NotImplementedError


def suspicious_columns(
    features: pd.DataFrame, target: pd.Series, threshold: float = 0.9
) -> list[str]:
    """Return the names of the columns that match the target suspiciously well.

    A nearly perfect feature is more often a leak than a discovery. Complaints, for one,
    arrive only after a fraud is exposed, too late to help predict it. This test finds
    columns to question; passing it does not prove that a column is clean.

    Rules:
    - Return the names, in any order, of the numeric columns of `features` whose |r| is at
      or above `threshold` (0.9 by default). If there are none, return an empty list.
    - Pass over text, date and constant columns. No boolean or timedelta columns occur.
    - If |r| is within 1e-6 of the threshold, either answer passes.

    On the lecture's board: with `is_fraud` dropped from the features, only `complaints`
    is flagged.

    Example:
        >>> features = pd.DataFrame(
        ...     [("A", 100, 0), ("B", 300, 0), ("A", 200, 4), ("B", 400, 5)],
        ...     columns=["model", "price", "complaints"],
        ... )
        >>> [str(name) for name in suspicious_columns(features, pd.Series([0, 0, 1, 1]))]
        ['complaints']

    Points: 2
    """
    raise NotImplementedError
