import numpy as np
import pandas as pd


# %% plane_features: ten-folds
def plane_features(train, test):
    fold = np.random.default_rng(3).permutation(len(train)) % 10
    code = np.zeros(len(train))
    for f in range(10):
        means = train[fold != f].groupby("tailnum")["late"].mean()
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


# %% plane_features: earlier-matrix
def plane_features(train, test):
    t, k = train["departure"].to_numpy(), pd.factorize(train["tailnum"])[0]
    sees = (k[:, None] == k) & (t[:, None] > t)
    code = (sees @ train["late"].to_numpy(float) + 0.25) / (sees.sum(axis=1) + 1)
    shares = train["carrier"].value_counts(normalize=True)
    rates = train.groupby("tailnum")["late"].mean()
    results = []
    for df, rate in ((train, code), (test, test["tailnum"].map(rates).fillna(0.25))):
        out = pd.DataFrame({"log_distance": np.log(df["distance"])})
        out["carrier_share"] = df["carrier"].map(shares).fillna(0).to_numpy()
        out["plane_late_rate"] = np.asarray(rate)
        results.append(out)
    return tuple(results)


# %% clock_features: timetable
def clock_features(train, test):
    def make(df):
        dep = df["sched_dep_time"] // 100 * 60 + df["sched_dep_time"] % 100
        arr = df["sched_arr_time"] // 100 * 60 + df["sched_arr_time"] % 100
        out = pd.DataFrame({"weekday": df["departure"].dt.dayofweek})
        out["minute_of_day"] = dep
        out["planned_minutes"] = (arr - dep) % 1440
        return out

    return make(train), make(test)


# %% clock_features: row-tuples
def clock_features(train, test):
    def row(r):
        start = r.departure.hour * 60 + r.departure.minute
        h, m = divmod(r.sched_arr_time, 100)
        gap = h * 60 + m - start
        return r.departure.isoweekday(), start, gap + 1440 * (gap < 0)

    names = ["weekday", "minute_of_day", "planned_minutes"]
    return tuple(
        pd.DataFrame([row(r) for r in d.itertuples()], index=d.index, columns=names)
        for d in (train, test)
    )


# %% route_features: fit-on-train
def route_features(train, test):
    def make(df):
        out = pd.DataFrame({"from_newark": df["origin"].eq("EWR")})
        out["distance_z"] = (df["distance"] - train["distance"].mean()) / train["distance"].std()
        out["dest_share"] = df["dest"].map(train["dest"].value_counts(normalize=True)).fillna(0)
        return out

    return make(train), make(test)


# %% route_features: concat-then-counter
def route_features(train, test):
    from collections import Counter
    from sklearn.preprocessing import StandardScaler

    both, n, seen = pd.concat([train, test]), len(train), Counter(train["dest"])
    miles = both[["distance"]].to_numpy(float)
    out = pd.DataFrame(index=both.index)
    out["from_newark"] = [int(o == "EWR") for o in both["origin"]]
    out["distance_z"] = StandardScaler().fit(miles[:n]).transform(miles).ravel()
    out["dest_share"] = [(seen[d] + 1) / (n + len(seen)) for d in both["dest"]]
    return out.iloc[:n], out.iloc[n:]


# %% plane_features: target-encoder
def plane_features(train, test):
    from sklearn.preprocessing import TargetEncoder

    encoder = TargetEncoder(target_type="binary", random_state=0)
    own = encoder.fit_transform(train[["tailnum"]], train["late"])[:, 0]
    new = encoder.transform(test[["tailnum"]])[:, 0]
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


# %% plane_features: two-stratified-folds-full-prior
def plane_features(train, test):
    from sklearn.model_selection import StratifiedKFold

    own = np.zeros(len(train))
    for fit, held in StratifiedKFold(2, shuffle=True, random_state=1).split(train, train["late"]):
        means = train.iloc[fit].groupby("tailnum")["late"].mean()
        own[held] = train["tailnum"].iloc[held].map(means).fillna(train["late"].mean())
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


# %% plane_features: earlier-flights-full-prior
def plane_features(train, test):
    df = train.reset_index(drop=True).sort_values("departure")
    g = df.groupby("tailnum")["late"]
    own = ((g.cumsum() - df["late"] + 20 * df["late"].mean()) / (g.cumcount() + 20)).sort_index()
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


# %% plane_features: first-third-only
def plane_features(train, test):
    early = train["departure"] < train["departure"].quantile(1 / 3)
    means = train[early].groupby("tailnum")["late"].mean()
    own = train["tailnum"].map(means).fillna(0.25).mask(early, 0.25)
    new = test["tailnum"].map(means).fillna(0.25)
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


# %% plane_features: last-three-flights
def plane_features(train, test):
    df = train.reset_index(drop=True).sort_values("departure")
    own = (
        df.groupby("tailnum")["late"]
        .transform(lambda x: x.shift().rolling(3, min_periods=1).mean())
        .fillna(0.25)
        .sort_index()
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
