import numpy as np
import pandas as pd
from sklearn.feature_selection import mutual_info_classif, r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).max())
    return float(np.median(best))


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.reset_index(drop=True).corrwith(target.reset_index(drop=True)).abs()
        scores = scores.where(features.nunique() > 1, 0.0)
    else:
        estimates = mutual_info_classif(features, target, random_state=42)
        scores = pd.Series(estimates, index=features.columns)
    return scores.nlargest(k).index


def suspicious_columns(features, target, threshold=0.9):
    numbers = features.select_dtypes("number").reset_index(drop=True)
    numbers = numbers.loc[:, numbers.nunique() > 1]
    strength = numbers.corrwith(target.reset_index(drop=True)).abs()
    return strength.index[strength >= threshold].tolist()
