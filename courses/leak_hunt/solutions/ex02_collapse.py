import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score


def latest_rows(departure: pd.Series, count: int) -> pd.Series:
    return departure >= departure.nlargest(count).min()


def collapse(
    key: pd.Series, late: pd.Series, departure: pd.Series, drawn: pd.Series
) -> tuple[float, float, float]:
    def score(learned: pd.Series, scored: pd.Series) -> float:
        means = late[learned].groupby(key[learned].to_numpy()).mean()
        codes = key[scored].map(means).fillna(late[learned].mean())
        return float(roc_auc_score(late[scored], codes))

    every, later = np.ones(len(key), bool), latest_rows(departure, int(drawn.sum()))
    return score(every, every), score(~drawn, drawn), score(~later, later)
