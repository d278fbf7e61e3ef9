"""How many features, and which."""

import numpy as np
import pandas as pd
from sklearn.feature_selection import mutual_info_classif


def noise_bar(
    target: pd.Series, n_features: int, n_trials: int = 200, random_state: int = 0
) -> float:
    """The median, over the trials, of the best |r| among `n_features` columns of noise."""
    # One generator for all trials: seeding inside the loop would repeat the first trial.
    rng = np.random.default_rng(random_state)
    labels = target.to_numpy(dtype=float)
    labels = (labels - labels.mean()) / labels.std()
    best = []
    for _ in range(n_trials):
        noise = rng.standard_normal((len(labels), n_features))
        # Against standardised labels, Pearson's r of every column is one matrix product.
        r = labels @ noise / (len(labels) * noise.std(axis=0))
        best.append(np.abs(r).max())
    return float(np.median(best))


def _absolute_correlations(features: pd.DataFrame, target: pd.Series) -> pd.Series:
    """|r| of each column that varies. A constant column has no r and is left out."""
    varying = features.loc[:, features.nunique() > 1]
    return varying.corrwith(target).abs()


def select_features(features: pd.DataFrame, target: pd.Series, k: int, by: str) -> list[str]:
    """The names of the `k` best columns, best first."""
    if by == "correlation":
        scores = _absolute_correlations(features, target).reindex(features.columns, fill_value=0.0)
    elif by == "mutual_information":
        scores = pd.Series(
            mutual_info_classif(features, target, discrete_features=False, random_state=42),
            index=features.columns,
        )
    else:
        raise ValueError(f"by must be 'correlation' or 'mutual_information', not {by!r}")
    return scores.nlargest(k).index.tolist()


def suspicious_columns(
    features: pd.DataFrame, target: pd.Series, threshold: float = 0.9
) -> list[str]:
    """The names of the numeric columns whose |r| is too good to believe."""
    strength = _absolute_correlations(features.select_dtypes("number"), target)
    return strength.index[strength >= threshold].tolist()
