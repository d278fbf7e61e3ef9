import numpy as np
import pandas as pd


# %% past_code: minute-totals
def past_code(key, late, departure, smoothing=10.0, prior=0.25):
    df = pd.DataFrame({"k": key, "y": late, "t": departure}).reset_index(drop=True)
    cell = df.groupby(["k", "t"])["y"].agg(["sum", "count"])
    past = cell.groupby(level="k").cumsum() - cell
    rate = (past["sum"] + smoothing * prior) / (past["count"] + smoothing)
    return df.join(rate.rename("r"), on=["k", "t"])["r"].set_axis(key.index)


# %% past_code: rank-counts
def past_code(key, late, departure, smoothing=10.0, prior=0.25):
    df = pd.DataFrame({"k": key, "y": late, "t": departure}).reset_index(drop=True)
    n = df.groupby("k")["t"].rank(method="min") - 1
    hits = np.zeros(len(df))
    for _, g in df.groupby("k"):
        times = np.sort(g.loc[g["y"] == 1, "t"].to_numpy())
        hits[g.index] = np.searchsorted(times, g["t"].to_numpy())
    return ((hits + smoothing * prior) / (n + smoothing)).to_numpy()


# %% choose_smoothing: min-by-error
def choose_smoothing(train, test, key, candidates):
    held = train["departure"] >= train["departure"].nlargest(len(train) // 4).min()
    fit, val = train[~held], train[held]
    prior = fit["late"].mean()
    stats = fit.groupby(key)["late"].agg(["sum", "count"])

    def error(s):
        code = val[key].map((stats["sum"] + s * prior) / (stats["count"] + s)).fillna(prior)
        return ((code - val["late"]) ** 2).mean()

    return min(candidates, key=error)


# %% choose_smoothing: broadcast
def choose_smoothing(train, test, key, candidates):
    t, y = train["departure"].to_numpy(), train["late"].to_numpy(float)
    v = t >= np.sort(t)[-(len(t) // 4)]
    k = pd.factorize(train[key])[0]
    n, hits = np.bincount(k, weights=~v * 1.0), np.bincount(k, weights=y * ~v)
    s = np.array(sorted(candidates, reverse=True), dtype=float)[:, None]
    codes = (hits[k[v]] + s * y[~v].mean()) / (n[k[v]] + s)
    return s[np.linalg.norm(codes - y[v], axis=1).argmin(), 0]
