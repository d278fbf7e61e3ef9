import numpy as np
import pandas as pd


# %% past_code: ties-see-each-other [wrong]
# Rows of the same minute see one another.
def past_code(key, late, departure, smoothing=10.0, prior=0.25):
    df = pd.DataFrame({"k": key, "y": late, "t": departure}).reset_index(drop=True)
    df = df.sort_values("t", kind="stable")
    g = df.groupby("k")["y"]
    rate = (g.cumsum() - df["y"] + smoothing * prior) / (g.cumcount() + smoothing)
    return rate.sort_index().set_axis(key.index)


# %% past_code: unsorted-groups [leak]
# Accumulates in row order, so later flights count.
def past_code(key, late, departure, smoothing=10.0, prior=0.25):
    df = pd.DataFrame({"k": key, "y": late, "t": departure}).reset_index(drop=True)
    cell = df.groupby(["k", "t"], sort=False)["y"].agg(["sum", "count"])
    past = cell.groupby(level="k").cumsum() - cell
    rate = (past["sum"] + smoothing * prior) / (past["count"] + smoothing)
    return df.join(rate.rename("r"), on=["k", "t"])["r"].set_axis(key.index)


# %% past_code: zero-prior-lost [wrong]
# A prior of 0 is replaced by the default.
def past_code(key, late, departure, smoothing=10.0, prior=0.25):
    prior = prior or 0.25
    df = pd.DataFrame({"k": key, "y": late, "t": departure}).reset_index(drop=True)
    cell = df.groupby(["k", "t"])["y"].agg(["sum", "count"])
    past = cell.groupby(level="k").cumsum() - cell
    rate = (past["sum"] + smoothing * prior) / (past["count"] + smoothing)
    return df.join(rate.rename("r"), on=["k", "t"])["r"].set_axis(key.index)


# %% choose_smoothing: validates-on-both [leak]
# The test rows join the validation rows.
def choose_smoothing(train, test, key, candidates):
    held = train["departure"] >= train["departure"].nlargest(len(train) // 4).min()
    fit, val = train[~held], pd.concat([train[held], test])
    prior = fit["late"].mean()
    stats = fit.groupby(key)["late"].agg(["sum", "count"])

    def error(s):
        code = val[key].map((stats["sum"] + s * prior) / (stats["count"] + s)).fillna(prior)
        return ((code - val["late"]) ** 2).mean()

    return min(candidates, key=error)


# %% choose_smoothing: prior-from-train [wrong]
# The prior includes the validation labels.
def choose_smoothing(train, test, key, candidates):
    held = train["departure"] >= train["departure"].nlargest(len(train) // 4).min()
    fit, val = train[~held], train[held]
    prior = train["late"].mean()
    stats = fit.groupby(key)["late"].agg(["sum", "count"])

    def error(s):
        code = val[key].map((stats["sum"] + s * prior) / (stats["count"] + s)).fillna(prior)
        return ((code - val["late"]) ** 2).mean()

    return min(candidates, key=error)


# %% choose_smoothing: absolute-error [wrong]
# Uses absolute instead of squared error.
def choose_smoothing(train, test, key, candidates):
    held = train["departure"] >= train["departure"].nlargest(len(train) // 4).min()
    fit, val = train[~held], train[held]
    prior = fit["late"].mean()
    stats = fit.groupby(key)["late"].agg(["sum", "count"])

    def error(s):
        code = val[key].map((stats["sum"] + s * prior) / (stats["count"] + s)).fillna(prior)
        return ((code - val["late"]).abs()).mean()

    return min(candidates, key=error)


# %% choose_smoothing: prior-with-test-labels [leak] -> test-rows-used
def choose_smoothing(train, test, key, candidates):
    held = train["departure"] >= train["departure"].nlargest(len(train) // 4).min()
    fit, valid = train[~held], train[held]
    prior = pd.concat([fit["late"], test["late"]]).mean()
    total, count = (
        valid[key].map(fit.groupby(key)["late"].agg(x)).fillna(0) for x in ("sum", "count")
    )
    return min(
        candidates, key=lambda m: (((total + m * prior) / (count + m) - valid["late"]) ** 2).mean()
    )
