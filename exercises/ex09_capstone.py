"""All of it, without a leak.

Now choose the features yourself. The model is fixed and simple, so the result depends
on how well your columns express what you know about fraud. Import whatever you need
from your earlier files.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex09_capstone.py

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


def build_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return features for the training rows and the test rows, without a leak.

    The raw columns say little about fraud, but the knowledge is in there. Turn it into a
    few strong features, and learn every median, mean and map from `train` alone.

    Rules:
    - Return a tuple of two DataFrames: (train features, test features). Each has the rows
      of its input and keeps that input's index.
    - Both have the same 1 to 30 columns. All values are numeric (booleans count) and
      finite: no NaN and no infinity.
    - The same input gives the same features on every call.
    - `train` has at least 100 rows and 5 of each class. Only `train` has `is_fraud`, and
      neither table has `split`. No input values are missing.
    - `test` may be a single row, and may hold unseen sellers and pairs of model and year.
    - Nothing may depend on `complaints`.
    - The train features may not depend on `test`.
    - A test row's features may not depend on the other test rows.
    - A train row's features may not move with its own label: not even in one row, and not
      under any noise. Naive codes leak, and so does a model's score on its own train rows.
    - Leave-one-out leaks too, as a mean, a count or a flag: rows that differ only in label
      may not get values that tell the label.
    - Out-of-fold codes (stratified or not) and codes from earlier rows pass.
    - A slight dependence on the label passes, with a note. It is slight when the label
      comes only through a statistic that all rows share (a prior from all training rows, a
      scaler fitted on out-of-fold codes), or when labels only choose the rows to learn
      from (medians over the rows with `is_fraud == 0`). But a column that tells shuffled
      labels with an AUC of 0.70 or more is a leak.
    - An answer that leaks keeps at most a quarter of the points.
    - To find leaks, the grader changes labels, `complaints` and test rows, and copies some
      rows. If your code fails on every such table, it keeps at most half of the points.
    - The grader standardises your features, fits a logistic regression on the train rows
      and measures average precision on the test rows, averaged over three fixed boards
      that `phoneboard` cannot draw.
      0.90 or more earns all the points, and 0.50 or more earns half of them.

    On the lecture's board: a few good features reach an average precision above 0.95. The
    raw columns give only about 0.2 on the graded boards, and `is_night` alone falls short
    of 0.90.

    Example:
        >>> from phoneboard import load_board
        >>> board = load_board()
        >>> train = board[board["split"] == "train"].drop(columns="split")
        >>> test = board[board["split"] == "test"].drop(columns=["split", "is_fraud"])
        >>> train_features, test_features = build_features(train, test)
        >>> len(train_features), len(test_features)
        (770, 330)
        >>> set(train_features.columns) == set(test_features.columns)
        True

    Points: 8
    """
    raise NotImplementedError
