"""Take a date apart.

A timestamp packs the season, the weekday and the time of day into one value, where a
model cannot get at them. Give each part its own column, and put the parts that repeat
on a circle.

In this file datetimes have no time zone and fall on whole seconds. They may be stored
in any resolution: seconds, milliseconds, microseconds or nanoseconds.

Replace each `raise NotImplementedError` with your code, then run:
    pytest exercises/ex04_time.py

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


def epoch_seconds(published: pd.Series) -> pd.Series:
    """Return, for each row, the number of seconds since 1970-01-01 00:00.

    This is the obvious way to turn a date into a number, and a poor one. It says which
    listing came later and hides the daily rhythm. Build it as a baseline to beat.

    Rules:
    - Return the exact number of seconds for each row.
    - `published` may be stored in any resolution: s, ms, us or ns.
    - The result must not depend on the time zone of the computer.

    On the lecture's board: r is about 0.044 and the AUC about 0.539.

    Example:
        >>> published = pd.Series(pd.to_datetime(["1970-01-01 00:01", "2024-01-01 00:00"]))
        >>> np.asarray(epoch_seconds(published), dtype="int64").tolist()
        [60, 1704067200]

    Points: 2
    """
    raise NotImplementedError


def date_parts(published: pd.Series) -> pd.DataFrame:
    """Return a DataFrame with the parts of each date in separate columns.

    You rarely know beforehand which part of a date matters, so take out all the usual
    ones and measure them. On this board most are noise, and the hour is not.

    Rules:
    - Return one row per value of `published`, with the same index.
    - `year`, `month` (1 to 12) and `day` (of the month, from 1) give the date.
    - `weekday` runs from 0 for Monday to 6 for Sunday, and `hour` from 0 to 23.
    - `is_weekend` is true on Saturday and Sunday.

    On the lecture's board: r is about 0.042 for `month`, -0.091 for `weekday` and -0.332
    for `hour`.

    Example:
        >>> parts = date_parts(pd.Series(pd.to_datetime(["2024-03-09 23:15"])))
        >>> names = ["year", "month", "day", "weekday", "hour", "is_weekend"]
        >>> parts[names].astype(int).iloc[0].tolist()
        [2024, 3, 9, 5, 23, 1]

    Points: 4
    """
    raise NotImplementedError


def days_since(published: pd.Series, reference: pd.Timestamp | pd.Series) -> pd.Series:
    """Return, for each row, the whole days that passed from `reference` to `published`.

    The time between two events often says more than either date. An account opened just
    before its listing appeared deserves a closer look.

    Rules:
    - Count elapsed 24-hour days, rounded down, not calendar dates: from 23:00 to 01:00
      the next morning is 0 days.
    - `reference` is one Timestamp for all rows, or a Series with a value per row.
    - `reference` is never later than `published`. Either may be in any resolution.

    On the lecture's board: with `registered` as the reference you get `account_age_days`,
    whose r is about -0.116.

    Example:
        >>> published = pd.Series(pd.to_datetime(["2024-01-02 01:00", "2024-01-04 23:00"]))
        >>> reference = pd.Timestamp("2024-01-01 23:00")
        >>> np.asarray(days_since(published, reference), dtype=int).tolist()
        [0, 3]

    Points: 2
    """
    raise NotImplementedError


def is_night(hour: pd.Series) -> pd.Series:
    """Return, for each row, whether the hour falls at night.

    Frauds on this board are mostly posted at night. As numbers, the night hours sit at
    both ends of the scale, so the raw hour hides the pattern. A flag brings them together.

    Rules:
    - `hour` holds whole numbers from 0 to 23.
    - Return true for 22, 23, 0, 1, 2, 3 and 4, and false for every other hour.

    On the lecture's board: 163 listings appear at night, and 132 of them are frauds.

    Example:
        >>> np.asarray(is_night(pd.Series([21, 22, 0, 4, 5])), dtype=bool).tolist()
        [False, True, True, True, False]

    Points: 2
    """
    raise NotImplementedError


def cyclic(values: pd.Series, period: float) -> pd.DataFrame:
    """Return the sine and cosine that place each value on a circle.

    Hours 23 and 0 are one hour apart, yet as numbers they are as far apart as can be. On
    a clock face they are neighbours again. You need both coordinates, because either one
    alone gives two different hours the same number.

    Rules:
    - Return a DataFrame with columns `sin` and `cos` and the index of `values`.
    - They are the sine and cosine of the angle 2 * pi * value / `period`, in radians.
    - The values and `period` may be fractional. Values may lie outside one period.

    On the lecture's board: for the hour with period 24, `cos` has an r of about 0.727 and
    an AUC of about 0.982. Round to 12 digits before measuring the AUC, so that equal
    cosines stay tied.

    Example:
        >>> clock = cyclic(pd.Series([23, 0, 13]), period=24)
        >>> clock["sin"].round(2).tolist()
        [-0.26, 0.0, -0.26]
        >>> clock["cos"].round(2).tolist()
        [0.97, 1.0, -0.97]

    Points: 4
    """
    raise NotImplementedError
