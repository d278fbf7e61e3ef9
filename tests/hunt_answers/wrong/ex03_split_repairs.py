import numpy as np
import pandas as pd


# %% plane_features: fold-gaps-from-all [leak]
# A plane missing from the other folds falls back on its own labels.
def plane_features(train, test):
    fold = np.random.default_rng(3).permutation(len(train)) % 10
    code = np.zeros(len(train))
    for f in range(10):
        means = train[fold != f].groupby("tailnum")["late"].mean()
        means = means.combine_first(train.groupby("tailnum")["late"].mean())
        code[fold == f] = train["tailnum"][fold == f].map(means).fillna(0.25)
    shares = train["carrier"].value_counts(normalize=True)
    rates = train.groupby("tailnum")["late"].mean()
    results = []
    for df, rate in ((train, code), (test, test["tailnum"].map(rates).fillna(0.25))):
        out = pd.DataFrame({"log_distance": np.log(df["distance"])})
        out["carrier_share"] = df["carrier"].map(shares).fillna(0).to_numpy()
        out["plane_late_rate"] = np.asarray(rate)
        results.append(out)
    return tuple(results)


# %% plane_features: cumsum-includes-self [leak]
# The running sum includes the row's own label.
def plane_features(train, test):
    g = train.reset_index(drop=True).sort_values("departure").groupby("tailnum")["late"]
    code = ((g.cumsum() + 1.25) / (g.cumcount() + 6)).sort_index()
    shares = train["carrier"].value_counts(normalize=True)
    rates = train.groupby("tailnum")["late"].mean()
    results = []
    for df, rate in ((train, code), (test, test["tailnum"].map(rates).fillna(0.25))):
        out = pd.DataFrame({"log_distance": np.log(df["distance"])})
        out["carrier_share"] = df["carrier"].map(shares).fillna(0).to_numpy()
        out["plane_late_rate"] = np.asarray(rate)
        results.append(out)
    return tuple(results)


# %% plane_features: leave-one-out [leak]
# Leave-one-out mirrors the row's label.
def plane_features(train, test):
    g = train.groupby("tailnum")["late"]
    code = (g.transform("sum") - train["late"] + 1.25) / (g.transform("count") + 4)
    shares = train["carrier"].value_counts(normalize=True)
    rates = train.groupby("tailnum")["late"].mean()
    results = []
    for df, rate in ((train, code), (test, test["tailnum"].map(rates).fillna(0.25))):
        out = pd.DataFrame({"log_distance": np.log(df["distance"])})
        out["carrier_share"] = df["carrier"].map(shares).fillna(0).to_numpy()
        out["plane_late_rate"] = np.asarray(rate)
        results.append(out)
    return tuple(results)


# %% clock_features: adds-delay [leak]
# Rebuilds the real time from the delay.
def clock_features(train, test):
    def make(df):
        dep = df["sched_dep_time"] // 100 * 60 + df["sched_dep_time"] % 100
        arr = df["sched_arr_time"] // 100 * 60 + df["sched_arr_time"] % 100
        out = pd.DataFrame({"weekday": df["departure"].dt.dayofweek})
        out["minute_of_day"] = dep + df["dep_delay"].clip(-5, 5)
        out["planned_minutes"] = (arr - dep) % 1440
        return out

    return make(train), make(test)


# %% clock_features: overnight-from-actual [leak]
# Tells overnight flights by their real times.
def clock_features(train, test):
    def make(df):
        dep = df["sched_dep_time"] // 100 * 60 + df["sched_dep_time"] % 100
        arr = df["sched_arr_time"] // 100 * 60 + df["sched_arr_time"] % 100
        out = pd.DataFrame({"weekday": df["departure"].dt.dayofweek})
        out["minute_of_day"] = dep
        out["planned_minutes"] = arr - dep + 1440 * (df["arr_time"] < df["dep_time"])
        return out

    return make(train), make(test)


# %% clock_features: day-of-month [wrong]
# The weekday column holds the day of the month.
def clock_features(train, test):
    def make(df):
        dep = df["sched_dep_time"] // 100 * 60 + df["sched_dep_time"] % 100
        arr = df["sched_arr_time"] // 100 * 60 + df["sched_arr_time"] % 100
        out = pd.DataFrame({"weekday": df["departure"].dt.day})
        out["minute_of_day"] = dep
        out["planned_minutes"] = (arr - dep) % 1440
        return out

    return make(train), make(test)


# %% route_features: own-table-shares [leak]
# Test shares come from the other test rows.
def route_features(train, test):
    def make(df):
        out = pd.DataFrame({"from_newark": df["origin"].eq("EWR")})
        out["distance_z"] = (df["distance"] - train["distance"].mean()) / train["distance"].std()
        out["dest_share"] = df["dest"].map(df["dest"].value_counts(normalize=True)).fillna(0)
        return out

    return make(train), make(test)


# %% route_features: unseen-by-batch-size [leak]
# An unseen destination's share depends on the number of test rows.
def route_features(train, test):
    def make(df):
        out = pd.DataFrame({"from_newark": df["origin"].eq("EWR")})
        out["distance_z"] = (df["distance"] - train["distance"].mean()) / train["distance"].std()
        out["dest_share"] = (
            df["dest"]
            .map(train["dest"].value_counts(normalize=True))
            .fillna(1 / (len(train) + len(df)))
        )
        return out

    return make(train), make(test)


# %% route_features: unseen-nan [wrong]
# Unseen destinations become NaN.
def route_features(train, test):
    def make(df):
        out = pd.DataFrame({"from_newark": df["origin"].eq("EWR")})
        out["distance_z"] = (df["distance"] - train["distance"].mean()) / train["distance"].std()
        out["dest_share"] = df["dest"].map(train["dest"].value_counts(normalize=True))
        return out

    return make(train), make(test)


# %% plane_features: constant-in-train [zero] -> feature-lost
def plane_features(train, test):
    own = np.full(len(train), 0.25)
    new = test["tailnum"].map(train.groupby("tailnum")["late"].mean()).fillna(train["late"].mean())
    shares = train["carrier"].value_counts(normalize=True)
    return tuple(
        pd.DataFrame(
            {
                "log_distance": np.log(df["distance"]),
                "carrier_share": df["carrier"].map(shares).fillna(0),
                "plane_late_rate": np.asarray(rate),
            }
        )
        for df, rate in ((train, own), (test, new))
    )


# %% plane_features: noise [zero] -> feature-lost
def plane_features(train, test):
    own, new = np.random.RandomState(0).rand(len(train)), np.zeros(len(test))
    shares = train["carrier"].value_counts(normalize=True)
    return tuple(
        pd.DataFrame(
            {
                "log_distance": np.log(df["distance"]),
                "carrier_share": df["carrier"].map(shares).fillna(0),
                "plane_late_rate": np.asarray(rate),
            }
        )
        for df, rate in ((train, own), (test, new))
    )


# %% plane_features: flight-count [zero] -> feature-lost
def plane_features(train, test):
    counts = train["tailnum"].value_counts()
    own, new = (x["tailnum"].map(counts).fillna(0) for x in (train, test))
    shares = train["carrier"].value_counts(normalize=True)
    return tuple(
        pd.DataFrame(
            {
                "log_distance": np.log(df["distance"]),
                "carrier_share": df["carrier"].map(shares).fillna(0),
                "plane_late_rate": np.asarray(rate),
            }
        )
        for df, rate in ((train, own), (test, new))
    )


# %% plane_features: heavy-smoothing [leak] -> own-label
def plane_features(train, test):
    g = train.groupby("tailnum")["late"]
    own = (g.transform("sum") + 250) / (g.transform("size") + 1000)
    new = test["tailnum"].map(train.groupby("tailnum")["late"].mean()).fillna(train["late"].mean())
    shares = train["carrier"].value_counts(normalize=True)
    return tuple(
        pd.DataFrame(
            {
                "log_distance": np.log(df["distance"]),
                "carrier_share": df["carrier"].map(shares).fillna(0),
                "plane_late_rate": np.asarray(rate),
            }
        )
        for df, rate in ((train, own), (test, new))
    )


# %% plane_features: naive-with-noise [leak] -> own-label
def plane_features(train, test):
    own = (
        train.groupby("tailnum")["late"].transform("mean")
        + np.random.RandomState(0).randn(len(train)) / 10
    )
    new = test["tailnum"].map(train.groupby("tailnum")["late"].mean()).fillna(train["late"].mean())
    shares = train["carrier"].value_counts(normalize=True)
    return tuple(
        pd.DataFrame(
            {
                "log_distance": np.log(df["distance"]),
                "carrier_share": df["carrier"].map(shares).fillna(0),
                "plane_late_rate": np.asarray(rate),
            }
        )
        for df, rate in ((train, own), (test, new))
    )
