"""Wrong answers to ex09_capstone.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import numpy as np
import pandas as pd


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
