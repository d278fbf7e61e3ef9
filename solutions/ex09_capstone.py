"""All of it, without a leak."""

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

SMOOTHING = 10.0


def _seller_codes(known: pd.DataFrame, sellers: pd.Series) -> np.ndarray:
    """Each seller's smoothed share of frauds, learned from the `known` rows alone."""
    prior = known["is_fraud"].mean()
    labels = known.groupby("seller")["is_fraud"]
    codes = (labels.sum() + SMOOTHING * prior) / (labels.size() + SMOOTHING)
    return codes.reindex(sellers, fill_value=prior).to_numpy()


def _features(train: pd.DataFrame, rows: pd.DataFrame, seller_code: np.ndarray) -> pd.DataFrame:
    """Both tables pass through here, so their columns match."""
    medians = train.groupby(["model", "year"])["price"].median().rename("typical")
    typical = rows.join(medians, on=["model", "year"])["typical"].fillna(train["price"].median())
    angle = 2 * np.pi * rows["published"].dt.hour / 24
    # Built from nothing rather than from a copy of `rows`, so `complaints` cannot slip in.
    return pd.DataFrame(
        {
            "deviation": np.log(rows["price"] / typical).abs(),
            "hour_sin": np.sin(angle),
            "hour_cos": np.cos(angle),
            "seller_code": seller_code,
        }
    )


def build_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Features for both tables, with every statistic learned from `train` alone."""
    labelled = train[["seller", "is_fraud"]]
    out_of_fold = np.empty(len(train))
    # The fixed seed gives the same folds, and so the same features, on every call.
    for others, fold in KFold(5, shuffle=True, random_state=0).split(labelled):
        out_of_fold[fold] = _seller_codes(labelled.iloc[others], train["seller"].iloc[fold])
    return (
        _features(train, train, out_of_fold),
        _features(train, test, _seller_codes(labelled, test["seller"])),
    )
