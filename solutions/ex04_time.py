"""Take a date apart."""

import numpy as np
import pandas as pd


def epoch_seconds(published: pd.Series) -> pd.Series:
    """Seconds since 1970-01-01 00:00."""
    # A datetime is stored as a count of ticks since 1970, but the tick varies: fix it first.
    return published.dt.as_unit("s").astype("int64")


def date_parts(published: pd.Series) -> pd.DataFrame:
    """The calendar and clock fields of each moment, a column each."""
    weekday = published.dt.day_of_week
    return pd.DataFrame(
        {
            "year": published.dt.year,
            "month": published.dt.month,
            "day": published.dt.day,
            "weekday": weekday,
            "hour": published.dt.hour,
            "is_weekend": weekday >= 5,  # Monday is 0, so Saturday is 5.
        }
    )


def days_since(published: pd.Series, reference: pd.Timestamp | pd.Series) -> pd.Series:
    """Complete 24-hour days from the reference to each moment."""
    return (published - reference).dt.days


def is_night(hour: pd.Series) -> pd.Series:
    """Whether the hour is from 22 to 4, both included."""
    # The night crosses midnight, so on the number line it is two pieces.
    return (hour >= 22) | (hour <= 4)


def cyclic(values: pd.Series, period: float) -> pd.DataFrame:
    """Each value as a point on a circle that closes after one period."""
    angle = 2 * np.pi * values.astype(float) / period
    # Either coordinate alone gives two different points of the circle the same number.
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})
