"""The five leaking pipelines. text/examples.toml shows students the same code."""

import numpy as np
import pandas as pd

Pair = tuple[pd.DataFrame, pd.DataFrame]


def plane_features(train: pd.DataFrame, test: pd.DataFrame) -> Pair:
    shares = train["carrier"].value_counts(normalize=True)
    prior = train["late"].mean()
    # smoothed, so that rare planes do not overfit
    stats = train.groupby("tailnum")["late"].agg(["sum", "count"])
    rates = (stats["sum"] + 5 * prior) / (stats["count"] + 5)
    results = []
    for df in (train, test):
        out = pd.DataFrame(index=df.index)
        out["log_distance"] = np.log(df["distance"])
        out["carrier_share"] = df["carrier"].map(shares).fillna(0)
        out["plane_late_rate"] = df["tailnum"].map(rates).fillna(prior)
        results.append(out)
    return results[0], results[1]


def clock_features(train: pd.DataFrame, test: pd.DataFrame) -> Pair:
    results = []
    for df in (train, test):
        # 1745 -> 1065 minutes after midnight
        clock = df.filter(regex="(dep|arr)_time$")
        clock = clock // 100 * 60 + clock % 100
        planned = clock["sched_arr_time"] - clock["sched_dep_time"]
        out = pd.DataFrame(index=df.index)
        out["weekday"] = df["departure"].dt.dayofweek
        out["minute_of_day"] = clock["dep_time"]
        out["planned_minutes"] = planned % 1440
        results.append(out)
    return results[0], results[1]


def route_features(train: pd.DataFrame, test: pd.DataFrame) -> Pair:
    # no labels in here, so both tables can be prepared in one go
    df = pd.concat([train.drop(columns="late"), test])
    miles = df["distance"]
    out = pd.DataFrame(index=df.index)
    out["from_newark"] = (df["origin"] == "EWR").astype(int)
    out["distance_z"] = (miles - miles.mean()) / miles.std()
    out["dest_share"] = df["dest"].map(df["dest"].value_counts(normalize=True))
    return out.iloc[: len(train)], out.iloc[len(train) :]


def airport_features(flights: pd.DataFrame) -> pd.DataFrame:
    df = flights.reset_index(drop=True).sort_values("sched_dep_time", kind="stable")
    # shift(1), so that a flight never sees its own label
    df["origin_late_rate"] = df.groupby("origin")["late"].transform(
        lambda late: late.shift(1).rolling(20, min_periods=1).mean()
    )
    df["origin_late_rate"] = df["origin_late_rate"].bfill().fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


def fleet_features(flights: pd.DataFrame) -> pd.DataFrame:
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    by_plane = df.groupby("tailnum")["departure"]
    df["days_idle"] = (by_plane.diff() / pd.Timedelta(days=1)).fillna(30)
    # busy planes wear out
    df["flights_so_far"] = by_plane.transform("count")
    return df[["days_idle", "flights_so_far"]].sort_index().set_axis(flights.index)
