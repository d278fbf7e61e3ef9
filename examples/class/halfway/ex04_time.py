import numpy as np
import pandas as pd


def epoch_seconds(published):
    return (published - pd.Timestamp(1970, 1, 1)).dt.total_seconds()


def date_parts(published):
    rows = []
    for t in published:
        rows.append((t.hour, t.day, t.month, t.year, t.weekday(), int(t.isoweekday() > 5)))
    names = ["hour", "day", "month", "year", "weekday", "is_weekend"]
    return pd.DataFrame(rows, columns=names, index=published.index)


def days_since(published, reference):
    return (published - reference).dt.days


def is_night(hour):
    return (hour >= 22) | (hour < 5)


def cyclic(values, period):
    angle = 2 * np.pi * values / 24
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})
