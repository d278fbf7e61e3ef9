import numpy as np
import pandas as pd


def epoch_seconds(published):
    return (published - pd.Timestamp(1970, 1, 1)).dt.total_seconds()


def date_parts(published):
    when = published.dt
    return pd.DataFrame(
        {
            "year": when.year,
            "month": when.month,
            "day": when.day,
            "weekday": when.dayofweek,
            "hour": when.hour,
            "is_weekend": when.dayofweek >= 5,
        }
    )


def days_since(published, reference):
    return np.floor((published - reference).dt.total_seconds() / 86400)


NIGHT_HOURS = [22, 23, 0, 1, 2, 3, 4]


def is_night(hour):
    return hour.isin(NIGHT_HOURS).astype(int)


def cyclic(values, period):
    angle = 2 * np.pi * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})
