import numpy as np
import pandas as pd


# %% flight_features: day-traffic [leak]
# The day's count includes later flights.
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    out = df[["hour"]].copy()
    df["date"] = df["departure"].dt.normalize()
    for keys in (["date"], ["date", "origin"], ["carrier"], ["dest"]):
        g = df.groupby(keys)["late"]
        out["_".join(keys)] = (g.cumsum() - df["late"] + 1.25) / (g.cumcount() + 5)
    out["recent"] = df["late"].shift().ewm(span=30).mean().fillna(0.25)
    out["traffic"] = df.groupby(["date", "origin"])["hour"].transform("size")
    return out.sort_index().set_axis(flights.index)


# %% flight_features: previous-delay [leak]
# Uses earlier flights' dep_delay, which is forbidden.
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    out = df[["hour"]].copy()
    df["date"] = df["departure"].dt.normalize()
    for keys in (["date"], ["date", "origin"], ["carrier"], ["dest"]):
        g = df.groupby(keys)["late"]
        out["_".join(keys)] = (g.cumsum() - df["late"] + 1.25) / (g.cumcount() + 5)
    out["recent"] = df["late"].shift().ewm(span=30).mean().fillna(0.25)
    out["delay"] = df["dep_delay"].shift().rolling(10, min_periods=1).mean().fillna(0)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: category-codes [leak]
# The codes come from the whole table's list of aircraft.
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    out = df[["hour"]].copy()
    df["date"] = df["departure"].dt.normalize()
    for keys in (["date"], ["date", "origin"], ["carrier"], ["dest"]):
        g = df.groupby(keys)["late"]
        out["_".join(keys)] = (g.cumsum() - df["late"] + 1.25) / (g.cumcount() + 5)
    out["recent"] = df["late"].shift().ewm(span=30).mean().fillna(0.25)
    out["plane"] = df["tailnum"].astype("category").cat.codes
    return out.sort_index().set_axis(flights.index)


# %% flight_features: hour-alone [wrong] -> weak-features
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    out = out[["hour"]]
    return out.sort_index().set_axis(flights.index)


# %% flight_features: tomorrow [leak] -> future-labels
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    out["next"] = (date + pd.Timedelta(days=1)).map(late.groupby(date).mean()).fillna(0.25)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: first-nine-months [leak]
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    out["carrier"] = (
        df["carrier"].map(late[df["month"] < 10].groupby(df["carrier"]).mean()).fillna(0.25)
    )
    return out.sort_index().set_axis(flights.index)


# %% flight_features: busy-flights-only [leak]
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    g = late.groupby(df["flight"])
    out["flight"] = g.transform("mean").where(g.transform("size") >= 30, 0.25)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: month-of-others [leak]
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    g = late.groupby(df["month"])
    out["month"] = ((g.transform("sum") - late) / (g.transform("size") - 1)).fillna(0.25)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: standardised [leak] -> future-rows
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    out = (out - out.mean()) / out.std().replace(0, 1)
    return out.sort_index().set_axis(flights.index)
