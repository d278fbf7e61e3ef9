import numpy as np
import pandas as pd


# %% flight_features: running-rates
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    out = df[["hour"]].copy()
    df["date"] = df["departure"].dt.normalize()
    for keys in (["date"], ["date", "origin"], ["carrier"], ["dest"]):
        g = df.groupby(keys)["late"]
        out["_".join(keys)] = (g.cumsum() - df["late"] + 1.25) / (g.cumcount() + 5)
    out["recent"] = df["late"].shift().ewm(span=30).mean().fillna(0.25)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: fading-memory
def flight_features(flights):
    t = flights["departure"].to_numpy().astype("datetime64[m]").astype(float)
    y, order = flights["late"].to_numpy(), np.argsort(t, kind="stable")
    out = flights[["hour"]].copy()
    everyone = [0] * len(y)
    for name, keys, life in (
        ("now", everyone, 240),
        ("days", everyone, 2000),
        ("airport", flights["origin"].tolist(), 360),
        ("airline", flights["carrier"].tolist(), 60000),
    ):
        state, values = {}, np.zeros(len(y))
        for i in order:
            hits, n, last = state.get(keys[i], (0, 0, t[i]))
            w = np.exp((last - t[i]) / life)
            values[i] = (hits * w + 0.75) / (n * w + 3)
            state[keys[i]] = (hits * w + y[i], n * w + 1, t[i])
        out[name] = values
    return out


# %% flight_features: fixed-dummies
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    out = out.assign(**{x: df["carrier"] == x for x in ("EV", "DL", "AA")})
    return out.sort_index().set_axis(flights.index)


# %% flight_features: yesterday
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    out["yesterday"] = (date - pd.Timedelta(days=1)).map(late.groupby(date).mean()).fillna(0.25)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: plane-with-overall-prior
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out, late, date = df[["hour"]].copy(), df["late"], df["departure"].dt.normalize()
    out["recent"] = late.shift().ewm(span=30).mean().fillna(0.25)
    g = late.groupby(df["tailnum"])
    out["plane"] = (g.cumsum() - late + 5 * late.mean()) / (g.cumcount() + 5)
    return out.sort_index().set_axis(flights.index)


# %% flight_features: gaps-from-overall-rate
def flight_features(flights):
    df = flights.reset_index(drop=True).sort_values("departure")
    out = df[["hour"]].copy()
    for name, key in [
        ("day", df["departure"].dt.date),
        ("carrier", df["carrier"]),
        ("origin", df["origin"]),
    ]:
        out[name] = df["late"].groupby(key).transform(lambda x: x.shift().ewm(span=20).mean())
    return out.fillna(df["late"].mean()).sort_index().set_axis(flights.index)
