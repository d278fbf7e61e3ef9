"""Features that work only together.

Two columns can each be useless and still give the answer away as a pair. This is an
interaction. You will build two from your knowledge of the problem, then see what
blindly multiplying columns produces.

In this file only the arguments of `outside_corridor` may have missing values.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex05_interactions.py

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


def outside_corridor(price: pd.Series, typical: pd.Series, factor: float = 2.0) -> pd.Series:
    """Return, for each row, whether the price is outside the corridor of normal prices.

    Plot the price against the typical price, and honest listings form a band along the
    diagonal. Frauds lie above and below it, where neither axis alone can pick them out.

    Rules:
    - Return true when `price` is strictly below `typical` divided by `factor`, or strictly
      above `typical` times `factor`. `factor` is 2.0 by default.
    - Return false when `price` or `typical` is missing.
    - A price exactly on an edge is inside. Edges are tested with factors 2 and 4 only.
      Beware of logarithms here: their rounding errors blur the edges.

    On the lecture's board: with factor 2, 135 listings are outside, and 128 are frauds.

    Example:
        >>> price, typical = pd.Series([49, 50, 200, 201, np.nan]), pd.Series([100] * 5)
        >>> np.asarray(outside_corridor(price, typical), dtype=bool).tolist()
        [True, False, False, True, False]

    Points: 2
    """
    raise NotImplementedError


def cross_categories(first: pd.Series, second: pd.Series) -> pd.Series:
    """Return, for each row, one label that stands for its pair of categories.

    Categories cannot be multiplied, but they can be paired. A model together with a year
    describes a phone better than either does alone.

    Rules:
    - Two rows must get the same label exactly when they agree in both `first` and `second`.
    - Any labels will do, such as text or numbers. A missing value is not a label.
    - Each input holds either integers, which may be negative, or text made of letters,
      digits and spaces.

    On the lecture's board: `model` and `year` give 48 different labels.

    Example:
        >>> a, b, c = cross_categories(pd.Series([1, 11, 1]), pd.Series([12, 2, 12]))
        >>> bool(a == b), bool(a == c)
        (False, True)

    Points: 2
    """
    raise NotImplementedError


def polynomial_features(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the squares of all columns and the products of all pairs of columns.

    Features can be generated mechanically, but their number grows fast and most mean
    nothing. The lecture's counts of 10, 55 and 210 for 4, 10 and 20 columns are new terms
    only. By default `PolynomialFeatures` returns 15, 66 and 231 columns, because it also
    keeps the originals and adds a column of ones.

    Rules:
    - `frame` is a numeric DataFrame. Return a DataFrame with the same index.
    - Include each square and each product of two different columns exactly once.
    - Include nothing else: no original columns and no column of ones.
    - The names and the order of the columns are up to you.

    On the lecture's board: `year`, `memory_gb`, `price` and `account_age_days` give a
    table of 1,100 rows and 10 columns.

    Example:
        >>> terms = polynomial_features(pd.DataFrame([(2, 3, 5)], columns=["a", "b", "c"]))
        >>> sorted(terms.iloc[0].astype(float).tolist())
        [4.0, 6.0, 9.0, 10.0, 15.0, 25.0]

    Points: 4
    """
    raise NotImplementedError
