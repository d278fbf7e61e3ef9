import numpy as np
import pandas as pd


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
