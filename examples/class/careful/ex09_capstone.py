import numpy as np
import pandas as pd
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
