"""Three ways to measure a feature."""

import pandas as pd
from sklearn.feature_selection import mutual_info_classif
from sklearn.metrics import roc_auc_score


def _known_rows(feature: pd.Series, target: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Drop the rows without a feature value from both columns, so they stay in step."""
    known = feature.notna()
    return feature[known].astype(float), target[known]


def correlation(feature: pd.Series, target: pd.Series) -> float:
    """Pearson's r with its sign, or 0.0 for a constant feature."""
    feature, target = _known_rows(feature, target)
    # r divides by the spread. Counting values is exact, while a computed spread may miss zero.
    if feature.nunique() == 1:
        return 0.0
    return float(feature.corr(target))


def separability(feature: pd.Series, target: pd.Series) -> float:
    """The AUC of the feature, folded into the range from 0.5 to 1."""
    feature, target = _known_rows(feature, target)
    auc = float(roc_auc_score(target, feature))
    # A feature that is low for frauds is as useful as one that is high for them.
    return max(auc, 1 - auc)


def mutual_information(feature: pd.Series, target: pd.Series, random_state: int = 42) -> float:
    """scikit-learn's nearest-neighbour estimate of the mutual information, in nats."""
    feature, target = _known_rows(feature, target)
    # The estimator breaks ties with a little noise, which is why it takes a seed.
    scores = mutual_info_classif(
        feature.to_frame(name="feature"),
        target,
        discrete_features=False,
        n_neighbors=3,
        random_state=random_state,
    )
    return float(scores[0])
