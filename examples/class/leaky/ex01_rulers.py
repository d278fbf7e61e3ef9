import numpy as np
from sklearn.metrics import roc_auc_score


def correlation(feature, target):
    known = feature.notna().to_numpy()
    x = feature[known].reset_index(drop=True)
    y = target[known].reset_index(drop=True)
    if x.nunique() < 2:
        return 0.0
    return x.corr(y)


def separability(feature, target):
    known = feature.notna()
    plain = roc_auc_score(target[known], feature[known])
    return max(plain, 1 - plain)


def mutual_information(feature, target, random_state=42):
    from sklearn import feature_selection
    from sklearn.utils import check_random_state

    x = feature.to_numpy(dtype=float)
    keep = ~np.isnan(x)
    scores = feature_selection.mutual_info_classif(
        x[keep, np.newaxis],
        target.to_numpy()[keep],
        discrete_features=False,
        n_neighbors=3,
        random_state=check_random_state(random_state),
    )
    return scores.item()
