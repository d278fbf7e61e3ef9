"""agg against transform.

A group knows things that no single row does. `agg` sums up each group in one row,
which suits a report. `transform` hands the group's value back to each of its rows,
which is what a feature needs.

In this file `price` and `deviation` may be missing (NaN).

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex03_aggregates.py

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


def price_table(board: pd.DataFrame) -> pd.DataFrame:
    """Return a summary table with one row for each model and year.

    This is the `agg` side of grouping. The result is shorter than the board, so it is
    good to read but cannot be added to the board as a column.

    Rules:
    - Return a DataFrame with one row per pair of model and year that occurs, in any order.
    - `model` and `year` may be columns or the index.
    - Column `median_price` is the median of the known prices, or NaN if there are none.
    - Column `listings` is the number of rows in the group, with or without a price.

    On the lecture's board: 48 rows. Beta 12 of 2022 has 17 listings and median 6,740.

    Example:
        >>> board = pd.DataFrame(
        ...     [("A", 2022, 100), ("A", 2022, 300), ("A", 2022, np.nan), ("B", 2023, 500)],
        ...     columns=["model", "year", "price"],
        ... )
        >>> table = price_table(board).sort_values("model")
        >>> table["median_price"].tolist(), table["listings"].tolist()
        ([200.0, 500.0], [3, 1])

    Points: 3
    """
    raise NotImplementedError


def model_median_price(board: pd.DataFrame) -> pd.Series:
    """Return, for each row, the median price of its model over all years.

    Alone, this is no better than a coin toss: frauds pick cheap and dear models alike.
    Yet a median like this is the divisor in the lecture's best feature, so a weak score
    does not make a column worthless.

    Rules:
    - Return one value per row of `board`. Group by `model` only.
    - Missing prices are skipped. A row without a price still gets its model's median.
    - If a model has no known price, its rows get NaN.

    On the lecture's board: six different values, with an AUC of about 0.507.

    Example:
        >>> board = pd.DataFrame(
        ...     [("A", 2021, 100), ("B", 2022, 500), ("A", 2022, 200), ("A", 2023, 900)],
        ...     columns=["model", "year", "price"],
        ... )
        >>> np.asarray(model_median_price(board), dtype=float).tolist()
        [200.0, 500.0, 200.0, 200.0]

    Points: 2
    """
    raise NotImplementedError


def seller_listing_count(board: pd.DataFrame) -> pd.Series:
    """Return, for each row, how many listings its seller has.

    It often pays to group by whoever creates the rows: a seller, a user, a shop. The
    simplest thing to learn about them is how active they are.

    Rules:
    - Return one count per row of `board`, grouping by `seller`.
    - Count all of the seller's rows, this one included, with or without a price.

    On the lecture's board: 121 rows get a count of 1.

    Example:
        >>> board = pd.DataFrame(
        ...     [("s1", 100), ("s2", 500), ("s1", np.nan)], columns=["seller", "price"]
        ... )
        >>> np.asarray(seller_listing_count(board), dtype=int).tolist()
        [2, 1, 2]

    Points: 2
    """
    raise NotImplementedError


def seller_mean_deviation(board: pd.DataFrame, deviation: pd.Series) -> pd.Series:
    """Return, for each row, the mean price deviation over its seller's listings.

    One odd price may be an accident; an account full of them is a pattern. Read the score
    with care, though. Most sellers have few listings, so it comes mostly from the row's
    own deviation: leave that out and the AUC falls to 0.604.

    Rules:
    - `deviation` has one value per row of `board`. Return one value per row too.
    - Take the mean over all rows with the same `seller`, this one included.
    - Missing deviations are skipped. A row without one still gets its seller's mean.
    - If a seller has no known deviation, that seller's rows get NaN.

    On the lecture's board: with `price_deviation` as input, the AUC is about 0.928.

    Example:
        >>> board = pd.DataFrame(["s1", "s2", "s1", "s1"], columns=["seller"])
        >>> deviation = pd.Series([0.5, 0.25, 1.5, np.nan])
        >>> np.asarray(seller_mean_deviation(board, deviation)).tolist()
        [1.0, 0.25, 1.0, 1.0]

    Points: 3
    """
    raise NotImplementedError
