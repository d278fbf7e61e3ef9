"""The honest encoder.

A train/test split protects the test rows, but each training row still finds its own
label in its code. The cure is to cut the training rows into blocks, called folds, and
encode each fold with a map built from the other folds.

In this file a category with n rows whose labels sum to s has the smoothed code
(s + smoothing * prior) / (n + smoothing). The prior is the mean label of the rows that
the map is built from, and a category absent from those rows gets the prior.

A code leaks if it is computed from any label in its own fold; leave-one-out does. A
leaking answer keeps at most a quarter of its points. The exception is a prior taken
from all rows, a small but real leak, which costs 1 point in each exercise that has it.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex08_out_of_fold.py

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
from sklearn.base import BaseEstimator, TransformerMixin


def out_of_fold_encode(
    categories: pd.Series, target: pd.Series, folds: pd.Series, smoothing: float = 0.0
) -> pd.Series:
    """Return, for each row, the smoothed code learned from all the other folds.

    Rows of one category in one fold share a code whatever their labels, so the code cannot
    point at any one of them. A trace does remain in tiny groups: without smoothing, a row
    that is the only one of its category in its fold gets its leave-one-out code.

    Rules:
    - `folds` holds one integer per row. There are at least two different ones, and they
      need not start at 0 or be consecutive.
    - For each fold, take s (the category's label sum), n (its number of rows) and the
      prior (the mean label of all categories together) from the other folds' rows only.
    - The code is (s + smoothing * prior) / (n + smoothing). `smoothing` is 0.0 by default.
    - A category that does not occur in the other folds gets that prior.
    - Return one value per row, in the order of the input.
    - No label may affect a code in its own fold. A prior taken from all rows, whether for
      smoothing, for unseen categories or both, costs 1 point. Any other leak keeps at
      most a quarter of the points.

    On the lecture's board: with rows dealt to folds 0, 1, 2, 3, 4, 0, 1, ... and no
    smoothing, `region_code` has an r of about -0.016, down from the naive 0.610.

    Example:
        >>> categories = pd.Series(["a", "a", "b", "a", "a", "c"])
        >>> target = pd.Series([1, 0, 0, 1, 1, 0])
        >>> folds = pd.Series([3, 3, 3, 7, 7, 7])
        >>> np.round(out_of_fold_encode(categories, target, folds), 3).tolist()
        [1.0, 1.0, 0.667, 0.5, 0.5, 0.333]

    Points: 8
    """
    raise NotImplementedError


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    """A scikit-learn transformer that target-encodes one column without a leak.

    Training rows need out-of-fold codes, while new rows can use a map of all the training
    rows. A pipeline calls `fit_transform` for the first kind and `transform` for the
    second, so here `fit_transform` must differ from `fit` followed by `transform`.

    Rules:
    - The parameters are `n_splits=5`, `smoothing=10.0` and `random_state=None`.
    - `X` is a DataFrame with one column, which may have any name. `y` is a Series with at
      least `n_splits` rows of each class. For n rows, results have shape (n, 1) or (n,).
    - Codes are smoothed as in `holdout_encode`, and an unseen category gets the prior.
    - `fit(X, y)` learns the map and the prior from all rows, and returns `self`.
    - `transform(X)` applies that map row by row: no row affects another row's code.
    - `fit_transform(X, y)` returns out-of-fold codes, as in `out_of_fold_encode`, and
      leaves the encoder in the same state as `fit` does.
    - Use `n_splits` folds whose sizes differ by at most two. Deal the rows as you like:
      shuffled or not, seeded or not, stratified by label or not.
    - The encoder must survive `sklearn.base.clone`, and a second `fit` starts afresh.
    - In `fit_transform`, no code may be computed from a label in its own fold. A prior
      taken from all rows costs 1 point. Any other leak keeps at most a quarter of them.

    On the lecture's board: `fit_transform` on `region_code` gives an r near 0, usually
    between -0.05 and 0.08, depending on the folds.

    Example:
        >>> X = pd.DataFrame(["a", "a", "b", "b"], columns=["seller"])
        >>> encoder = OutOfFoldEncoder(n_splits=2, smoothing=2.0)
        >>> np.ravel(encoder.fit_transform(X, pd.Series([1, 1, 0, 0]))).shape
        (4,)
        >>> new = pd.DataFrame(["a", "b", "z"], columns=["seller"])
        >>> np.ravel(encoder.transform(new)).round(3).tolist()
        [0.75, 0.25, 0.5]

    Points: 8
    """

    def __init__(
        self, n_splits: int = 5, smoothing: float = 10.0, random_state: int | None = None
    ) -> None:
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: pd.Series) -> "OutOfFoldEncoder":
        raise NotImplementedError

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        raise NotImplementedError

    def fit_transform(self, X: pd.DataFrame, y: pd.Series) -> np.ndarray:
        raise NotImplementedError
