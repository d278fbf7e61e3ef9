import pandas as pd
from sklearn.feature_selection import mutual_info_classif


def correlation(feature, target):
    known = feature.notna().to_numpy()
    x = feature[known].reset_index(drop=True)
    y = target[known].reset_index(drop=True)
    if x.nunique() < 2:
        return 0.0
    return x.corr(y)


def separability(feature, target):
    rows = pd.DataFrame({"rank": feature.rank(), "label": target}).dropna()
    frauds = int(rows["label"].sum())
    honest = len(rows) - frauds
    wins = rows.loc[rows["label"] == 1, "rank"].sum() - frauds * (frauds + 1) / 2
    return 0.5 + abs(wins / (frauds * honest) - 0.5)


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    return mutual_info_classif(
        feature[known].to_frame("x"), target[known], random_state=random_state
    )[0]
