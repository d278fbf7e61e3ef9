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
