import numpy as np
import pandas as pd


# %% airport_features: keeps-bfill [leak]
# Back-filling gives the first flights later values.
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    rate = df.groupby("origin")["late"].transform(lambda y: y.shift().expanding().mean())
    df["origin_late_rate"] = rate.bfill().fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: sorts-by-day-only [leak]
# Within a day, later flights can come first.
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values(["month", "day"], kind="stable")
    rate = df.groupby("origin")["late"].transform(lambda y: y.shift().expanding().mean())
    df["origin_late_rate"] = rate.fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: shift-across-airports [leak]
# The shift crosses groups, handing on another airport's final rate.
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    rate = df.groupby("origin")["late"].expanding().mean().shift().droplevel(0)
    df["origin_late_rate"] = rate.fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% fleet_features: median-fill [leak]
# The fill value comes from the whole table.
def fleet_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    g = df.groupby("tailnum")["departure"]
    idle = g.diff() / pd.Timedelta(days=1)
    df["days_idle"] = idle.fillna(idle.median())
    df["flights_so_far"] = g.cumcount()
    return df[["days_idle", "flights_so_far"]].sort_index().set_axis(flights.index)


# %% fleet_features: clips-outliers [leak]
# The cap is a quantile of the whole table.
def fleet_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    g = df.groupby("tailnum")["departure"]
    idle = g.diff() / pd.Timedelta(days=1)
    df["days_idle"] = idle.clip(upper=idle.quantile(0.99)).fillna(30)
    df["flights_so_far"] = g.cumcount()
    return df[["days_idle", "flights_so_far"]].sort_index().set_axis(flights.index)


# %% fleet_features: left-in-time-order [wrong]
# Sorted values get the unsorted index.
def fleet_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    g = df.groupby("tailnum")["departure"]
    idle = g.diff() / pd.Timedelta(days=1)
    df["days_idle"] = idle.fillna(30)
    df["flights_so_far"] = g.cumcount()
    return df[["days_idle", "flights_so_far"]].set_axis(flights.index)


# %% airport_features: airport-mean-for-first [leak]
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = g.transform(
        lambda x: x.shift().rolling(20, min_periods=1).mean().fillna(x.mean())
    )
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: bfill-by-airport [leak]
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = g.transform(lambda x: x.shift().expanding().mean().bfill()).fillna(
        0.25
    )
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: next-flights [leak] -> future-labels
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = g.transform(
        lambda x: x[::-1].shift().rolling(20, min_periods=1).mean()[::-1]
    ).fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: airport-number [zero] -> feature-lost
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = df["origin"].map({"EWR": 0, "JFK": 1, "LGA": 2}).fillna(3)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: all-airports-together [zero] -> feature-lost
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = df["late"].shift().rolling(20, min_periods=1).mean().fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% fleet_features: share-of-all-rows [leak] -> future-rows
def fleet_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    g = df.groupby("tailnum")["departure"]
    df["days_idle"] = (g.diff() / pd.Timedelta(days=1)).fillna(30)
    df["flights_so_far"] = g.cumcount() / len(df)
    return df[["days_idle", "flights_so_far"]].sort_index().set_axis(flights.index)


# %% airport_features: late-count-over-all-rows [leak] -> future-rows
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    df["origin_late_rate"] = (df.groupby("origin")["late"].cumsum() - df["late"]) / len(df)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)
