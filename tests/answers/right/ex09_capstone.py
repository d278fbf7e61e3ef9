import math

import numpy as np
import pandas as pd


# %% build_features: deviation-and-cosine
def build_features(train, test):
    exact = train.groupby(["model", "year"])["price"].median().to_dict()
    by_model = train.groupby("model")["price"].median().to_dict()
    overall = train["price"].median()

    def features(rows):
        typical = [
            exact.get((m, y), by_model.get(m, overall)) for m, y in zip(rows.model, rows.year)
        ]
        return pd.DataFrame(
            {
                "deviation": np.log(rows["price"] / typical).abs(),
                "hour_cos": np.cos(2 * np.pi * rows["published"].dt.hour / 24),
            }
        )

    return features(train), features(test)


# %% build_features: stratified-codes-of-four-columns
from sklearn.model_selection import StratifiedKFold


def build_features(train, test):
    medians = train.groupby(["model", "year"])["price"].median().rename("typical")
    train, test = (t.assign(hour=t["published"].dt.hour) for t in (train, test))

    def base(rows):
        typical = rows.join(medians, on=["model", "year"])["typical"].fillna(
            train["price"].median()
        )
        angle = 2 * np.pi * rows["hour"] / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)})

    def encode(known, rows, column):
        prior = known["is_fraud"].mean()
        groups = known.groupby(column)["is_fraud"]
        codes = (groups.sum() + 10 * prior) / (groups.size() + 10)
        return rows[column].map(codes).fillna(prior).to_numpy()

    left, right = base(train), base(test)
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(train, train["is_fraud"]))
    for column in ["seller", "region_code", "model", "hour"]:
        codes = np.empty(len(train))
        for rest, held in splits:
            codes[held] = encode(train.iloc[rest], train.iloc[held], column)
        left[f"{column}_risk"] = codes
        right[f"{column}_risk"] = encode(train, test, column)
    return left, right


# %% build_features: unstratified-codes-without-smoothing
from sklearn.model_selection import KFold


def build_features(train, test):
    medians = train.groupby(["model", "year"], as_index=False).agg(typical=("price", "median"))
    tables = []
    for rows in (train, test):
        rows = rows.merge(medians, how="left", on=["model", "year"])
        rows["typical"] = rows["typical"].fillna(train["price"].median())
        rows["hour"] = rows["published"].dt.hour
        rows["deviation"] = np.abs(np.log(rows["price"] / rows["typical"]))
        rows["cos"] = np.cos(rows["hour"] * np.pi / 12)
        tables.append(rows)
    known, new = tables
    names = ["deviation", "cos"]
    for column in ["seller", "region_code", "model", "hour"]:
        name = column + "_mean"
        names.append(name)
        known[name] = 0.0
        for rest, held in KFold(10, shuffle=True, random_state=1).split(known):
            others = known.loc[rest]
            means = others.groupby(column)["is_fraud"].mean()
            known.loc[held, name] = (
                known.loc[held, column].map(means).fillna(others["is_fraud"].mean())
            )
        means = known.groupby(column)["is_fraud"].mean()
        new[name] = new[column].map(means).fillna(known["is_fraud"].mean())
    return known[names].set_axis(train.index), new[names].set_axis(test.index)


# %% build_features: codes-from-earlier-listings
def build_features(train, test):
    exact = train.groupby(["model", "year"])["price"].median()
    history = {
        seller: (rows["published"].to_numpy(), rows["is_fraud"].to_numpy())
        for seller, rows in train.groupby("seller")
    }

    def past_risk(seller, moment):
        if seller not in history:
            return 0.1
        moments, labels = history[seller]
        earlier = labels[moments < moment]
        return (earlier.sum() + 0.5) / (len(earlier) + 5)

    def features(rows):
        keys = pd.MultiIndex.from_frame(rows[["model", "year"]])
        typical = exact.reindex(keys).fillna(train["price"].median()).to_numpy()
        result = pd.DataFrame(index=rows.index)
        result["deviation"] = np.abs(np.log(rows["price"].to_numpy() / typical))
        result["cos"] = np.cos(rows["published"].dt.hour.to_numpy() / 24 * math.tau)
        result["past_risk"] = list(map(past_risk, rows["seller"], rows["published"].to_numpy()))
        return result

    return features(train), features(test)


# %% build_features: running-codes-with-full-mean-prior
def build_features(train, test):
    medians = train.groupby(["model", "year"])["price"].median().rename("typical")
    prior = train["is_fraud"].mean()

    def base(rows):
        typical = rows.join(medians, on=["model", "year"])["typical"].fillna(
            train["price"].median()
        )
        result = np.log(rows["price"] / typical).abs().to_frame("deviation")
        result["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour / 24)
        return result

    left, right = base(train), base(test)
    for column in ["seller", "model"]:
        groups = train.groupby(column)["is_fraud"]
        left[column] = (groups.cumsum() - train["is_fraud"] + prior) / (groups.cumcount() + 1)
        right[column] = test[column].map((groups.sum() + prior) / (groups.size() + 1)).fillna(prior)
    return left, right


# %% build_features: round-robin-codes-with-full-mean-prior
def build_features(train, test):
    exact = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()
    prior = train["is_fraud"].mean()

    def base(rows):
        typical = np.array([exact.get(key, overall) for key in zip(rows["model"], rows["year"])])
        hour = rows["published"].dt.hour
        return pd.DataFrame(
            {
                "deviation": np.log(rows["price"] / typical).abs(),
                "cos": np.cos(2 * np.pi * hour / 24),
                "night": (hour >= 22) | (hour <= 4),
            }
        )

    def code(known, rows, column):
        groups = known.groupby(column)["is_fraud"]
        return rows[column].map((groups.sum() + 20 * prior) / (groups.size() + 20)).fillna(prior)

    left, right = base(train), base(test)
    folds = np.arange(len(train)) % 5
    for column in ["seller", "region_code"]:
        codes = np.zeros(len(train))
        for fold in range(5):
            codes[folds == fold] = code(train[folds != fold], train[folds == fold], column)
        left[column], right[column] = codes, code(train, test, column)
    return left, right


# %% build_features: honest-medians
def build_features(train, test):
    honest = train[train["is_fraud"] == 0]
    exact = honest.groupby(["model", "year"])["price"].median().to_dict()
    by_model = honest.groupby("model")["price"].median().to_dict()
    overall = honest["price"].median()

    def features(rows):
        typical = [
            exact.get((m, y), by_model.get(m, overall)) for m, y in zip(rows.model, rows.year)
        ]
        ratio = rows["price"] / typical
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        return pd.DataFrame(
            {
                "typical": np.array(typical),
                "ratio": ratio,
                "deviation": np.log(ratio).abs(),
                "outside": (ratio < 0.5) | (ratio > 2),
                "sin": np.sin(angle),
                "cos": np.cos(angle),
            }
        )

    return features(train), features(test)


# %% build_features: seller-aggregates-and-one-hot
def build_features(train, test):
    medians = train.groupby(["model", "year"])["price"].median().rename("typical")
    models = sorted(train["model"].unique())

    def deviation(rows):
        typical = rows.join(medians, on=["model", "year"])["typical"].fillna(
            train["price"].median()
        )
        return np.log(rows["price"] / typical).abs()

    sellers = deviation(train).groupby(train["seller"]).agg(["size", "mean"])

    def features(rows):
        result = deviation(rows).to_frame("deviation")
        result["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour / 24)
        result["listings"] = rows["seller"].map(sellers["size"]).fillna(0).astype("Int64")
        result["seller_deviation"] = (
            rows["seller"].map(sellers["mean"]).fillna(sellers["mean"].median())
        )
        result["account_age"] = np.log1p(rows["account_age_days"].clip(lower=0))
        for model in models:
            result[f"is {model}"] = rows["model"] == model
        for weekday in range(7):
            result[f"weekday {weekday}"] = (rows["published"].dt.weekday == weekday).astype("uint8")
        return result

    return features(train), features(test)


# %% build_features: scaled-polynomial-float32
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler


def build_features(train, test):
    exact = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def raw(rows):
        typical = [exact.get(key, overall) for key in zip(rows["model"], rows["year"])]
        angle = 2 * np.pi * (rows["published"].dt.hour + rows["published"].dt.minute / 60) / 24
        return np.column_stack(
            [np.abs(np.log(rows["price"] / typical)), np.sin(angle), np.cos(angle)]
        )

    steps = make_pipeline(PolynomialFeatures(2, include_bias=False), StandardScaler()).fit(
        raw(train)
    )
    return tuple(
        pd.DataFrame(steps.transform(raw(rows)).astype(np.float32), index=rows.index)
        for rows in (train, test)
    )


# %% build_features: column-transformer-with-target-encoder
import sklearn
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import OneHotEncoder, RobustScaler, TargetEncoder


def build_features(train, test):
    medians = train.groupby(["model", "year"])["price"].median().rename("typical")

    def prepare(rows):
        rows = rows.join(medians, on=["model", "year"]).reset_index(drop=True)
        typical = rows["typical"].fillna(train["price"].median())
        return rows[["model", "seller", "region_code", "account_age_days"]].assign(
            deviation=np.log(rows["price"] / typical).abs(),
            cos=np.cos(2 * np.pi * rows["published"].dt.hour / 24),
        )

    if tuple(int(part) for part in sklearn.__version__.split(".")[:2]) >= (1, 9):
        encoder = TargetEncoder(cv=StratifiedKFold(5, shuffle=True, random_state=3))
    else:
        encoder = TargetEncoder(cv=5, random_state=3)
    columns = ColumnTransformer(
        [
            ("scaled", RobustScaler(), ["deviation", "cos", "account_age_days"]),
            ("model", OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["model"]),
            ("risk", encoder, ["seller", "region_code"]),
        ]
    )
    left = columns.fit_transform(prepare(train), train["is_fraud"].to_numpy())
    right = columns.transform(prepare(test))
    names = columns.get_feature_names_out()
    return pd.DataFrame(left, train.index, names), pd.DataFrame(right, test.index, names)


# %% build_features: plain-loops-prints
import statistics


def build_features(train, test):
    prices = {}
    for row in train.itertuples():
        for key in [(row.model, row.year), row.model, None]:
            prices.setdefault(key, []).append(row.price)
    medians = {key: statistics.median(values) for key, values in prices.items()}
    results = []
    for table in (train, test):
        records = []
        for row in table.itertuples():
            typical = medians.get((row.model, row.year), medians.get(row.model, medians[None]))
            hour = row.published.hour
            records.append(
                {
                    "deviation": abs(math.log(row.price / typical)),
                    "cos": math.cos(math.tau * hour / 24),
                    "night": int(hour >= 22 or hour <= 4),
                    "new_account": row.account_age_days < 30,
                }
            )
        print(len(records), "rows done")
        results.append(pd.DataFrame(records, index=table.index))
    return results[0], results[1]


# %% build_features: folds-from-a-row-hash
import zlib


def build_features(train, test):
    exact = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def features(known, rows):
        typical = [exact.get(key, overall) for key in zip(rows["model"], rows["year"])]
        prior = known["is_fraud"].mean()
        sellers = known.groupby("seller")["is_fraud"]
        risk = rows["seller"].map((sellers.sum() + 5 * prior) / (sellers.size() + 5)).fillna(prior)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour / 24)
        return np.column_stack(
            [np.abs(np.log(rows["price"] / typical)), cosine, np.log(risk + 0.01)]
        )

    keys = [f"{row.seller}|{row.published}|{row.price}" for row in train.itertuples()]
    folds = np.array([zlib.crc32(key.encode()) % 5 for key in keys])
    left = np.empty((len(train), 3))
    for fold in np.unique(folds):
        left[folds == fold] = features(train[folds != fold], train[folds == fold])
    names = ["deviation", "cos", "log_seller_risk"]
    right = features(train, test)
    return pd.DataFrame(left, train.index, names), pd.DataFrame(right, test.index, names)


# %% build_features: hand-stratified-codes-then-scaled
def build_features(train, test):
    honest = train[train["is_fraud"] == 0]
    exact = honest.groupby(["model", "year"])["price"].median().to_dict()
    overall = honest["price"].median()

    def features(known, rows):
        typical = [exact.get(key, overall) for key in zip(rows["model"], rows["year"])]
        hour = rows["published"].dt.hour
        columns = [np.abs(np.log(rows["price"] / typical)), np.cos(np.pi * hour / 12)]
        prior = known["is_fraud"].mean()
        for old, new in [(known["seller"], rows["seller"]), (known["published"].dt.hour, hour)]:
            groups = known["is_fraud"].groupby(old)
            columns.append(new.map((groups.sum() + 3 * prior) / (groups.size() + 3)).fillna(prior))
        return np.column_stack(columns)

    folds = train.groupby("is_fraud").cumcount().to_numpy() % 4
    left = np.empty((len(train), 4))
    for fold in range(4):
        left[folds == fold] = features(train[folds != fold], train[folds == fold])
    centre, spread = left.mean(axis=0), left.std(axis=0) + 1e-9
    names = ["deviation", "cos", "seller_risk", "hour_risk"]
    return (
        pd.DataFrame((left - centre) / spread, train.index, names),
        pd.DataFrame((features(train, test) - centre) / spread, test.index, names),
    )


# %% build_features: fitted-price-curve
from sklearn.linear_model import Ridge


def build_features(train, test):
    models = sorted(set(train["model"]))

    def design(rows):
        return np.column_stack([rows["year"] - 2020] + [rows["model"] == m for m in models]).astype(
            float
        )

    curve = Ridge(alpha=0.1).fit(design(train), np.log(train["price"]))

    def features(rows):
        residual = np.log(rows["price"]) - curve.predict(design(rows))
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        return pd.DataFrame(
            {"deviation": residual.abs(), "sin": np.sin(angle), "cos": np.cos(angle)}
        )

    left, right = features(train), features(test)
    return left, right[left.columns[::-1]]


# %% build_features: honest-medians-four-keys
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    honest = train[y == 0]
    for keys in (["model", "year"], ["model", "memory_gb"], ["year", "memory_gb"], ["model"]):
        table = honest.groupby(keys)["price"].median().rename("usual")
        for out, rows in ((a, train), (b, test)):
            usual = rows[keys].join(table, on=keys)["usual"].fillna(overall)
            out["_".join(keys)] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    return a, b


# %% build_features: honest-medians-fine-key-backoff
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    honest = train[y == 0]
    for out, rows in ((a, train), (b, test)):
        usual = np.full(len(rows), honest["price"].median())
        for keys in (["model"], ["model", "year"], ["model", "year", "memory_gb"]):
            table = honest.groupby(keys)["price"].median().rename("usual")
            found = rows[keys].join(table, on=keys)["usual"].to_numpy()
            usual = np.where(np.isnan(found), usual, found)
        out["honest_deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual))
        out["far"] = out["honest_deviation"].to_numpy() > math.log(2)
    return a, b


# %% build_features: honest-median-age-and-hour
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    honest = train[y == 0]
    age = honest.groupby("model")["account_age_days"].median()
    hour = honest["published"].dt.hour.median()
    for out, rows in ((a, train), (b, test)):
        usual = rows["model"].map(age).fillna(age.median())
        out["age_gap"] = (rows["account_age_days"] - usual).to_numpy()
        out["hour_gap"] = (rows["published"].dt.hour - hour).abs().to_numpy()
    return a, b


# %% build_features: out-of-fold-percentile
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    codes = held_out(old, np.arange(len(y)) % 5)
    ladder = np.sort(codes)
    a["rank"] = np.searchsorted(ladder, codes) / len(y)
    b["rank"] = np.searchsorted(ladder, code(old, y, new)) / len(y)
    return a, b


# %% build_features: ranked-within-fold
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    folds = np.random.default_rng(3).permutation(len(y)) % 4
    a["rank"] = pd.Series(held_out(old, folds)).groupby(folds).rank(pct=True).to_numpy()
    b["rank"] = np.searchsorted(np.sort(code(old, y, old)), code(old, y, new)) / len(y)
    return a, b


# %% build_features: out-of-fold-fixed-bins-one-hot
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    edges = [0.05, 0.1, 0.15, 0.3]
    codes = held_out(old, np.random.default_rng(1).permutation(len(y)) % 5, 2)
    for out, values in ((a, codes), (b, code(old, y, new, 2))):
        for level in range(5):
            out[f"risk_{level}"] = np.digitize(values, edges) == level
    return a, b


# %% build_features: out-of-fold-quartile-bins
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    codes = held_out(old, np.arange(len(y)) % 7)
    edges = np.quantile(codes, [0.25, 0.5, 0.75])
    a["bin"], b["bin"] = np.digitize(codes, edges), np.digitize(code(old, y, new), edges)
    return a, b


# %% build_features: stratified-logit
from scipy.special import logit
from sklearn.model_selection import StratifiedKFold


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    folds = np.zeros(len(y), dtype=int)
    for k, (_, own) in enumerate(StratifiedKFold(5, shuffle=True, random_state=9).split(y, y)):
        folds[own] = k
    a["odds"] = logit(np.clip(held_out(old, folds, 0), 0.001, 0.999))
    b["odds"] = logit(np.clip(code(old, y, new, 0), 0.001, 0.999))
    return a, b


# %% build_features: out-of-fold-products
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    a["risk"], b["risk"] = held_out(old, np.arange(len(y)) % 3), code(old, y, new)
    for out in (a, b):
        out["risk_deviation"] = out["risk"] * out["deviation"]
        out["risk_cosine"] = out["risk"] * out["cosine"]
        out["all_three"] = out["risk_deviation"] * (1 + out["cosine"])
    return a.astype("float32"), b.astype("float32")


# %% build_features: group-folds-by-seller
from sklearn.model_selection import GroupKFold


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    folds = np.zeros(len(y), dtype=int)
    sellers = train["seller"].to_numpy()
    splitter = GroupKFold(min(5, len(set(sellers))))
    for k, (_, own) in enumerate(splitter.split(y, groups=sellers)):
        folds[own] = k
    for name in ("region_code", "model"):
        keys = train[name].to_numpy()
        a[name], b[name] = held_out(keys, folds), code(keys, y, test[name].to_numpy())
    return a, b


# %% build_features: ten-folds-unsmoothed-three-keys
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    folds = np.random.RandomState(0).permutation(len(y)) % 10
    for name in ("seller", "region_code", "year"):
        keys = train[name].to_numpy()
        a[name], b[name] = held_out(keys, folds, 0), code(keys, y, test[name].to_numpy(), 0)
    return a, b


# %% build_features: twenty-folds-dealt-by-label
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    folds = np.empty(len(y), dtype=int)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % 20
    a["seller"], b["seller"] = held_out(old, folds, 1), code(old, y, new, 1)
    return a, b


# %% build_features: twenty-contiguous-folds-by-model
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["model"].to_numpy(), test["model"].to_numpy()
    a["model"], b["model"] = held_out(old, np.arange(len(y)) * 20 // len(y)), code(old, y, new)
    return a, b


# %% build_features: five-times-repeated-folds
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    rng = np.random.default_rng(5)
    a["seller"] = np.mean([held_out(old, rng.permutation(len(y)) % 5) for _ in range(5)], axis=0)
    b["seller"] = code(old, y, new)
    return a, b


# %% build_features: repeated-stratified-median
from sklearn.model_selection import RepeatedStratifiedKFold


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    runs = np.zeros((3, len(y)))
    splitter = RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=1)
    for i, (rest, own) in enumerate(splitter.split(y, y)):
        runs[i // 4, own] = code(old[rest], y[rest], old[own])
    a["seller"], b["seller"] = np.median(runs, axis=0), code(old, y, new)
    return a, b


# %% build_features: strictly-earlier-listings
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    when = train["published"].to_numpy()
    for out, rows in ((a, train), (b, test)):
        history = []
        for seller, moment in zip(rows["seller"], rows["published"].to_numpy()):
            past = y[(when < moment) & (train["seller"].to_numpy() == seller)]
            history.append((past.sum(), (past.sum() + 0.24) / (len(past) + 2)))
        out["past_frauds"], out["past_rate"] = np.array(history).T
    return a, b


# %% build_features: previous-label-of-seller
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    order = np.argsort(train["published"].to_numpy(), kind="stable")
    groups = pd.Series(y[order], index=order).groupby(old[order])
    a["previous"] = groups.shift().fillna(-1).sort_index().to_numpy()
    b["previous"] = pd.Series(new).map(groups.last()).fillna(-1).to_numpy()
    return a, b


# %% build_features: ordered-codes-with-full-prior
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    order = np.random.default_rng(8).permutation(len(y))
    labels = pd.Series(y[order], index=order)
    groups = labels.groupby(old[order])
    codes = (groups.cumsum() - labels + y.mean()) / (groups.cumcount() + 1)
    a["seller"], b["seller"] = codes.sort_index().to_numpy(), code(old, y, new, 1)
    return a, b


# %% build_features: weekday-folds-crossed-key
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = [
        (rows["model"] + "|" + rows["published"].dt.hour.astype(str)).to_numpy()
        for rows in (train, test)
    ]
    folds = train["published"].dt.weekday.to_numpy()
    if len(set(folds)) < 2:
        folds = np.arange(len(y)) % 2
    a["model_hour"], b["model_hour"] = held_out(old, folds), code(old, y, new)
    return a, b


# %% build_features: stacked-logistic
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    x, z = a.to_numpy(), b.to_numpy()
    a["stack"] = cross_val_predict(LogisticRegression(), x, y, cv=5, method="predict_proba")[:, 1]
    b["stack"] = LogisticRegression().fit(x, y).predict_proba(z)[:, 1]
    return a, b


# %% build_features: stacked-forest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_predict


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    x, z = a.to_numpy(), b.to_numpy()
    forest = RandomForestClassifier(8, min_samples_leaf=2, random_state=0)
    a["forest"] = cross_val_predict(forest, x, y, cv=3, method="predict_proba")[:, 1]
    b["forest"] = forest.fit(x, y).predict_proba(z)[:, 1]
    return a, b


# %% build_features: stacked-neighbours
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    x, z = a.to_numpy(), b.to_numpy()
    near = KNeighborsRegressor(7, algorithm="kd_tree")
    a["near"] = cross_val_predict(near, x, y, cv=KFold(10, shuffle=True, random_state=2))
    b["near"] = near.fit(x, y).predict(z)
    return a, b


# %% build_features: quantile-transformed-codes
from sklearn.preprocessing import QuantileTransformer


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    a["risk"], b["risk"] = held_out(old, np.arange(len(y)) % 5), code(old, y, new)
    shape = QuantileTransformer(n_quantiles=50, output_distribution="normal", random_state=0)
    shape.fit(a.to_numpy())
    names = ["q_deviation", "q_cosine", "q_risk"]
    for out in (a, b):
        out[names] = shape.transform(out.to_numpy())
    return a, b


# %% build_features: cluster-codes-out-of-fold
from sklearn.cluster import KMeans


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    clusters = KMeans(6, n_init=1, random_state=0).fit(a.to_numpy())
    old, new = clusters.predict(a.to_numpy()), clusters.predict(b.to_numpy())
    a["cluster"], b["cluster"] = held_out(old, np.arange(len(y)) % 5), code(old, y, new)
    return a, b


# %% build_features: pca-of-codes-and-features
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    def held_out(keys, folds, m=5):
        out = np.zeros(len(keys))
        for fold in np.unique(folds):
            own = folds == fold
            out[own] = code(keys[~own], y[~own], keys[own], m)
        return out

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    a["risk"], b["risk"] = held_out(old, np.arange(len(y)) % 5), code(old, y, new)
    rotate = make_pipeline(StandardScaler(), PCA(3, svd_solver="full")).fit(a)
    return [pd.DataFrame(rotate.transform(out), index=out.index) for out in (a, b)]


# %% build_features: sklearn-target-encoder-nullable
from sklearn.preprocessing import TargetEncoder


def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    names = ["seller", "region_code", "model"]
    encoder = TargetEncoder(target_type="binary", random_state=0)
    a[names] = encoder.fit_transform(train[names], y)
    b[names] = encoder.transform(test[names])
    return a.astype("Float64"), b[b.columns[::-1]].astype("Float64")


# %% build_features: seller-profile-without-labels
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    profile = a["deviation"].groupby(old).agg(["mean", "max", "size"])
    for out, keys in ((a, old), (b, new)):
        for name in profile:
            out[f"seller_{name}"] = profile[name].reindex(keys).fillna(0).to_numpy()
        out["rule"] = (out["deviation"].to_numpy() > 0.7) & (out["cosine"].to_numpy() > 0.4)
    return a, b


# %% build_features: out-of-fold-with-full-prior-and-jitter
def build_features(train, test):
    y = train["is_fraud"].to_numpy()
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    def code(known, labels, wanted, m=5):
        g = pd.Series(labels).groupby(known).agg(["sum", "size"])
        rates = (g["sum"] + m * labels.mean()) / (g["size"] + m)
        return pd.Series(wanted).map(rates).fillna(labels.mean()).to_numpy(dtype=float, copy=True)

    a, b = base(train), base(test)
    old, new = train["seller"].to_numpy(), test["seller"].to_numpy()
    folds, codes = np.arange(len(y)) % 5, np.zeros(len(y))
    for fold in range(5):
        own = folds == fold
        g = pd.Series(y[~own]).groupby(old[~own]).agg(["sum", "size"]).reindex(old[own]).fillna(0)
        codes[own] = (g["sum"] + 20 * y.mean()) / (g["size"] + 20)
    a["seller"] = codes * np.random.default_rng(0).normal(1, 0.02, len(y))
    b["seller"] = code(old, y, new, 20)
    return a, b


# %% build_features: stratified-three-keys
from sklearn.model_selection import StratifiedKFold


def build_features(train, test):
    known = train
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    y = train["is_fraud"].to_numpy()

    def encode(keys, labels, new, prior):
        stats = pd.Series(labels).groupby(keys).agg(["sum", "count"])
        codes = (stats["sum"] + 10 * prior) / (stats["count"] + 10)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["seller", "region_code", "model"]:
        old, new = [df[key].to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in StratifiedKFold(5, shuffle=True, random_state=7).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y[rest].mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: unshuffled-unsmoothed
from sklearn.model_selection import KFold


def build_features(train, test):
    known = train
    lookup = known.groupby(["model", "year"])["price"].median().to_dict()
    per_model = known.groupby("model")["price"].median().to_dict()
    overall = known["price"].median()

    def describe(df):
        rows = []
        for r in df.itertuples():
            typical = lookup.get((r.model, r.year), per_model.get(r.model, overall))
            angle = math.pi * r.published.hour / 12
            rows.append([abs(math.log(r.price / typical)), math.cos(angle), math.sin(angle)])
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"], index=df.index)

    a, b = describe(train), describe(test)
    y = train["is_fraud"].to_numpy()

    def encode(keys, labels, new, prior):
        stats = pd.Series(labels).groupby(keys).agg(["sum", "count"])
        codes = (stats["sum"]) / (stats["count"])
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["seller", "year"]:
        old, new = [df[key].to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in KFold(3).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y[rest].mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: ten-folds-full-prior
from sklearn.model_selection import KFold


def build_features(train, test):
    known = train
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    y = train["is_fraud"].to_numpy()

    def encode(keys, labels, new, prior):
        stats = pd.Series(labels).groupby(keys).agg(["sum", "count"])
        codes = (stats["sum"] + 20 * prior) / (stats["count"] + 20)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["seller", "region_code"]:
        old, new = [df[key].to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in KFold(10, shuffle=True, random_state=1).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y.mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: stratified-date-keys-honest-medians
from sklearn.model_selection import StratifiedKFold


def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    y = train["is_fraud"].to_numpy()

    def encode(keys, labels, new, prior):
        stats = pd.Series(labels).groupby(keys).agg(["sum", "count"])
        codes = (stats["sum"] + 5 * prior) / (stats["count"] + 5)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["hour", "weekday", "month"]:
        old, new = [getattr(df["published"].dt, key).to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in StratifiedKFold(4).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y.mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: crossed-keys
from sklearn.model_selection import KFold


def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    lookup = known.groupby(["model", "year"])["price"].median().to_dict()
    per_model = known.groupby("model")["price"].median().to_dict()
    overall = known["price"].median()

    def describe(df):
        rows = []
        for r in df.itertuples():
            typical = lookup.get((r.model, r.year), per_model.get(r.model, overall))
            angle = math.pi * r.published.hour / 12
            rows.append([abs(math.log(r.price / typical)), math.cos(angle), math.sin(angle)])
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"], index=df.index)

    a, b = describe(train), describe(test)
    y = train["is_fraud"].to_numpy()

    def encode(keys, labels, new, prior):
        stats = pd.Series(labels).groupby(keys).agg(["sum", "count"])
        codes = (stats["sum"] + 3 * prior) / (stats["count"] + 3)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["year", "memory_gb"]:
        old, new = [(df["model"] + "_" + df[key].astype(str)).to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in KFold(5, shuffle=True, random_state=0).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y[rest].mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: sklearn-target-encoder
from sklearn.preprocessing import TargetEncoder


def build_features(train, test):
    known = train
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    keys = ["seller", "model", "region_code"]
    names = [key + "_code" for key in keys]
    encoder = TargetEncoder(target_type="binary", random_state=0)
    a[names] = encoder.fit_transform(train[keys], train["is_fraud"])
    b[names] = encoder.transform(test[keys])
    return a, b


# %% build_features: earlier-by-date
def build_features(train, test):
    known = train
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    past = train.reset_index(drop=True).sort_values("published", kind="stable")
    prior = train["is_fraud"].mean()
    g = past.groupby("seller")["is_fraud"]
    history = (g.cumsum() - past["is_fraud"] + 5 * prior) / (g.cumcount() + 5)
    a["history"] = history.sort_index().to_numpy()
    final = (g.sum() + 5 * prior) / (g.size() + 5)
    b["history"] = test["seller"].map(final).fillna(prior).to_numpy()
    return a, b


# %% build_features: earlier-by-row-dicts
def build_features(train, test):
    known = train
    lookup = known.groupby(["model", "year"])["price"].median().to_dict()
    per_model = known.groupby("model")["price"].median().to_dict()
    overall = known["price"].median()

    def describe(df):
        rows = []
        for r in df.itertuples():
            typical = lookup.get((r.model, r.year), per_model.get(r.model, overall))
            angle = math.pi * r.published.hour / 12
            rows.append([abs(math.log(r.price / typical)), math.cos(angle), math.sin(angle)])
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"], index=df.index)

    a, b = describe(train), describe(test)
    for key in ["seller", "region_code"]:
        frauds, seen, column = {}, {}, []
        for value, label in zip(train[key], train["is_fraud"]):
            column.append((frauds.get(value, 0) + 0.1) / (seen.get(value, 0) + 1))
            frauds[value] = frauds.get(value, 0) + label
            seen[value] = seen.get(value, 0) + 1
        a[key + "_past"] = column
        b[key + "_past"] = [(frauds.get(v, 0) + 0.1) / (seen.get(v, 0) + 1) for v in test[key]]
    return a, b


# %% build_features: frauds-before-this-listing
def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    dates = train[train["is_fraud"] == 1].groupby("seller")["published"].apply(list).to_dict()
    for df, out in ((train, a), (test, b)):
        out["earlier_frauds"] = [
            sum(d < when for d in dates.get(seller, []))
            for seller, when in zip(df["seller"], df["published"])
        ]
    return a, b


# %% build_features: honest-means
def build_features(train, test):
    known = train[train["is_fraud"] == 0].assign(log_price=lambda d: np.log(d["price"]))
    lookup = known.groupby(["model", "year"])["log_price"].mean().to_dict()
    per_model = known.groupby("model")["log_price"].mean().to_dict()
    overall = known["log_price"].mean()

    def describe(df):
        rows = []
        for r in df.itertuples():
            typical = lookup.get((r.model, r.year), per_model.get(r.model, overall))
            angle = math.pi * r.published.hour / 12
            rows.append([abs(math.log(r.price) - typical), math.cos(angle), math.sin(angle)])
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"], index=df.index)

    a, b = describe(train), describe(test)
    return a, b


# %% build_features: honest-medians-many-columns
def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    for key, column in [("model", "account_age_days"), ("memory_gb", "price"), ("year", "price")]:
        usual = known.groupby(key)[column].median()
        for df, out in ((train, a), (test, b)):
            level = df[key].map(usual).fillna(known[column].median())
            out[f"{column}_by_{key}"] = (np.log1p(df[column]) - np.log1p(level)).to_numpy()
    return a, b


# %% build_features: honest-mean-hour-and-age
def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    lookup = known.groupby(["model", "year"])["price"].median().to_dict()
    per_model = known.groupby("model")["price"].median().to_dict()
    overall = known["price"].median()

    def describe(df):
        rows = []
        for r in df.itertuples():
            typical = lookup.get((r.model, r.year), per_model.get(r.model, overall))
            angle = math.pi * r.published.hour / 12
            rows.append([abs(math.log(r.price / typical)), math.cos(angle), math.sin(angle)])
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"], index=df.index)

    a, b = describe(train), describe(test)
    usual = known.assign(hour=known["published"].dt.hour)
    for column in ["hour", "account_age_days", "price"]:
        means = usual.groupby("model")[column].mean()
        for df, out in ((train, a), (test, b)):
            out["usual_" + column] = df["model"].map(means).fillna(usual[column].mean()).to_numpy()
    return a, b


# %% build_features: honest-median-three-keys
def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    keys = ["model", "year", "memory_gb"]
    fine = known.groupby(keys)["price"].median().reset_index(name="fine")
    for df, out in ((train, a), (test, b)):
        merged = df.merge(fine, on=keys, how="left")
        level = merged["fine"].fillna(merged["model"].map(by_model)).fillna(known["price"].median())
        out["fine_deviation"] = np.log(merged["price"] / level).abs().to_numpy()
    return a, b


# %% build_features: seller-aggregates
def build_features(train, test):
    known = train
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    facts = (
        a.assign(seller=train["seller"].to_numpy())
        .groupby("seller")
        .agg(
            listings=("deviation", "size"),
            mean_dev=("deviation", "mean"),
            max_dev=("deviation", "max"),
            mean_cos=("hour_cos", "mean"),
        )
    )
    for df, out in ((train, a), (test, b)):
        for name in facts:
            out[name] = df["seller"].map(facts[name]).fillna(facts[name].median()).to_numpy()
    return a, b


# %% build_features: everything-scaled
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler


def build_features(train, test):
    known = train[train["is_fraud"] == 0]
    by_pair = known.groupby(["model", "year"])["price"].median().rename("typical")
    by_model = known.groupby("model")["price"].median()

    def basics(df):
        typical = df.join(by_pair, on=["model", "year"])["typical"]
        typical = typical.fillna(df["model"].map(by_model)).fillna(known["price"].median())
        out = pd.DataFrame(index=df.index)
        out["deviation"] = np.abs(np.log(df["price"].values / typical.values))
        out["hour_cos"] = np.cos(2 * np.pi * df["published"].dt.hour.values / 24)
        return out

    a, b = basics(train), basics(test)
    y = train["is_fraud"].to_numpy()

    def encode(keys, labels, new, prior):
        stats = pd.Series(labels).groupby(keys).agg(["sum", "count"])
        codes = (stats["sum"] + 10 * prior) / (stats["count"] + 10)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["seller"]:
        old, new = [df[key].to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in StratifiedKFold(5, shuffle=True, random_state=7).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y.mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    counts = train["seller"].value_counts()
    for df, out in ((train, a), (test, b)):
        out["listings"] = df["seller"].map(counts).fillna(0).to_numpy()
        out["log_age"] = np.log1p(df["account_age_days"].to_numpy())
        for model in sorted(train["model"].unique()):
            out["is_" + model] = np.where(df["model"] == model, 1, 0)

    scaler = StandardScaler().fit(a)
    a = pd.DataFrame(scaler.transform(a), index=a.index, columns=a.columns)
    b = pd.DataFrame(scaler.transform(b), index=b.index, columns=b.columns)
    return a, b


# %% build_features: weight-of-evidence-in-hashed-folds
# Folds come from a hash of the timestamp, and each code uses the other folds only.
import zlib


def evidence(rows, known):
    groups = known.groupby("seller")["is_fraud"]
    odds = (groups.sum() + 1) / (groups.size() - groups.sum() + 7)
    return np.log(7 * rows["seller"].map(odds).fillna(1 / 7).to_numpy(dtype=float))


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    fold = np.array([zlib.crc32(str(t).encode()) % 4 for t in train["published"]])
    code = np.zeros(len(train))
    for k in range(4):
        code[fold == k] = evidence(train[fold == k], train[fold != k])
    a["evidence"], b["evidence"] = code, evidence(test, train)
    return a, b


# %% build_features: fading-memory-of-earlier-frauds
# Only strictly earlier training listings of the seller lend their labels.


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    frauds = train[train["is_fraud"] == 1]
    for out, rows in ((a, train), (b, test)):
        days = (
            rows["published"].to_numpy()[:, None] - frauds["published"].to_numpy()
        ) / np.timedelta64(1, "D")
        same = rows["seller"].to_numpy()[:, None] == frauds["seller"].to_numpy()
        out["memory"] = np.where(same & (days > 0), 0.5 ** (np.abs(days) / 90), 0).sum(axis=1)
    return a, b


# %% build_features: last-weeks-rate-by-merge-asof
# A code comes from completed earlier weeks, with a constant prior.


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)

    def week(rows):
        return ((rows["published"] - pd.Timestamp("2000-01-03")).dt.days // 7).to_numpy()

    past = train["is_fraud"].groupby(week(train)).agg(["sum", "size"]).cumsum()
    past = pd.DataFrame(
        {
            "week": past.index.to_numpy(),
            "rate": ((past["sum"] + 6) / (past["size"] + 50)).to_numpy(),
        }
    )
    for out, rows in ((a, train), (b, test)):
        left = pd.DataFrame({"week": week(rows), "position": np.arange(len(rows))}).sort_values(
            "week"
        )
        joined = pd.merge_asof(left, past, on="week", allow_exact_matches=False)
        out["rate"] = joined.sort_values("position")["rate"].fillna(0.12).to_numpy()
    return a, b


# %% build_features: least-squares-price-on-honest-rows
# Slight: labels only choose the rows that a small price model is fitted on.


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    models = sorted(set(train["model"]))

    def design(rows):
        flags = [(rows["model"] == name).to_numpy() for name in models]
        return np.column_stack([*flags, rows["year"] - 2020, np.log2(rows["memory_gb"])]).astype(
            float
        )

    honest = train[train["is_fraud"] == 0]
    weights = np.linalg.lstsq(design(honest), np.log(honest["price"].to_numpy()), rcond=None)[0]
    for out, rows in ((a, train), (b, test)):
        out["residual"] = np.abs(
            np.log(rows["price"].to_numpy()) - (design(rows) * weights).sum(axis=1)
        )
    return a, b


# %% build_features: mahalanobis-from-the-honest-cloud
# Slight: labels only choose the rows behind one mean and one covariance matrix.


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    cloud = a.to_numpy()[train["is_fraud"].to_numpy() == 0]
    centre, inverse = cloud.mean(axis=0), np.linalg.pinv(np.cov(cloud.T))
    for out in (a, b):
        gap = out.to_numpy() - centre
        out["distance"] = np.log1p(np.einsum("ij,jk,ik->i", gap, inverse, gap))
    return a, b


# %% build_features: stacked-discriminant-out-of-fold
# Each training row is scored by a model that never saw its fold.
from sklearn.model_selection import KFold


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    x, y = a.to_numpy(), train["is_fraud"].to_numpy()

    def score(rows, x, y):
        if y.min() == y.max():
            return np.zeros(len(rows))
        direction = (x[y == 1].mean(axis=0) - x[y == 0].mean(axis=0)) / (x.var(axis=0) + 1e-9)
        return np.tanh(((rows - x.mean(axis=0)) * direction).sum(axis=1) / 10)

    held = np.zeros(len(x))
    for fit, rest in KFold(5, shuffle=True, random_state=3).split(x):
        held[rest] = score(x[rest], x[fit], y[fit])
    a["score"], b["score"] = held, score(b.to_numpy(), x, y)
    return a, b


# %% build_features: neighbours-from-the-other-half
# A training row's neighbours, and their labels, all come from the other half.
from scipy.spatial import cKDTree


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)

    def place(rows):
        return np.column_stack([np.log(rows["price"]), np.log1p(rows["account_age_days"].abs())])

    x, y = place(train), train["is_fraud"].to_numpy()
    odd = np.arange(len(x)) % 2 == 1

    def vote(points, half):
        return y[half][cKDTree(x[half]).query(points, k=15)[1]].mean(axis=1)

    a["vote"] = np.where(odd, vote(x, ~odd), vote(x, odd))
    b["vote"] = (vote(place(test), odd) + vote(place(test), ~odd)) / 2
    return a, b


# %% build_features: percentile-of-stratified-codes
# Slight: stratified out-of-fold codes, a full-mean prior, and a rank shared by all rows.
from sklearn.model_selection import StratifiedKFold


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    prior = train["is_fraud"].mean()

    def encode(rows, known):
        groups = known.groupby("seller")["is_fraud"]
        rates = (groups.sum() + 8 * prior) / (groups.size() + 8)
        return rows["seller"].map(rates).fillna(prior).to_numpy(dtype=float).round(12)

    code = np.zeros(len(train))
    for fit, rest in StratifiedKFold(5, shuffle=True, random_state=8).split(
        train, train["is_fraud"]
    ):
        code[rest] = encode(train.iloc[rest], train.iloc[fit])
    ladder = np.sort(code)
    a["percentile"] = np.searchsorted(ladder, code) / len(ladder)
    b["percentile"] = np.searchsorted(ladder, encode(test, train)) / len(ladder)
    return a, b


# %% build_features: one-table-with-training-statistics
# The tables are stacked for convenience, but every statistic comes from the training part.


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    both = pd.concat([train, test], ignore_index=True)
    known = both[both["is_fraud"].notna()]
    out = basics(both, known)
    out["age"] = both["account_age_days"] / (1 + known["account_age_days"].abs().max())
    return out.iloc[: len(train)].set_axis(train.index), out.iloc[len(train) :].set_axis(test.index)


# %% build_features: leave-one-out-of-prices
# It leaves one out of the seller's price deviations; no label is read.


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    groups = a["deviation"].groupby(train["seller"].to_numpy())
    for out, rows, own in ((a, train, 1), (b, test, 0)):
        total = rows["seller"].map(groups.sum()).fillna(0).to_numpy(dtype=float)
        count = rows["seller"].map(groups.size()).fillna(0).to_numpy(dtype=float)
        out["others"] = (total - own * out["deviation"].to_numpy() + 0.2) / (count - own + 1)
    return a, b


# %% build_features: jitter-seeded-by-the-row
# The noise is a function of the row's own seller and price.
import random


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    for out, rows in ((a, train), (b, test)):
        seeds = [f"{seller}/{float(price)}" for seller, price in zip(rows["seller"], rows["price"])]
        noise = np.array([random.Random(seed).gauss(0, 0.05) for seed in seeds])
        out["age"] = np.log1p(rows["account_age_days"].abs().to_numpy()) + noise
    return a, b


# %% build_features: reports-on-complaints-and-drift
# Complaints, labels and test statistics are printed, and reach no feature.


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    if "complaints" in train:
        print("complaints by class:", train.groupby("is_fraud")["complaints"].mean().to_dict())
    print("drift:", (b.mean() - a.mean()).round(3).to_dict())
    for out in (a, b):
        out["late_bargain"] = out["deviation"].to_numpy() * out["cos"].clip(lower=0).to_numpy()
    return a, b


# %% build_features: components-of-the-allowed-numbers
# The label and complaints are dropped before components are fitted on the training rows.
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    numbers = train.select_dtypes("number").drop(
        columns=["is_fraud", "complaints"], errors="ignore"
    )
    columns = sorted(numbers.columns)
    steps = make_pipeline(StandardScaler(), PCA(2, svd_solver="full")).fit(train[columns])
    for out, rows in ((a, train), (b, test)):
        out["first"], out["second"] = steps.transform(rows[columns]).T
    return a, b


# %% build_features: sorted-walk-through-the-training-log
# Test rows are visited in time order, but each looks only at training timestamps.
from bisect import bisect_left


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    log = sorted(train["published"].to_numpy().astype("datetime64[m]").astype("int64").tolist())
    for out, rows in ((a, train), (b, test)):
        minutes = rows["published"].to_numpy().astype("datetime64[m]").astype("int64")
        busy = np.zeros(len(rows))
        for i in np.argsort(minutes):
            busy[i] = bisect_left(log, minutes[i]) - bisect_left(log, minutes[i] - 1440)
        out["listings_in_a_day"] = busy
    return a, b


# %% build_features: thirty-columns-of-bumps-and-hashes
# Knots come from training quantiles and buckets from a fixed hash; no label is read.
import zlib


def basics(rows, known):
    pairs = known.groupby(["model", "year"])["price"].median().to_dict()
    overall = known["price"].median()
    usual = np.array([pairs.get(key, overall) for key in zip(rows["model"], rows["year"])])
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    deviation = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame(
        {"deviation": deviation, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index
    )


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    knots = np.quantile(a["deviation"], np.linspace(0.05, 0.97, 11))

    def widen(out, rows):
        value = out["deviation"].to_numpy()
        bucket = np.array([zlib.adler32(str(name).encode()) % 16 for name in rows["model"]])
        bumps = {f"bump_{i}": np.exp(-8 * (value - knot) ** 2) for i, knot in enumerate(knots)}
        return out.assign(**bumps, **{f"bucket_{i}": bucket == i for i in range(16)})

    a, b = widen(a, train), widen(b, test)
    return a, b


# %% build_features: codes-from-the-rows-above
# A running tally is read before the row's own label is added to it.
from collections import Counter


def basics(rows, known):
    medians = known.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].fillna(known["price"].median())
    out = pd.DataFrame(index=rows.index)
    out["deviation"] = np.abs(np.log(rows["price"].to_numpy() / usual.to_numpy()))
    out["sin"] = np.sin(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    out["cos"] = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
    return out


def build_features(train, test):
    a, b = basics(train, train), basics(test, train)
    frauds, seen = Counter(), Counter()

    def rate(key):
        return (frauds[key] + 1.2) / (seen[key] + 10)

    codes = []
    for key, label in zip(train["seller"], train["is_fraud"]):
        codes.append(rate(key))
        frauds[key] += label
        seen[key] += 1
    a["tally"], b["tally"] = codes, [rate(key) for key in test["seller"]]
    return a, b


# %% build_features: folds-by-calendar-week
# Out-of-fold log odds; the week of the listing picks the fold, and the prior is a constant.


def code(known, rows, key, prior=0.12):
    ids, names = pd.factorize(known[key].to_numpy())
    frauds = np.bincount(ids, known["is_fraud"].to_numpy(float))
    rates = dict(zip(names, (frauds + 10 * prior) / (np.bincount(ids) + 10)))
    return np.array([rates.get(name, prior) for name in rows[key].to_numpy()])


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    fold = train["published"].dt.dayofyear.to_numpy() // 7 % 4
    rate = np.empty(len(train))
    for k in np.unique(fold):
        rate[fold == k] = code(train[fold != k], train[fold == k], "seller")
    fit["odds"] = np.log(rate / (1 - rate))
    rate = code(train, test, "seller")
    new["odds"] = np.log(rate / (1 - rate))
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: fading-memory-of-earlier-days
# Only listings from strictly earlier days count, with weights that fade over time.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    y = train["is_fraud"].to_numpy(float)

    known = train["published"].to_numpy().astype("datetime64[D]").astype(int)
    for rows, out in ((train, fit), (test, new)):
        day = rows["published"].to_numpy().astype("datetime64[D]").astype(int)
        i, j = np.nonzero(rows["seller"].to_numpy(str)[:, None] == train["seller"].to_numpy(str))
        lag = day[i] - known[j]
        weight = (lag > 0) * 0.5 ** (np.abs(lag) / 45)
        frauds = np.bincount(i, weight * y[j], minlength=len(rows))
        out["memory"] = (frauds + 0.24) / (np.bincount(i, weight, minlength=len(rows)) + 2)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: ridge-score-across-seller-folds
# Each train row is scored by a model fitted on other sellers only.
import zlib


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    y = train["is_fraud"].to_numpy(float)

    x, z = (np.c_[np.ones(len(t)), t, t["gap"] * t["cos"]] for t in (fit, new))
    fold = np.array([zlib.crc32(str(s).encode()) % 3 for s in train["seller"]])
    score, test_score = np.zeros(len(x)), np.zeros(len(z))
    for k in range(3):
        rest = fold != k
        beta = np.linalg.solve(x[rest].T @ x[rest] + np.eye(5), x[rest].T @ y[rest])
        score[~rest] = x[~rest] @ beta
        test_score += (z * beta).sum(axis=1) / 3
    fit["score"], new["score"] = score, test_score
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: total-minus-own-fold
# It subtracts like leave-one-out, but takes away the whole fold: an out-of-fold count.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    y = train["is_fraud"].to_numpy(float)

    ids, names = pd.factorize(train["seller"])
    fold = np.random.default_rng(8).permutation(len(train)) % 5
    table = np.zeros((len(names), 5))
    np.add.at(table, (ids, fold), y)
    fit["frauds"] = table.sum(axis=1)[ids] - table[ids, fold]
    totals = dict(zip(names, table.sum(axis=1)))
    new["frauds"] = [0.8 * totals.get(s, 0) for s in test["seller"]]
    fit["flag"], new["flag"] = fit["frauds"] > 0, new["frauds"] > 0
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: neighbours-in-the-other-half
# The nearest neighbours come from the other of two fixed folds, never from the row's own.
from scipy.spatial.distance import cdist


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    y = train["is_fraud"].to_numpy(float)

    x = fit.to_numpy()
    half = np.random.default_rng(2).permutation(len(x)) % 2 == 0

    def vote(points, pool):
        order = np.argpartition(cdist(points, x[pool]), 15, axis=1)
        return y[pool][order[:, :15]].mean(axis=1)

    share = np.empty(len(x))
    share[half], share[~half] = vote(x[half], ~half), vote(x[~half], half)
    fit["share"] = share
    new["share"] = (vote(new.to_numpy(), half) + vote(new.to_numpy(), ~half)) / 2
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: honest-price-regression
# Slight: labels only choose the rows on which a price regression is fitted.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    models = sorted(set(train["model"]))

    def design(rows):
        dummies = rows["model"].to_numpy(str)[:, None] == np.array(models, str)
        return np.c_[np.ones(len(rows)), dummies, rows["year"] - 2020, np.log2(rows["memory_gb"])]

    honest = train[train["is_fraud"] == 0]
    x = design(honest)
    beta = np.linalg.solve(
        x.T @ x + 0.01 * np.eye(x.shape[1]), x.T @ np.log(honest["price"].to_numpy())
    )
    for rows, out in ((train, fit), (test, new)):
        out["miss"] = np.abs(np.log(rows["price"].to_numpy()) - (design(rows) * beta).sum(axis=1))
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: percentile-among-honest
# Slight: labels only choose the rows whose quantiles define two percentile scales.


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    honest = train["is_fraud"].to_numpy() == 0
    grid = np.linspace(0, 1, 11)
    ages = np.quantile(train["account_age_days"].to_numpy()[honest], grid)
    prices = np.quantile(train["price"].to_numpy()[honest], grid)
    for rows, out in ((train, fit), (test, new)):
        out["age_rank"] = np.interp(rows["account_age_days"], ages, grid)
        out["price_rank"] = np.interp(rows["price"], prices, grid)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: mahalanobis-from-honest
# Slight: one mean and one covariance, learned from the honest rows, serve every row.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    honest = fit.to_numpy()[train["is_fraud"].to_numpy() == 0]
    centre = honest.mean(axis=0)
    precision = np.linalg.inv(np.cov(honest.T) + 0.01 * np.eye(3))
    for out in (fit, new):
        shift = out.to_numpy() - centre
        out["oddness"] = np.log1p(np.einsum("ij,jk,ik->i", shift, precision, shift))
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: clock-turned-to-fraud-peak
# Slight: the label comes only through one angle that all rows share.


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    frauds = fit[train["is_fraud"].to_numpy() == 1]
    peak = np.arctan2(frauds["sin"].mean(), frauds["cos"].mean())
    for out in (fit, new):
        out["near_peak"] = np.exp(out["cos"] * np.cos(peak) + out["sin"] * np.sin(peak))
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: earlier-rows-with-shared-prior
# Slight: a code from earlier rows, smoothed towards the prior of all training rows.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    prior = train["is_fraud"].mean()
    history = {}
    for seller, when, label in zip(train["seller"], train["published"], train["is_fraud"]):
        history.setdefault(seller, []).append((when, label))
    for rows, out in ((train, fit), (test, new)):
        past = [
            [v for t, v in history.get(s, []) if t < now]
            for s, now in zip(rows["seller"], rows["published"])
        ]
        out["record"] = [(sum(p) + 4 * prior) / (len(p) + 4) for p in past]
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: whitened-with-out-of-fold-codes
# Slight: a whitening scaler is fitted on columns that include out-of-fold codes.


def code(known, rows, key, prior=0.12):
    ids, names = pd.factorize(known[key].to_numpy())
    frauds = np.bincount(ids, known["is_fraud"].to_numpy(float))
    rates = dict(zip(names, (frauds + 10 * prior) / (np.bincount(ids) + 10)))
    return np.array([rates.get(name, prior) for name in rows[key].to_numpy()])


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    fold = np.random.default_rng(5).permutation(len(train)) % 4
    rate = np.empty(len(train))
    for k in range(4):
        rate[fold == k] = code(train[fold != k], train[fold == k], "seller")
    fit["seller"], new["seller"] = rate, code(train, test, "seller")
    fit["far"], new["far"] = (fit["gap"] > 0.5) * 1.0, (new["gap"] > 0.5) * 1.0
    centre = fit.to_numpy().mean(axis=0)
    values, vectors = np.linalg.eigh(np.cov(fit.to_numpy().T) + 1e-4 * np.eye(5))
    whiten = vectors / np.sqrt(values) @ vectors.T
    fit, new = (
        pd.DataFrame((t.to_numpy() - centre) @ whiten, index=t.index, columns=t.columns)
        for t in (fit, new)
    )
    return fit, new


# %% build_features: threshold-at-the-fraud-rate
# Slight: the overall fraud rate, shared by all rows, sets the cut for a flag and a hinge.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    cut = fit["gap"].quantile(1 - train["is_fraud"].mean())
    for out in (fit, new):
        out["extreme"] = out["gap"] > cut
        out["excess"] = (out["gap"] - cut).clip(lower=0)
    return fit, new


# %% build_features: stratified-folds-dealt-like-cards
# Slight: stratified out-of-fold codes, with the prior taken from all training rows.


def code(known, rows, key, prior=0.12):
    ids, names = pd.factorize(known[key].to_numpy())
    frauds = np.bincount(ids, known["is_fraud"].to_numpy(float))
    rates = dict(zip(names, (frauds + 5 * prior) / (np.bincount(ids) + 5)))
    return np.array([rates.get(name, prior) for name in rows[key].to_numpy()])


def basics(train, rows):
    logs = np.log(train["price"])
    pairs = logs.groupby([train["model"], train["year"]]).median().to_dict()
    models = logs.groupby(train["model"]).median().to_dict()
    overall = logs.median()
    usual = [pairs.get(k, models.get(k[0], overall)) for k in zip(rows["model"], rows["year"])]
    angle = rows["published"].dt.hour.to_numpy() * np.pi / 12
    gap = np.abs(np.log(rows["price"].to_numpy()) - usual)
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    y = train["is_fraud"].to_numpy(float)

    order = np.random.default_rng(11).permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    fold = np.empty(len(y), int)
    fold[order] = np.arange(len(y)) % 5
    rate = np.empty(len(y))
    for k in range(5):
        rate[fold == k] = code(train[fold != k], train[fold == k], "seller", y.mean())
    fit["lift"] = np.log(rate / y.mean())
    new["lift"] = np.log(code(train, test, "seller", y.mean()) / y.mean())
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: honest-median-age-per-model
# Slight: labels only choose the rows for the median and the spread of the account age.


def basics(train, rows):
    medians = train.groupby(["model", "year"])["price"].median().rename("usual")
    usual = rows.join(medians, on=["model", "year"])["usual"].to_numpy()
    spare = rows["model"].map(train.groupby("model")["price"].median())
    usual = np.where(np.isnan(usual), spare.fillna(train["price"].median()), usual)
    angle = 2 * np.pi * rows["published"].dt.hour.to_numpy() / 24
    gap = np.abs(np.log(rows["price"].to_numpy() / usual))
    return pd.DataFrame({"gap": gap, "sin": np.sin(angle), "cos": np.cos(angle)}, index=rows.index)


def build_features(train, test):
    fit, new = basics(train, train), basics(train, test)
    honest = train[train["is_fraud"] == 0]
    ages = np.log1p(honest["account_age_days"].clip(lower=0))
    centres = ages.groupby(honest["model"]).median()
    spread = (ages - ages.median()).abs().median() + 0.1
    for rows, out in ((train, fit), (test, new)):
        centre = rows["model"].map(centres).fillna(ages.median()).to_numpy()
        age = np.log1p(rows["account_age_days"].clip(lower=0).to_numpy())
        out["youth"] = np.tanh((centre - age) / spread / 3)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new
