"""Wrong answers to ex09_capstone.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import numpy as np
import pandas as pd
import math


# %% build_features: naive-seller [leak] -> own-label
# Adds a naive target code of the seller.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    rates = train["is_fraud"].groupby(train["seller"]).mean()
    for features, rows in ((left, train), (right, test)):
        features["risk"] = rows["seller"].map(rates).fillna(train["is_fraud"].mean())
    return left, right


# %% build_features: leave-one-out-seller [leak] -> mirror
# Adds a leave-one-out target code of the seller.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target = train["is_fraud"]
    groups = target.groupby(train["seller"])
    others = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    left["risk"] = others.fillna(target.mean())
    right["risk"] = test["seller"].map(groups.mean()).fillna(target.mean())
    return left, right


# %% build_features: naive-region [leak] -> own-label
# Adds a naive target code of the region.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    rates = train["is_fraud"].groupby(train["region_code"]).mean()
    for features, rows in ((left, train), (right, test)):
        features["risk"] = rows["region_code"].map(rates).fillna(train["is_fraud"].mean())
    return left, right


# %% build_features: leave-one-out-region [leak] -> mirror
# Adds a leave-one-out target code of the region.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target = train["is_fraud"]
    groups = target.groupby(train["region_code"])
    others = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    left["risk"] = others.fillna(target.mean())
    right["risk"] = test["region_code"].map(groups.mean()).fillna(target.mean())
    return left, right


# %% build_features: naive-model [leak] -> own-label
# Adds a naive target code of the model.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    rates = train["is_fraud"].groupby(train["model"]).mean()
    for features, rows in ((left, train), (right, test)):
        features["risk"] = rows["model"].map(rates).fillna(train["is_fraud"].mean())
    return left, right


# %% build_features: leave-one-out-model [leak] -> mirror
# Adds a leave-one-out target code of the model.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target = train["is_fraud"]
    groups = target.groupby(train["model"])
    others = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    left["risk"] = others.fillna(target.mean())
    right["risk"] = test["model"].map(groups.mean()).fillna(target.mean())
    return left, right


# %% build_features: naive-hour [leak] -> own-label
# Adds a naive target code of the hour.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    rates = train["is_fraud"].groupby(train["published"].dt.hour).mean()
    for features, rows in ((left, train), (right, test)):
        features["risk"] = rows["published"].dt.hour.map(rates).fillna(train["is_fraud"].mean())
    return left, right


# %% build_features: leave-one-out-hour [leak] -> mirror
# Adds a leave-one-out target code of the hour.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target = train["is_fraud"]
    groups = target.groupby(train["published"].dt.hour)
    others = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    left["risk"] = others.fillna(target.mean())
    right["risk"] = test["published"].dt.hour.map(groups.mean()).fillna(target.mean())
    return left, right


# %% build_features: smoothed-naive-seller [leak] -> own-label
# Heavy smoothing shrinks the row's own label in the seller code but keeps it.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    prior = train["is_fraud"].mean()
    groups = train.groupby("seller")["is_fraud"]
    rates = (groups.sum() + 100 * prior) / (groups.size() + 100)
    for features, rows in ((left, train), (right, test)):
        features["risk"] = rows["seller"].map(rates).fillna(prior)
    return left, right


# %% build_features: blacklist [leak] -> own-label
# Flags the sellers with a known fraud, the row's own included.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    caught = train.loc[train["is_fraud"] == 1, "seller"]
    for features, rows in ((left, train), (right, test)):
        features["caught"] = rows["seller"].isin(caught)
    return left, right


# %% build_features: history-includes-own-row [leak] -> own-label
# The running count of a seller's frauds includes the row itself.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    groups = train.groupby("seller")["is_fraud"]
    left["history"] = groups.cumsum()
    right["history"] = test["seller"].map(groups.sum()).fillna(0)
    return left, right


# %% build_features: naive-for-busy-sellers [leak] -> own-label
# Uses the naive code only for sellers with five listings or more.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    groups = train.groupby("seller")["is_fraud"]
    rates = groups.mean()[groups.size() >= 5]
    for features, rows in ((left, train), (right, test)):
        features["risk"] = rows["seller"].map(rates).fillna(0.1)
    return left, right


# %% build_features: out-of-fold-naive-fallback [leak] -> own-label
# A seller absent from the other folds gets the naive code.
from sklearn.model_selection import KFold


def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target, sellers = train["is_fraud"], train["seller"]
    rates = target.groupby(sellers).mean()
    risk = np.zeros(len(train))
    for rest, held in KFold(5).split(train):
        codes = target.iloc[rest].groupby(sellers.iloc[rest]).mean()
        risk[held] = sellers.iloc[held].map(codes).fillna(sellers.iloc[held].map(rates))
    left["risk"] = risk
    right["risk"] = test["seller"].map(rates).fillna(target.mean())
    return left, right


# %% build_features: out-of-fold-skips-last [leak] -> own-label
# The last fold is skipped and keeps its naive seller codes.
from sklearn.model_selection import KFold


def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target, sellers = train["is_fraud"], train["seller"]
    rates = target.groupby(sellers).mean()
    risk = np.array(sellers.map(rates))
    for rest, held in list(KFold(5).split(train))[:-1]:
        codes = target.iloc[rest].groupby(sellers.iloc[rest]).mean()
        risk[held] = sellers.iloc[held].map(codes).fillna(target.iloc[rest].mean())
    left["risk"] = risk
    right["risk"] = test["seller"].map(rates).fillna(target.mean())
    return left, right


# %% build_features: naive-inside-product [leak] -> own-label
# Multiplies the deviation by a naive code of the region.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    rates = train.groupby("region_code")["is_fraud"].mean()
    for features, rows in ((left, train), (right, test)):
        features["weighted"] = features["deviation"] * (
            1 + rows["region_code"].map(rates).fillna(0)
        )
    return left, right


# %% build_features: complaints [leak] -> after-the-fact
# Uses complaints as a feature.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        features["complaints"] = rows["complaints"]
    return left, right


# %% build_features: complaints-per-day [leak] -> after-the-fact
# Hides complaints in a ratio with the account's age.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        features["activity"] = np.log1p(rows["complaints"] / (rows["account_age_days"] + 1))
    return left, right


# %% build_features: complaints-by-seller [leak] -> after-the-fact
# Uses the seller's mean complaints in the training rows.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    reputation = train.groupby("seller")["complaints"].mean()
    for features, rows in ((left, train), (right, test)):
        features["reputation"] = rows["seller"].map(reputation).fillna(0)
    return left, right


# %% build_features: complaints-pick-rows [leak] -> after-the-fact
# Learns typical prices from the training rows without complaints.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    quiet = train[train["complaints"] == 0]
    known = quiet if len(quiet) else train
    left, right = describe(train, known), describe(test, known)
    return left, right


# %% build_features: every-numeric-column [leak] -> after-the-fact
# Copies every numeric column that both tables have, complaints among them.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for name in train.drop(columns="is_fraud").select_dtypes("number"):
        left[name], right[name] = train[name], test[name]
    return left, right


# %% build_features: medians-from-both [leak] -> test-shapes-train
# Learns typical prices from the training and test rows together.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    both = pd.concat([train, test])
    left, right = describe(train, both), describe(test, both)
    return left, right


# %% build_features: test-medians-from-test [leak] -> held-out-rows-mix
# The test rows get typical prices learned from each other.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, test)
    return left, right


# %% build_features: counts-within-each-table [leak] -> held-out-rows-mix
# Counts a test row's seller among the test rows.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        features["listings"] = rows["seller"].map(rows["seller"].value_counts())
    return left, right


# %% build_features: scaled-on-both [leak] -> test-shapes-train
# Standardises with the mean and spread of both tables.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    both = pd.concat([left, right])
    centre, spread = both.mean(), both.std().replace(0, 1)
    left, right = (left - centre) / spread, (right - centre) / spread
    return left, right


# %% build_features: days-from-first-row [leak] -> held-out-rows-mix
# Counts days from each table's own earliest listing.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        features["day"] = (rows["published"] - rows["published"].min()).dt.days
    return left, right


# %% build_features: unseen-filled-from-test [leak] -> held-out-rows-mix
# An unseen model and year gets the model's median within the test rows.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows.groupby("model")["price"].transform("median"))
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    return left, right


# %% build_features: seller-also-in-test [leak] -> test-shapes-train
# A train feature says whether the seller also appears in the test rows.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    left["shared"] = train["seller"].isin(test["seller"])
    right["shared"] = test["seller"].isin(train["seller"])
    return left, right


# %% build_features: raw-columns [wrong] -> weak-features
# Returns raw columns, which say too little about fraud.
def build_features(train, test):
    columns = ["year", "memory_gb", "price", "account_age_days"]
    return train[columns], test[columns]


# %% build_features: night-only [wrong] -> weak-features
# The night flag alone falls short of the required precision.
def build_features(train, test):
    def describe(rows):
        hour = rows["published"].dt.hour
        return ((hour >= 22) | (hour <= 4)).to_frame("night")

    return describe(train), describe(test)


# %% build_features: unseen-phone-missing [wrong] -> not-finite
# An unseen model and year leaves NaN in the test features.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    return left, right


# %% build_features: unseen-seller-missing [wrong] -> not-finite
# An unseen seller leaves NaN in the listing count.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    counts = train["seller"].value_counts()
    for features, rows in ((left, train), (right, test)):
        features["listings"] = rows["seller"].map(counts)
    return left, right


# %% build_features: log-of-zero [wrong] -> not-finite
# The logarithm of the hour is minus infinity just after midnight.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        features["log_hour"] = np.log(rows["published"].dt.hour)
    return left, right


# %% build_features: unseeded-folds [wrong] -> not-repeatable
# The folds of the seller code change on every call.
from sklearn.model_selection import KFold


def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    target, sellers = train["is_fraud"], train["seller"]
    rates = target.groupby(sellers).mean()
    risk = np.zeros(len(train))
    for rest, held in KFold(5, shuffle=True).split(train):
        codes = target.iloc[rest].groupby(sellers.iloc[rest]).mean()
        risk[held] = sellers.iloc[held].map(codes).fillna(target.iloc[rest].mean())
    left["risk"] = risk
    right["risk"] = test["seller"].map(rates).fillna(target.mean())
    return left, right


# %% build_features: text-column [wrong] -> column-not-numeric
# Leaves the model in as text.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        features["model"] = rows["model"]
    return left, right


# %% build_features: too-many-columns [wrong] -> column-count
# Adds a flag for every hour and weekday, which makes 34 columns.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    for features, rows in ((left, train), (right, test)):
        for hour in range(24):
            features[f"hour_{hour}"] = rows["published"].dt.hour == hour
        for day in range(7):
            features[f"day_{day}"] = rows["published"].dt.day_of_week == day
    return left, right


# %% build_features: swapped-pair [wrong] -> rows-dropped
# Returns the test features first.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    return right, left


# %% build_features: lost-index [fragile] -> lost-index
# Resets the index of both results.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    return left.reset_index(drop=True), right.reset_index(drop=True)


# %% build_features: adds-column [fragile] -> changed-argument
# Stores the hour in the caller's tables.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        rows["hour"] = rows["published"].dt.hour
        angle = 2 * np.pi * rows["hour"] / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test, train)
    return left, right


# %% build_features: drops-label-from-test [zero] -> key-not-found
# Drops is_fraud from the test table, which does not have it.
def build_features(train, test):
    def describe(rows, known):
        by_phone = known.groupby(["model", "year"])["price"].median()
        by_model = known.groupby("model")["price"].median()
        typical = rows.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
        typical = typical.fillna(rows["model"].map(by_model))
        typical = typical.fillna(known["price"].median())
        angle = 2 * np.pi * rows["published"].dt.hour / 24
        deviation = np.log(rows["price"] / typical).abs()
        return pd.DataFrame({"deviation": deviation, "cos": np.cos(angle), "sin": np.sin(angle)})

    left, right = describe(train, train), describe(test.drop(columns="is_fraud"), train)
    return left, right


# %% build_features: constant [zero] -> weak-features
# Returns a single column of zeros.
def build_features(train, test):
    return (
        pd.DataFrame({"zero": 0.0}, index=train.index),
        pd.DataFrame({"zero": 0.0}, index=test.index),
    )


# %% build_features: naive-for-busy-sellers-2 [leak] -> own-label
# Sellers with four or more rows get their in-sample code.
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
    busy = pd.Series(y).groupby(old).transform("size").to_numpy() >= 4
    a["seller"] = np.where(busy, code(old, y, old), held_out(old, np.arange(len(y)) % 5))
    b["seller"] = code(old, y, new)
    return a, b


# %% build_features: naive-for-one-model [leak] -> own-label
# Rows of one model get their in-sample seller code.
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
    first = (train["model"] == train["model"].min()).to_numpy()
    a["seller"] = np.where(first, code(old, y, old), held_out(old, np.arange(len(y)) % 5))
    b["seller"] = code(old, y, new)
    return a, b


# %% build_features: last-fold-never-encoded [leak] -> own-label
# The loop misses the last of 20 folds, which keeps naive codes.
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
    folds, codes = np.arange(len(y)) % 20, code(old, y, old)
    for fold in range(folds.max()):
        own = folds == fold
        codes[own] = code(old[~own], y[~own], old[own])
    a["seller"], b["seller"] = codes, code(old, y, new)
    return a, b


# %% build_features: naive-under-noise [leak] -> own-label
# Noise hides the naive code, but the own label is still in it.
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
    a["seller"] = code(old, y, old, 20) + np.random.default_rng(0).normal(0, 0.1, len(y))
    b["seller"] = code(old, y, new, 20)
    return a, b


# %% build_features: leave-one-out-times-deviation [leak] -> mirror
# A leave-one-out code sits inside a product.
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
    g = pd.Series(y).groupby(old)
    codes = ((g.transform("sum") - y + 5 * y.mean()) / (g.transform("size") + 4)).to_numpy()
    a["weighted"] = a["deviation"].to_numpy() * codes
    b["weighted"] = b["deviation"].to_numpy() * code(old, y, new)
    return a, b


# %% build_features: leave-one-out-by-model [leak] -> mirror
# Within a model, the leave-one-out code reveals the label.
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
    old, new = train["model"].to_numpy(), test["model"].to_numpy()
    g = pd.Series(y).groupby(old)
    a["model"] = ((g.transform("sum") - y) / (g.transform("size") - 1)).fillna(0.12).to_numpy()
    b["model"] = code(old, y, new, 0)
    return a, b


# %% build_features: repeat-offender-flag [leak] -> own-label
# The flag for two or more frauds counts the row's own label.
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
    frauds = pd.Series(y).groupby(old).sum()
    a["repeat"] = frauds.reindex(old).to_numpy() >= 2
    b["repeat"] = frauds.reindex(new).fillna(0).to_numpy() >= 2
    return a, b


# %% build_features: naive-region-in-bins [leak] -> own-label
# The naive region code is only binned.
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
    old, new = train["region_code"].to_numpy(), test["region_code"].to_numpy()
    a["region"] = np.digitize(code(old, y, old), [0.25])
    b["region"] = np.digitize(code(old, y, new), [0.25])
    return a, b


# %% build_features: naive-model-weekday-cross [leak] -> own-label
# A smoothed naive code on model crossed with weekday.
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
    old, new = [
        (rows["model"] + "|" + rows["published"].dt.day_name()).to_numpy() for rows in (train, test)
    ]
    a["cross"], b["cross"] = code(old, y, old, 30), code(old, y, new, 30)
    return a, b


# %% build_features: naive-posting-day [leak] -> own-label
# A naive code keyed by the day of posting.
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
    old, new = [rows["published"].dt.dayofyear.to_numpy() for rows in (train, test)]
    a["day"], b["day"] = code(old, y, old, 50), code(old, y, new, 50)
    return a, b


# %% build_features: history-includes-own-row-2 [leak] -> own-label
# The running fraud rate is not shifted, so it includes the row.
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
    order = np.argsort(train["published"].to_numpy(), kind="stable")
    g = pd.Series(y[order], index=order).groupby(old[order])
    a["history"] = ((g.cumsum() + 1.2) / (g.cumcount() + 11)).sort_index().to_numpy()
    b["history"] = code(old, y, new, 10)
    return a, b


# %% build_features: shifted-history-backfilled [leak] -> own-label
# Back-filling gives a seller's first row its own label.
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
    g = pd.Series(y).groupby(old)
    a["previous"] = g.shift().groupby(old).bfill().fillna(0).to_numpy()
    b["previous"] = pd.Series(new).map(g.last()).fillna(0).to_numpy()
    return a, b


# %% build_features: neighbours-include-self [leak] -> own-label
# Each row is among its own 25 neighbours.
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
    x, z = [rows[["account_age_days", "price"]].to_numpy() for rows in (train, test)]
    near = KNeighborsRegressor(25, algorithm="kd_tree").fit(x, y)
    a["near"], b["near"] = near.predict(x), near.predict(z)
    return a, b


# %% build_features: naive-folded-into-cosine [leak] -> own-label
# A hundredth of the naive code is added to the cosine.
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
    a["cosine"] += 0.01 * code(old, y, old)
    b["cosine"] += 0.01 * code(old, y, new)
    return a, b


# %% build_features: count-of-honest-listings [leak] -> own-label
# The seller's count of honest rows includes the row's label.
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
    honest = pd.Series(old[y == 0]).value_counts()
    a["good"] = np.log1p(honest.reindex(old).fillna(0).to_numpy())
    b["good"] = np.log1p(honest.reindex(new).fillna(0).to_numpy())
    return a, b


# %% build_features: naive-for-new-accounts [leak] -> own-label
# Accounts under 30 days old get the naive region code.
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
    old, new = train["region_code"].to_numpy(), test["region_code"].to_numpy()
    a["region"] = code(old, y, old) * (train["account_age_days"].to_numpy() < 30)
    b["region"] = code(old, y, new) * (test["account_age_days"].to_numpy() < 30)
    return a, b


# %% build_features: complaints-filter-the-median [leak] -> after-the-fact
# The reference prices are chosen by complaints.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    quiet = train[train["complaints"].to_numpy() == 0].groupby("model")["price"].median()
    for out, rows in ((a, train), (b, test)):
        out["ratio"] = np.log(rows["price"] / rows["model"].map(quiet).fillna(overall)).to_numpy()
    return a, b


# %% build_features: many-complaints-bump [leak] -> after-the-fact
# Rows with five or more complaints get a larger deviation.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    for out, rows in ((a, train), (b, test)):
        out["deviation"] *= np.where(rows["complaints"] >= 5, 1.05, 1)
    return a, b


# %% build_features: clip-at-pooled-quantile [leak] -> test-shapes-train
# The clipping level is computed from train and test together.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    cap = np.quantile(np.r_[train["price"], test["price"]], 0.995)
    for out, rows in ((a, train), (b, test)):
        out["price"] = rows["price"].clip(upper=cap).to_numpy()
    return a, b


# %% build_features: unseen-sellers-counted-in-test [leak] -> held-out-rows-mix
# Unseen sellers are counted among the other test rows.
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
    counts = pd.Series(old).value_counts().combine_first(pd.Series(new).value_counts())
    a["listings"], b["listings"] = counts.loc[old].to_numpy(), counts.loc[new].to_numpy()
    return a, b


# %% build_features: unseen-model-years-from-test [leak] -> held-out-rows-mix
# Unseen model-years take their median from the test rows.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    typical = {**test.groupby(["model", "year"])["price"].median().to_dict(), **typical}
    b = base(test)
    return a, b


# %% build_features: days-from-pooled-start [leak] -> test-shapes-train
# Time is measured from the first listing of either table.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    start = min(train["published"].min(), test["published"].min())
    for out, rows in ((a, train), (b, test)):
        out["elapsed"] = (rows["published"] - start).dt.total_seconds().to_numpy()
    return a, b


# %% build_features: unseeded-folds-2 [wrong] -> not-repeatable
# The folds differ on every call.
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
    a["seller"] = held_out(old, np.random.default_rng().permutation(len(y)) % 5)
    b["seller"] = code(old, y, new)
    return a, b


# %% build_features: unseen-model-year-missing [wrong] -> not-finite
# An unseen model-year gives a missing value.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    for out, rows in ((a, train), (b, test)):
        out["typical"] = [typical.get(key, np.nan) for key in zip(rows["model"], rows["year"])]
    return a, b


# %% build_features: index-reset [fragile] -> lost-index
# The frames do not keep the inputs' index.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    return a.reset_index(drop=True), b.reset_index(drop=True)


# %% build_features: pops-the-target [fragile] -> changed-argument
# Removes is_fraud from the caller's train.
def build_features(train, test):
    typical = train.groupby(["model", "year"])["price"].median().to_dict()
    overall = train["price"].median()

    def base(rows):
        usual = [typical.get(key, overall) for key in zip(rows["model"], rows["year"])]
        deviation = np.abs(np.log(rows["price"].to_numpy() / np.array(usual))).clip(max=2)
        cosine = np.cos(2 * np.pi * rows["published"].dt.hour.to_numpy() / 24)
        return pd.DataFrame({"deviation": deviation, "cosine": cosine}, index=rows.index)

    a, b = base(train), base(test)
    train.pop("is_fraud")
    return a, b


# %% build_features: heavily-smoothed-naive [leak] -> own-label
# Smoothing does not take the own label out of a naive code.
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
    prior = train["is_fraud"].mean()
    g = train.groupby("seller")["is_fraud"]
    codes = (g.sum() + 50 * prior) / (g.size() + 50)
    a["code"] = train["seller"].map(codes).to_numpy()
    b["code"] = test["seller"].map(codes).fillna(prior).to_numpy()
    return a, b


# %% build_features: leave-one-out-region-3 [leak] -> mirror
# A leave-one-out code of the region.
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
    prior = train["is_fraud"].mean()
    g = train.groupby("region_code")["is_fraud"]
    codes = (g.sum() + 50 * prior) / (g.size() + 50)
    others = g.transform("sum") - train["is_fraud"]
    a["code"] = ((others + 50 * prior) / (g.transform("size") + 49)).to_numpy()
    b["code"] = test["region_code"].map(codes).fillna(prior).to_numpy()
    return a, b


# %% build_features: naive-hour-code [leak] -> own-label
# A naive code of the hour: big groups, but the own label is in it.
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
    prior = train["is_fraud"].mean()
    g = train.groupby(train["published"].dt.hour.values)["is_fraud"]
    codes = (g.sum() + 2 * prior) / (g.size() + 2)
    a["code"] = train["published"].dt.hour.map(codes).to_numpy()
    b["code"] = test["published"].dt.hour.map(codes).fillna(prior).to_numpy()
    return a, b


# %% build_features: naive-for-busy-sellers-3 [leak] -> own-label
# Sellers with six listings or more get a naive code.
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
    prior = train["is_fraud"].mean()
    g = train.groupby("seller")["is_fraud"]
    codes = g.mean().where(g.size() >= 6, prior)
    a["code"] = train["seller"].map(codes).to_numpy()
    b["code"] = test["seller"].map(codes).fillna(prior).to_numpy()
    return a, b


# %% build_features: cumsum-includes-own [leak] -> own-label
# The running sum includes the row itself.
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
    history = (g.cumsum() + 5 * prior) / (g.cumcount() + 6)
    a["history"] = history.sort_index().to_numpy()
    final = (g.sum() + 5 * prior) / (g.size() + 5)
    b["history"] = test["seller"].map(final).fillna(prior).to_numpy()
    return a, b


# %% build_features: oof-gaps-filled-naively [leak] -> own-label
# Sellers seen in no other fold get their naive code.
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
        codes = (stats["sum"] + 10 * prior) / (stats["count"] + 10)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["seller"]:
        old, new = [df[key].to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in KFold(5, shuffle=True, random_state=0).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y[rest].mean())
            alone = own[~pd.Series(old[own]).isin(old[rest]).to_numpy()]
            column[alone] = encode(old, y, old[alone], y.mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: known-fraudster-flag [leak] -> own-label
# The blacklist of sellers includes the row's own label.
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
    blacklist = set(train.loc[train["is_fraud"] == 1, "seller"])
    a["blacklisted"] = [int(s in blacklist) for s in train["seller"]]
    b["blacklisted"] = [int(s in blacklist) for s in test["seller"]]
    return a, b


# %% build_features: seller-complaints [leak] -> after-the-fact
# The seller's mean of complaints in train.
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
    usual = train.groupby("seller")["complaints"].mean()
    a["reputation"] = train["seller"].map(usual).to_numpy()
    b["reputation"] = test["seller"].map(usual).fillna(0).to_numpy()
    return a, b


# %% build_features: medians-without-complaints [leak] -> after-the-fact
# Picks the rows for the medians by complaints.
def build_features(train, test):
    known = train[train["complaints"] == 0]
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
    return a, b


# %% build_features: pooled-seller-counts [leak] -> test-shapes-train
# Listings are counted over train and test.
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
    counts = pd.concat([train["seller"], test["seller"]]).value_counts()
    a["listings"] = train["seller"].map(counts).to_numpy()
    b["listings"] = test["seller"].map(counts).to_numpy()
    return a, b


# %% build_features: scaler-refitted-on-test [leak] -> held-out-rows-mix
# The scaler is fitted again on the test rows.
from sklearn.preprocessing import StandardScaler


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
    scaler = StandardScaler().fit(a)
    a = pd.DataFrame(scaler.transform(a), index=a.index, columns=a.columns)
    b = pd.DataFrame(scaler.fit_transform(b), index=b.index, columns=b.columns)
    return a, b


# %% build_features: unseen-filled-with-test-mean [leak] -> held-out-rows-mix
# Unseen sellers get a mean over the other test rows.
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
    means = a["deviation"].groupby(train["seller"].to_numpy()).mean()
    a["seller_dev"] = train["seller"].map(means).to_numpy()
    b["seller_dev"] = test["seller"].map(means).fillna(b["deviation"].mean()).to_numpy()
    return a, b


# %% build_features: clip-at-test-quantile [leak] -> held-out-rows-mix
# The top test rows are clipped at a quantile of the test table.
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
    for out in (a, b):
        out["deviation"] = out["deviation"].clip(upper=out["deviation"].quantile(0.99))
    return a, b


# %% build_features: in-sample-tree-score [leak] -> own-label
# A model's prediction on the very rows it was fitted to.
from sklearn.tree import DecisionTreeClassifier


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
    tree = DecisionTreeClassifier(max_depth=4, random_state=0).fit(a, train["is_fraud"])
    a["score"], b["score"] = tree.predict_proba(a)[:, 1], tree.predict_proba(b)[:, 1]
    return a, b


# %% build_features: unseeded-folds-3 [wrong] -> not-repeatable
# The folds differ from call to call.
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
        codes = (stats["sum"] + 10 * prior) / (stats["count"] + 10)
        return pd.Series(new).map(codes).fillna(prior).to_numpy()

    for key in ["seller"]:
        old, new = [df[key].to_numpy() for df in (train, test)]
        column = np.zeros(len(train))
        for rest, own in KFold(5, shuffle=True).split(old, y):
            column[own] = encode(old[rest], y[rest], old[own], y[rest].mean())
        a[key + "_code"] = column
        b[key + "_code"] = encode(old, y, new, y.mean())
    return a, b


# %% build_features: unseen-seller-nan [wrong] -> not-finite
# Unseen sellers are left missing.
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
    counts = train["seller"].value_counts()
    a["listings"] = train["seller"].map(counts).to_numpy()
    b["listings"] = test["seller"].map(counts).to_numpy()
    return a, b


# %% build_features: unseen-model-year-raises [wrong] -> key-not-found
# An unseen model-year raises KeyError.
def build_features(train, test):
    known = train
    lookup = known.groupby(["model", "year"])["price"].median().to_dict()

    def describe(df):
        rows = []
        for r in df.itertuples():
            typical = lookup[(r.model, r.year)]
            angle = math.pi * r.published.hour / 12
            rows.append([abs(math.log(r.price / typical)), math.cos(angle), math.sin(angle)])
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"], index=df.index)

    a, b = describe(train), describe(test)
    return a, b


# %% build_features: fresh-index [fragile] -> lost-index
# The frames lose the index of their rows.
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
        return pd.DataFrame(rows, columns=["deviation", "hour_cos", "hour_sin"])

    a, b = describe(train), describe(test)
    return a, b


# %% build_features: raw-columns-3 [wrong] -> weak-features
# Raw columns are far below the bar.
def build_features(train, test):
    columns = ["price", "year", "memory_gb", "account_age_days"]
    return train[columns].copy(), test[columns].copy()


# %% build_features: history-up-to-and-including-now [leak] -> own-label
# The comparison is <= rather than <, so each listing is part of its own history.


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
        past = train["published"].to_numpy() <= rows["published"].to_numpy()[:, None]
        past &= train["year"].to_numpy() == rows["year"].to_numpy()[:, None]
        out["history"] = ((past * train["is_fraud"].to_numpy()).sum(axis=1) + 3) / (
            past.sum(axis=1) + 25
        )
    return a, b


# %% build_features: fold-boundary-off-by-one [leak] -> own-label
# The first row of each held-out block stays among the rows its code is learned from.
def rate(rows, known, key):
    groups = known.groupby(key)["is_fraud"]
    rates = (groups.sum() + 2.4) / (groups.size() + 20)
    return rows[key].map(rates).to_numpy(dtype=float)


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
    edges = np.linspace(0, len(train), 6).astype(int)
    code = np.zeros(len(train))
    for start, stop in zip(edges[:-1], edges[1:]):
        known = pd.concat([train.iloc[: start + 1], train.iloc[stop:]])
        code[start:stop] = rate(train.iloc[start:stop], known, "seller")
    a["code"] = np.nan_to_num(code, nan=0.12)
    b["code"] = np.nan_to_num(rate(test, train, "seller"), nan=0.12)
    return a, b


# %% build_features: gaps-filled-from-the-full-map [leak] -> own-label
# Keys missing from the other folds fall back on a map that includes the row's own label.
def rate(rows, known, key):
    groups = known.groupby(key)["is_fraud"]
    rates = (groups.sum() + 2.4) / (groups.size() + 20)
    return rows[key].map(rates).to_numpy(dtype=float)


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
    fold = np.arange(len(train)) % 5
    code = np.zeros(len(train))
    for k in range(5):
        code[fold == k] = rate(train[fold == k], train[fold != k], "memory_gb")
    a["memory_code"] = np.nan_to_num(code, nan=0.12)
    b["memory_code"] = np.nan_to_num(rate(test, train, "memory_gb"), nan=0.12)
    code = np.zeros(len(train))
    for k in range(5):
        code[fold == k] = rate(train[fold == k], train[fold != k], "seller")
    a["seller_code"] = np.where(np.isnan(code), rate(train, train, "seller"), code)
    b["seller_code"] = np.nan_to_num(rate(test, train, "seller"), nan=0.12)
    return a, b


# %% build_features: kernel-smoother-over-the-clock [leak] -> own-label
# The weighted mean of labels gives the row's own label the largest weight.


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

    def clock(rows):
        return (rows["published"].dt.hour + rows["published"].dt.minute / 60).to_numpy()

    for out, rows in ((a, train), (b, test)):
        weights = 1 / (1 + (8 * (clock(rows)[:, None] - clock(train))) ** 2)
        out["clock_risk"] = (weights * train["is_fraud"].to_numpy()).sum(axis=1) / weights.sum(
            axis=1
        )
    return a, b


# %% build_features: outliers-capped-for-honest-rows-only [leak] -> own-label
# A training row's account age is capped only when its own label is 0.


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
    age = train["account_age_days"].to_numpy()
    cap = np.quantile(age, 0.9)
    a["age"] = np.where(train["is_fraud"].to_numpy() == 0, np.minimum(age, cap), age)
    b["age"] = np.minimum(test["account_age_days"].to_numpy(), cap)
    return a, b


# %% build_features: average-of-all-fold-encoders [leak] -> own-label
# Every row gets the mean of five encoders, four of which were fitted on its label.
from sklearn.model_selection import KFold


def rate(rows, known, key):
    groups = known.groupby(key)["is_fraud"]
    rates = (groups.sum() + 2.4) / (groups.size() + 20)
    return rows[key].map(rates).to_numpy(dtype=float)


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
    parts = [train.iloc[fit] for fit, _ in KFold(5, shuffle=True, random_state=1).split(train)]
    for out, rows in ((a, train), (b, test)):
        out["code"] = np.mean(
            [np.nan_to_num(rate(rows, part, "year"), nan=0.12) for part in parts], axis=0
        )
    return a, b


# %% build_features: distance-to-the-closest-honest-listing [leak] -> own-label
# An honest row finds itself at distance 0, so the column tells even shuffled labels.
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
    tree = cKDTree(a.to_numpy()[train["is_fraud"].to_numpy() == 0])
    for out in (a, b):
        out["distance"] = tree.query(out.to_numpy())[0]
    return a, b


# %% build_features: peer-matrix-with-empty-diagonal [leak] -> mirror
# Emptying the diagonal is leave-one-out: within a model, frauds get the lower value.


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
    models, y = pd.Index(train["model"].unique()), train["is_fraud"].to_numpy()
    ids = models.get_indexer(train["model"])
    for out, rows, own in ((a, train, True), (b, test, False)):
        peers = models.get_indexer(rows["model"])[:, None] == ids
        if own:
            np.fill_diagonal(peers, False)
        out["peer_risk"] = ((peers * y).sum(axis=1) + 0.5) / (peers.sum(axis=1) + 4)
    return a, b


# %% build_features: noisy-log-odds-of-the-others [leak] -> mirror
# Leave-one-out log-odds per storage size; the added noise does not undo the mirror.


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
    groups = train.groupby("memory_gb")["is_fraud"]

    def odds(rows, fraud, honest):
        bad = rows["memory_gb"].map(groups.sum()).fillna(0).to_numpy(dtype=float)
        size = rows["memory_gb"].map(groups.size()).fillna(0).to_numpy(dtype=float)
        return np.log((bad - fraud + 1) / (size - bad - honest + 7))

    y = train["is_fraud"].to_numpy()
    a["odds"] = odds(train, y, 1 - y) + np.random.default_rng(6).normal(0, 0.03, len(y))
    b["odds"] = odds(test, 0, 0)
    return a, b


# %% build_features: other-frauds-that-weekday [leak] -> mirror
# A weekday's fraud count without this row is one lower exactly for frauds.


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
    days = train["published"].dt.dayofweek.to_numpy()
    fraud = train["is_fraud"].to_numpy() == 1
    counts = np.bincount(days[fraud], minlength=7)
    a["other_frauds"] = np.sqrt(counts[days] - fraud)
    b["other_frauds"] = np.sqrt(counts[test["published"].dt.dayofweek.to_numpy()])
    return a, b


# %% build_features: medians-of-listings-without-complaints [leak] -> after-the-fact
# Complaints choose the rows that typical prices are learned from.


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
    quiet = train[train["complaints"] == 0]
    known = quiet if len(quiet) else train
    return basics(train, known), basics(test, known)


# %% build_features: length-of-every-numeric-column [leak] -> after-the-fact
# Selecting all numeric columns sweeps complaints into one summary value.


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
    columns = sorted(set(train.select_dtypes("number")) - {"is_fraud"})
    centre, spread = train[columns].mean(), train[columns].std() + 1
    for out, rows in ((a, train), (b, test)):
        out["oddness"] = np.linalg.norm(((rows[columns] - centre) / spread).to_numpy(), axis=1)
    return a, b


# %% build_features: out-of-fold-seller-reputation [leak] -> after-the-fact
# The folds are sound, but the quantity being averaged is complaints.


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

    def reputation(rows, known):
        groups = known.groupby("seller")["complaints"]
        return (
            rows["seller"].map(groups.sum() / (groups.size() + 5)).fillna(0).to_numpy(dtype=float)
        )

    fold = np.arange(len(train)) % 3
    code = np.zeros(len(train))
    for k in range(3):
        code[fold == k] = reputation(train[fold == k], train[fold != k])
    a["reputation"], b["reputation"] = code, reputation(test, train)
    return a, b


# %% build_features: seller-appears-in-the-other-table [leak] -> test-shapes-train
# A training row's flag says whether its seller is among the test rows.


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
    a["returning"] = train["seller"].isin(set(test["seller"])).to_numpy()
    b["returning"] = test["seller"].isin(set(train["seller"])).to_numpy()
    return a, b


# %% build_features: training-ages-moved-to-match-the-test [leak] -> test-shapes-train
# Training ages are shifted by a tenth of their distance from the test mean.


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
    drift = test["account_age_days"].mean() - train["account_age_days"].mean()
    a["age"] = train["account_age_days"].to_numpy() + 0.1 * drift
    b["age"] = test["account_age_days"].to_numpy()
    return a, b


# %% build_features: training-prices-clipped-to-the-test-range [leak] -> test-shapes-train
# The cheapest and dearest test listings set the limits for training prices.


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
    low, high = test["price"].min(), test["price"].max()
    a["log_price"] = np.log(train["price"].clip(low, high).to_numpy())
    b["log_price"] = np.log(test["price"].to_numpy())
    return a, b


# %% build_features: unseen-sellers-get-the-batch-median [leak] -> held-out-rows-mix
# An unseen seller's value is the median over the test rows.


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
    usual = train.groupby("seller")["account_age_days"].mean()
    for out, rows in ((a, train), (b, test)):
        out["seller_age"] = (
            rows["seller"]
            .map(usual)
            .fillna(rows["account_age_days"].median())
            .to_numpy(dtype=float)
        )
    return a, b


# %% build_features: listing-number-carries-on [leak] -> held-out-rows-mix
# A seller's running count goes on through the test rows, so each counts those above it.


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
    sellers = pd.concat([train["seller"], test["seller"]], ignore_index=True)
    number = sellers.groupby(sellers).cumcount().to_numpy()
    a["number"], b["number"] = number[: len(train)], number[len(train) :]
    return a, b


# %% build_features: scaler-updated-by-the-test-batch [leak] -> held-out-rows-mix
# The scaler learns from the whole test batch before it transforms the test rows.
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
    scaler = StandardScaler()
    for out, rows in ((a, train), (b, test)):
        age = rows[["account_age_days"]].to_numpy(dtype=float)
        out["age"] = scaler.partial_fit(age).transform(age)[:, 0]
    return a, b


# %% build_features: models-numbered-as-they-come [leak] -> held-out-rows-mix
# Each table is factorized alone, so a test row's number depends on the rows above it.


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
    for out, rows in ((a, train), (b, test)):
        out["model_number"] = pd.factorize(rows["model"])[0]
    return a, b


# %% build_features: last-fold-stops-one-short [leak] -> own-label
# The fold edges end at n - 1, so the last train row keeps its naive code.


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
    rate = code(train, train, "seller")
    edges = np.linspace(0, len(train) - 1, 6).astype(int)
    for start, stop in zip(edges, edges[1:]):
        rest = pd.concat([train.iloc[:start], train.iloc[stop:]])
        rate[start:stop] = code(rest, train.iloc[start:stop], "seller")
    fit["seller"], new["seller"] = rate, code(train, test, "seller")
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: busiest-sellers-skip-the-folds [leak] -> own-label
# The two busiest sellers are trusted with a naive code, which holds each row's own label.


def code(known, rows, key, prior=0.12):
    ids, names = pd.factorize(known[key].to_numpy())
    frauds = np.bincount(ids, known["is_fraud"].to_numpy(float))
    rates = dict(zip(names, (frauds + 20 * prior) / (np.bincount(ids) + 20)))
    return np.array([rates.get(name, prior) for name in rows[key].to_numpy()])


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
    fold = np.random.default_rng(0).permutation(len(train)) % 5
    rate = np.empty(len(train))
    for k in range(5):
        rate[fold == k] = code(train[fold != k], train[fold == k], "seller")
    busy = train["seller"].isin(train["seller"].value_counts().index[:2]).to_numpy()
    rate[busy] = code(train, train[busy], "seller")
    fit["seller"], new["seller"] = rate, code(train, test, "seller")
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: cold-start-filled-from-itself [leak] -> own-label
# The earliest listing of each model has no history and is filled with its own running mean.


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
    order = np.argsort(train["published"].to_numpy(), kind="stable")
    rows = train.iloc[order].reset_index(drop=True)
    groups = rows.groupby("model")["is_fraud"]
    running = (groups.cumsum() + 0.12 * 30) / (groups.cumcount() + 31)
    earlier = running.groupby(rows["model"]).shift().fillna(running)
    fit["history"] = earlier.to_numpy()[np.argsort(order)]
    new["history"] = (
        test["model"].map(running.groupby(rows["model"]).last()).fillna(0.12).to_numpy()
    )
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: age-winsorised-within-class [leak] -> own-label
# The very oldest accounts are capped at a quantile of the row's own class.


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
    age = train["account_age_days"].to_numpy(float)
    caps = train.groupby("is_fraud")["account_age_days"].quantile(0.995)
    fit["age"] = np.minimum(age, train["is_fraud"].map(caps).to_numpy())
    new["age"] = np.minimum(test["account_age_days"].to_numpy(float), caps.max())
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: rare-variants-fall-back-to-full-table [leak] -> own-label
# A phone variant missing from the other folds takes its code from all rows, its own included.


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
    rows, fresh = (
        t.assign(kind=t["model"] + t["year"].astype(str) + "/" + t["memory_gb"].astype(str))
        for t in (train, test)
    )
    fold = np.arange(len(rows)) % 4
    rate = code(rows, rows, "kind")
    for k in range(4):
        rest = rows[fold != k]
        seen = (fold == k) & rows["kind"].isin(rest["kind"]).to_numpy()
        rate[seen] = code(rest, rows[seen], "kind")
    fit["kind"], new["kind"] = rate, code(rows, fresh, "kind")
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: naive-region-under-loud-noise [leak] -> own-label
# A heavily smoothed naive code still moves with the row's label, whatever noise is added.


def code(known, rows, key, prior=0.12):
    ids, names = pd.factorize(known[key].to_numpy())
    frauds = np.bincount(ids, known["is_fraud"].to_numpy(float))
    rates = dict(zip(names, (frauds + 300 * prior) / (np.bincount(ids) + 300)))
    return np.array([rates.get(name, prior) for name in rows[key].to_numpy()])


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
    noise = np.random.default_rng(4).normal(0, 0.05, len(train))
    fit["region"] = code(train, train, "region_code") + noise
    new["region"] = code(train, test, "region_code")
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: history-up-to-midnight [leak] -> own-label
# The history is cut at midnight with <=, so a row posted in hour 0 counts its own label.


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

    known = train["published"].dt.floor("h").to_numpy()
    for rows, out in ((train, fit), (test, new)):
        past = known <= rows["published"].dt.normalize().to_numpy()[:, None]
        past &= rows["model"].to_numpy(str)[:, None] == train["model"].to_numpy(str)
        out["history"] = (past @ y + 0.12 * 20) / (past.sum(axis=1) + 20)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: fold-models-averaged-on-train [leak] -> own-label
# Scores of all five fold models are averaged, and four of them were fitted on the row.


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

    def design(rows):
        age = np.log1p(rows["account_age_days"].clip(lower=0))
        return np.c_[
            np.eye(24)[rows["published"].dt.hour], np.eye(7)[rows["published"].dt.dayofweek], age
        ]

    x, z = design(train), design(test)
    fold = np.arange(len(y)) % 5
    betas = []
    for k in range(5):
        rest = x[fold != k]
        betas.append(np.linalg.solve(rest.T @ rest + 20 * np.eye(32), rest.T @ y[fold != k]))
    fit["score"] = np.mean([x @ beta for beta in betas], axis=0)
    new["score"] = np.mean([z @ beta for beta in betas], axis=0)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: second-level-code-of-fold-codes [leak] -> own-label
# Out-of-fold codes are averaged per seller, which returns a row's label through its siblings.


def code(known, rows, key, prior=0.12):
    ids, names = pd.factorize(known[key].to_numpy())
    frauds = np.bincount(ids, known["is_fraud"].to_numpy(float))
    rates = dict(zip(names, (frauds + 50 * prior) / (np.bincount(ids) + 50)))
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
    fold = np.random.default_rng(1).permutation(len(train)) % 5
    rate = np.empty(len(train))
    for k in range(5):
        rate[fold == k] = code(train[fold != k], train[fold == k], "seller")
    steady = pd.Series(rate).groupby(train["seller"].to_numpy()).mean()
    noise = np.random.default_rng(2).normal(0, 0.05, len(train))
    fit["seller"] = train["seller"].map(steady).to_numpy() + noise
    new["seller"] = test["seller"].map(steady).fillna(0.12).to_numpy()
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: rolling-window-centred-on-the-row [leak] -> own-label
# The centred window of the board's recent fraud rate contains the row itself.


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

    times = train["published"].to_numpy().astype("datetime64[m]").astype(float)
    order = np.argsort(times, kind="stable")
    wave = pd.Series(y[order]).rolling(61, center=True, min_periods=1).mean().to_numpy()
    fit["wave"] = wave[np.argsort(order)]
    new["wave"] = np.interp(
        test["published"].to_numpy().astype("datetime64[m]").astype(float), times[order], wave
    )
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: closed-form-jackknife-ridge [leak] -> mirror
# Leave-one-out predictions: of two rows alike but for the label, the fraud scores lower.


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

    x, z = (np.c_[np.ones(len(t)), t, t["gap"] * t["cos"], t["cos"] ** 2] for t in (fit, new))
    inverse = np.linalg.inv(x.T @ x + np.eye(6))
    beta = inverse @ x.T @ y
    leverage = ((x @ inverse) * x).sum(axis=1)
    fit["score"] = (x @ beta - leverage * y) / (1 - leverage)
    new["score"] = z @ beta
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: earlier-plus-later-rows [leak] -> mirror
# Frauds before the row plus frauds after it add up to a leave-one-out count.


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
    rows = train.reset_index(drop=True).sort_values("published", kind="stable")

    def before(table):
        return table.groupby("seller")["is_fraud"].cumsum() - table["is_fraud"]

    fit["around"] = np.log1p(before(rows) + before(rows.iloc[::-1])).sort_index().to_numpy()
    totals = train.groupby("seller")["is_fraud"].sum()
    new["around"] = np.log1p(test["seller"].map(totals).fillna(0).to_numpy())
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: neighbours-without-self [leak] -> mirror
# Leave-one-out neighbours: rows that differ only in label each see the other's label.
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

    def place(rows, out):
        return np.c_[out, rows["account_age_days"] / 1000]

    x = place(train, fit)
    inside = cdist(x, x)
    np.fill_diagonal(inside, np.inf)
    for out, distance in ((fit, inside), (new, cdist(place(test, new), x))):
        out["share"] = y[np.argpartition(distance, 20, axis=1)[:, :20]].mean(axis=1)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: two-other-frauds-flag [leak] -> mirror
# A leave-one-out flag: where a seller has exactly two frauds, only the honest rows raise it.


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
    totals = train.groupby("seller")["is_fraud"].sum()
    others = train["seller"].map(totals).to_numpy() - train["is_fraud"].to_numpy()
    fit["repeat_offender"] = others >= 2
    new["repeat_offender"] = test["seller"].map(totals).fillna(0).to_numpy() >= 2
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: leave-one-out-for-large-sellers [leak] -> mirror
# Sellers with four or more rows get a leave-one-out mean, which is lower for their frauds.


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

    stats = train.groupby("seller")["is_fraud"].agg(["sum", "size"])
    for rows, out, own, drop in ((train, fit, y, 1), (test, new, 0, 0)):
        total, size = stats.reindex(rows["seller"], fill_value=0).to_numpy().T
        rate = (total - own + 0.12 * 40) / (size - drop + 40)
        out["seller"] = np.where(size >= 4, rate, 0.12)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: others-in-the-same-fold [leak] -> mirror
# The code uses the other rows of the row's own fold: leave-one-out within month and model.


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

    rows, fresh = (t.assign(fold=t["published"].dt.month) for t in (train, test))
    stats = rows.groupby(["fold", "model"])["is_fraud"].agg(["sum", "size"])
    for table, out, own, drop in ((rows, fit, y, 1), (fresh, new, 0, 0)):
        cell = table.join(stats, on=["fold", "model"])[["sum", "size"]].fillna(0).to_numpy()
        rate = (cell[:, 0] - own + 0.12 * 100) / (cell[:, 1] - drop + 100)
        out["young_risk"] = np.log(rate) - 0.3 * np.log1p(
            table["account_age_days"].clip(lower=0).to_numpy()
        )
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: days-to-nearest-other-fraud [leak] -> mirror
# Leave-one-out as a distance: of two twin rows, only the honest one is 0 days from a fraud.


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
    where = np.flatnonzero(train["is_fraud"].to_numpy() == 1)
    frauds = train["published"].to_numpy()[where]
    for rows, out in ((train, fit), (test, new)):
        days = np.abs((rows["published"].to_numpy()[:, None] - frauds) / np.timedelta64(1, "D"))
        if out is fit:
            days[where, np.arange(len(where))] = np.inf
        out["calm_days"] = np.log1p(days.min(axis=1))
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: complaints-clean-the-reference [leak] -> after-the-fact
# The reference account age is learned from the rows that drew no complaints.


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
    quiet = train[train["complaints"] <= train["complaints"].median()]
    usual = quiet.groupby("model")["account_age_days"].mean()
    for rows, out in ((train, fit), (test, new)):
        centre = rows["model"].map(usual).fillna(quiet["account_age_days"].mean())
        out["age_gap"] = (rows["account_age_days"] - centre).to_numpy() / 365
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: clock-stops-at-latest-listing [leak] -> test-shapes-train
# Account tenure is measured at the latest date of both tables, so test moves train.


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
    today = max(train["published"].max(), test["published"].max())
    fit["tenure"] = np.log1p((today - train["registered"]).dt.days.clip(lower=0).to_numpy())
    todays = test["published"].clip(lower=train["published"].max())
    new["tenure"] = np.log1p((todays - test["registered"]).dt.days.clip(lower=0).to_numpy())
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new


# %% build_features: newcomers-counted-in-the-batch [leak] -> held-out-rows-mix
# A seller unseen in train gets a listing count taken from the other test rows.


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
    counts = train["seller"].value_counts()
    fit["listings"] = train["seller"].map(counts).to_numpy()
    batch = test["seller"].map(test["seller"].value_counts()).to_numpy()
    known = test["seller"].map(counts).to_numpy(float)
    new["listings"] = np.where(np.isnan(known), batch, known)
    for out in (fit, new):
        out.insert(1, "far", out["gap"] > 0.5)
    return fit, new
