import numpy as np
import pandas as pd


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
