"""Features that know the answer.

Target encoding replaces a category with the share of frauds in it. Done carelessly,
it copies the answer into the feature. You will first build two leaky encoders on
purpose, then follow the rule that protects new rows: learn from training rows only.

In this file s is the sum of a group's labels and n is its number of rows. Values may
be missing only in the prices given to `holdout_typical_price`.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex07_leakage.py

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

The board (`from phoneboard import load_board`) has these columns:
- `model`: text, one of six phone models
- `year`: integer, the year the phone was released
- `memory_gb`: integer above 0, storage in gigabytes
- `price`: number above 0, the asking price in UAH
- `seller`: text, the id of the seller's account
- `registered`: datetime, when that account was opened
- `account_age_days`: integer, whole days from `registered` to `published`
- `published`: datetime, when the listing appeared, to the minute, with no time zone
- `region_code`: text, a random label that has nothing to do with fraud
- `complaints`: integer, complaints filed after a fraud is exposed, and so a leak
- `split`: text, "train" or "test", the lecture's 70/30 split
- `is_fraud`: integer, the target: 1 for a fraud, 0 for an honest listing
"""

import numpy as np
import pandas as pd


def naive_encode(categories: pd.Series, target: pd.Series) -> pd.Series:
    """Return, for each row, the mean label of its category. This leaks on purpose.

    Each row's own label is part of its code, and a row alone in its category gets exactly
    its label back. That makes even a random column look like a strong feature.

    Rules:
    - Return s / n for each row, where s is the sum of the labels in its category and n is
      the number of rows in it, this row included.
    - Only the values are graded. The leak costs no points here.

    On the lecture's board: the meaningless `region_code` gets an r of about 0.610.

    Example:
        >>> categories, target = pd.Series(["a", "a", "b", "c"]), pd.Series([1, 0, 1, 0])
        >>> np.asarray(naive_encode(categories, target)).tolist()
        [0.5, 0.5, 1.0, 0.0]

    Points: 2
    """
    raise NotImplementedError


def leave_one_out_encode(categories: pd.Series, target: pd.Series) -> pd.Series:
    """Return, for each row, the mean label of the other rows in its category.

    Removing the row's own label looks like a cure, but it turns the leak upside down:
    inside a category, frauds always get a lower code than honest rows. Correlation does
    not notice, while a flexible model can read the label off the code.

    Rules:
    - Return (s - own label) / (n - 1) for each row, where s is the sum of the labels in
      its category and n is the number of rows in it, this row included.
    - A row alone in its category gets the mean label of all other rows, or of all rows.
      Both choices pass.
    - There are at least two rows.
    - Only the values are graded. The leak costs no points here.

    On the lecture's board: `region_code` gets an innocent-looking r of about -0.001.

    Example:
        >>> categories, target = pd.Series(["a"] * 6), pd.Series([1, 1, 0, 0, 0, 0])
        >>> np.round(leave_one_out_encode(categories, target), 3).tolist()
        [0.2, 0.2, 0.4, 0.4, 0.4, 0.4]

    Points: 3
    """
    raise NotImplementedError


def holdout_encode(
    train_categories: pd.Series,
    train_target: pd.Series,
    new_categories: pd.Series,
    smoothing: float = 0.0,
) -> pd.Series:
    """Return, for each new row, the code of its category, learned from the training rows.

    New rows are judged fairly only if their labels played no part in the map. A share
    based on two or three rows is unreliable, so smoothing pulls it towards the overall
    share, called the prior. The smaller the group, the stronger the pull.

    Rules:
    - The prior is the mean of all labels in `train_target`.
    - A category with n training rows whose labels sum to s has the code
      (s + smoothing * prior) / (n + smoothing). `smoothing` is 0.0 by default.
    - A category that never occurs in training gets the prior.
    - Return one value per row of `new_categories`, which has its own length and index.
    - Nothing about the new rows but the row's own category may affect its result.

    On the lecture's board: without smoothing, the `seller` code has an r of about 0.303
    on the test rows. A leaky map built from all rows would claim 0.657.

    Example:
        >>> categories, target = pd.Series(["a", "a", "b", "b"]), pd.Series([1, 0, 0, 0])
        >>> new = pd.Series(["b", "a", "z"])
        >>> np.round(holdout_encode(categories, target, new), 3).tolist()
        [0.0, 0.5, 0.25]
        >>> np.round(holdout_encode(categories, target, new, smoothing=2.0), 3).tolist()
        [0.125, 0.375, 0.25]

    Points: 4
    """
    raise NotImplementedError


def holdout_typical_price(train: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
    """Return, for each new row, a typical price learned from the training rows.

    The training-only rule covers everything computed from data, even without labels. The
    lecture's headline figures skip it and use medians over all rows. Here you follow it,
    so you also need a plan for phones that training never saw.

    Rules:
    - For each row of `new`, return the median `price` in `train` of its `model` and `year`.
    - If there is none, use the training median of its `model`. If there is none either,
      use the median of all training prices.
    - Missing prices are skipped, so a group with no known price has no median. At least
      one training price is known. A new row without a price still gets a result.
    - Nothing about the new rows but the row's own model and year may affect its result.

    On the lecture's board: on the 330 test rows, the deviation from this typical price
    has an AUC of about 0.997.

    Example:
        >>> train = pd.DataFrame(
        ...     [("A", 2021, 100), ("A", 2022, 300), ("B", 2022, 900)],
        ...     columns=["model", "year", "price"],
        ... )
        >>> new = pd.DataFrame(
        ...     [("A", 2021, 50), ("A", 2024, 50), ("C", 2022, 50)], columns=train.columns
        ... )
        >>> np.asarray(holdout_typical_price(train, new), dtype=float).tolist()
        [100.0, 200.0, 300.0]

    Points: 4
    """
    raise NotImplementedError
