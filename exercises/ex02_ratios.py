"""Divide and subtract.

Is 1,310 UAH cheap? You cannot say until you know what such a phone usually costs.
Dividing or subtracting puts a raw number next to something that gives it meaning.

In this file `price` and `typical` may be missing (NaN). Known values are above 0.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex02_ratios.py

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


def typical_price(board: pd.DataFrame) -> pd.Series:
    """Return, for each row, the median price of its model and year.

    The board does not say what a phone normally costs, but similar listings do. Here, as
    in the lecture's headline figures, the median is over all the rows given. That bends
    the lecture's own rule of learning from training rows only: `holdout_typical_price`
    will put it right.

    Rules:
    - Return one value per row of `board`.
    - A group is all rows with the same `model` and `year`, this row included.
    - Missing prices are skipped. A row without a price still gets its group's median.
    - If a group has no known price, its rows get NaN.

    On the lecture's board: 6,740 for Beta 12 of 2022. The column's AUC is about 0.512.

    Example:
        >>> board = pd.DataFrame(
        ...     [("A", 2022, 100), ("A", 2022, 900), ("A", 2023, 500), ("A", 2022, 200)],
        ...     columns=["model", "year", "price"],
        ... )
        >>> np.asarray(typical_price(board), dtype=float).tolist()
        [200.0, 200.0, 500.0, 200.0]

    Points: 4
    """
    raise NotImplementedError


def price_ratio(price: pd.Series, typical: pd.Series) -> pd.Series:
    """Return, for each row, the price divided by the typical price.

    A ratio of 0.3 means the same bargain for a cheap phone as for a flagship. Frauds
    gather on both sides of 1, so correlation misses this feature while mutual information
    finds it.

    Rules:
    - Return one value per row, without rounding: 1 means exactly the typical price.
    - If `price` or `typical` is missing, the result is NaN.

    On the lecture's board: r is about 0.018, but mutual information is about 0.336.

    Example:
        >>> price, typical = pd.Series([50, 600, np.nan]), pd.Series([200, 200, 200])
        >>> np.asarray(price_ratio(price, typical)).tolist()
        [0.25, 3.0, nan]

    Points: 2
    """
    raise NotImplementedError


def price_gap(price: pd.Series, typical: pd.Series) -> pd.Series:
    """Return, for each row, the price minus the typical price.

    A difference works when all values share one scale. Phone prices do not: a discount
    that is huge for a budget model is small change for a flagship. Expect this feature to
    tell you less than the ratio.

    Rules:
    - Return one value per row, in UAH, negative when the listing is cheaper than typical.
    - If `price` or `typical` is missing, the result is NaN.

    On the lecture's board: mutual information is about 0.160.

    Example:
        >>> price, typical = pd.Series([50, 600, np.nan]), pd.Series([200, 200, 200])
        >>> np.asarray(price_gap(price, typical)).tolist()
        [-150.0, 400.0, nan]

    Points: 1
    """
    raise NotImplementedError


def price_per_gb(board: pd.DataFrame) -> pd.Series:
    """Return, for each row, the price of one gigabyte of storage.

    A ratio helps only if the divisor explains why values differ. Phone prices depend far
    more on the model than on the storage, so this sensible idea adds nothing.

    Rules:
    - Return `price` divided by `memory_gb` for each row, without rounding.
    - `memory_gb` is always above 0. If `price` is missing, the result is NaN.

    On the lecture's board: mutual information is about 0.063, against 0.069 for `price`.

    Example:
        >>> board = pd.DataFrame([(6400, 64), (1600, 128)], columns=["price", "memory_gb"])
        >>> np.asarray(price_per_gb(board)).tolist()
        [100.0, 12.5]

    Points: 1
    """
    raise NotImplementedError


def phone_age(board: pd.DataFrame, current_year: int) -> pd.Series:
    """Return, for each row, the age of the phone in years.

    Perhaps fraudsters prefer old phones? It sounds plausible, and the data does not back
    it up. A good story is a reason to measure a feature, not yet a reason to keep it.

    Rules:
    - Return `current_year` minus the release year, `year`, for each row.
    - Use the `current_year` you are given, not today's date or `published`.

    On the lecture's board: with `current_year=2024`, the AUC is about 0.535.

    Example:
        >>> board = pd.DataFrame([2019, 2025, 2022], columns=["year"])
        >>> np.asarray(phone_age(board, current_year=2025), dtype=int).tolist()
        [6, 0, 3]

    Points: 1
    """
    raise NotImplementedError


def price_deviation(price: pd.Series, typical: pd.Series) -> pd.Series:
    """Return, for each row, how far the price is from typical, in either direction.

    Frauds are either much too cheap or much too dear. A logarithm puts half the price and
    double the price equally far from zero, and dropping the sign joins the two kinds of
    fraud into one that a straight line can see.

    Rules:
    - For each row, return the absolute value of the natural logarithm of the ratio of
      `price` to `typical`.
    - If `price` or `typical` is missing, the result is NaN. Known values are above 0.

    On the lecture's board: r is about 0.774 and the AUC about 0.990.

    Example:
        >>> price, typical = pd.Series([100, 200, 400]), pd.Series([200, 200, 200])
        >>> np.round(price_deviation(price, typical), 3).tolist()
        [0.693, 0.0, 0.693]

    Points: 3
    """
    raise NotImplementedError
