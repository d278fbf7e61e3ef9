import numpy as np
import pandas as pd


def epoch_seconds(published):
    return published.astype("int64") // 10**9


def date_parts(published):
    parts = {
        "year": published.dt.year,
        "month": published.dt.month,
        "day": published.dt.day,
        "weekday": published.dt.day_of_week,
        "hour": published.dt.hour,
        "is_weekend": published.dt.day_of_week >= 5,
    }
    return pd.DataFrame({name: part.to_numpy() for name, part in parts.items()})


def days_since(published, reference):
    return (published - reference).dt.days


def is_night(hour):
    return (hour >= 22) or (hour <= 4)


def cyclic(values, period):
    point = np.exp(2j * np.pi * values.to_numpy(dtype=float) / period)
    return pd.DataFrame({"cos": point.real, "sin": point.imag}, values.index, dtype=np.float32)
