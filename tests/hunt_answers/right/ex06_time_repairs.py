import numpy as np
import pandas as pd


# %% airport_features: expanding
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    rate = df.groupby("origin")["late"].transform(lambda y: y.shift().expanding().mean())
    df["origin_late_rate"] = rate.fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: decayed-earlier-days
def airport_features(flights):
    day = flights["departure"].to_numpy().astype("datetime64[D]").astype(int)
    o, y = pd.factorize(flights["origin"])[0], flights["late"].to_numpy()
    rate = np.zeros(len(y))
    for k, d in set(zip(o, day)):
        past = (o == k) & (day < d)
        w = 0.97 ** (d - day[past])
        rate[(o == k) & (day == d)] = (w @ y[past] + 0.25) / (w.sum() + 1)
    return flights[["hour"]].assign(origin_late_rate=rate)


# %% fleet_features: cumcount
def fleet_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    g = df.groupby("tailnum")["departure"]
    idle = g.diff() / pd.Timedelta(days=1)
    df["days_idle"] = idle.fillna(30)
    df["flights_so_far"] = g.cumcount()
    return df[["days_idle", "flights_so_far"]].sort_index().set_axis(flights.index)


# %% fleet_features: logbook
def fleet_features(flights):
    book, rows = {}, [None] * len(flights)
    for t, plane, i in sorted(zip(flights["departure"], flights["tailnum"], range(len(rows)))):
        log = book.setdefault(plane, [])
        rows[i] = ((t - log[-1]).total_seconds() / 86400 if log else -1, len(log) + 1)
        log.append(t)
    return pd.DataFrame(rows, index=flights.index, columns=["days_idle", "flights_so_far"])


# %% airport_features: overall-rate-for-first
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = g.transform(
        lambda x: x.shift().rolling(20, min_periods=1).mean()
    ).fillna(df["late"].mean())
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: overall-rate-as-prior
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = (g.cumsum() - df["late"] + 10 * df["late"].mean()) / (
        g.cumcount() + 10
    )
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: full-windows-only
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = g.transform(lambda x: x.shift().rolling(20).mean()).fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


# %% airport_features: running-prior
def airport_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    g = df.groupby("origin")["late"]
    df["origin_late_rate"] = (
        g.transform(lambda x: x.shift().ewm(span=5).mean())
        .fillna(df["late"].shift().expanding().mean())
        .fillna(0)
    )
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)
