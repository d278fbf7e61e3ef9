from sklearn.feature_selection import mutual_info_classif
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
    known = feature.notna()
    return mutual_info_classif(
        feature[known].to_frame("x"), target[known], random_state=random_state
    )[0]
