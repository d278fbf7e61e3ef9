import math

import numpy as np
import pandas as pd


# %% correlation: series-corr
def correlation(feature, target):
    known = feature.notna().to_numpy()
    x = feature[known].reset_index(drop=True)
    y = target[known].reset_index(drop=True)
    if x.nunique() < 2:
        return 0.0
    return x.corr(y)


# %% correlation: corrcoef-float32
def correlation(feature, target):
    x = np.asarray(feature, dtype=float)
    y = np.asarray(target, dtype=float)
    keep = ~np.isnan(x)
    if np.ptp(x[keep]) == 0:
        return np.float32(0)
    return np.float32(np.corrcoef(x[keep], y[keep])[0, 1])


# %% correlation: plain-sums
def correlation(feature, target):
    pairs = [(float(x), int(y)) for x, y in zip(feature, target) if not pd.isna(x)]
    if len({x for x, _ in pairs}) == 1:
        return 0
    mean_x = math.fsum(x for x, _ in pairs) / len(pairs)
    mean_y = sum(y for _, y in pairs) / len(pairs)
    sxy = sxx = syy = 0.0
    for x, y in pairs:
        sxy += (x - mean_x) * (y - mean_y)
        sxx += (x - mean_x) ** 2
        syy += (y - mean_y) ** 2
    return sxy / math.sqrt(sxx * syy)


# %% correlation: scipy-point-biserial-prints
from scipy.stats import pointbiserialr


def correlation(feature, target):
    rows = pd.DataFrame({"x": feature, "y": target}).dropna()
    if rows["x"].min() == rows["x"].max():
        print("constant feature")
        return 0.0
    r, p = pointbiserialr(rows["y"].astype(int), rows["x"].astype(float))
    print(f"r = {r:.3f}, p = {p:.3g}")
    return r


# %% correlation: statistics-module-rounded
import statistics


def correlation(feature, target):
    xs = feature.dropna().astype(float).tolist()
    ys = [float(y) for y, known in zip(target, feature.notna()) if known]
    return round(statistics.correlation(xs, ys), 10) if len(set(xs)) > 1 else 0.0


# %% separability: roc-auc-score
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    known = feature.notna()
    plain = roc_auc_score(target[known], feature[known])
    return max(plain, 1 - plain)


# %% separability: rank-sum
def separability(feature, target):
    rows = pd.DataFrame({"rank": feature.rank(), "label": target}).dropna()
    frauds = int(rows["label"].sum())
    honest = len(rows) - frauds
    wins = rows.loc[rows["label"] == 1, "rank"].sum() - frauds * (frauds + 1) / 2
    return 0.5 + abs(wins / (frauds * honest) - 0.5)


# %% separability: every-pair-loop
def separability(feature, target):
    frauds, honest = [], []
    for value, label in zip(feature, target):
        if not pd.isna(value):
            (frauds if label == 1 else honest).append(value)
    wins = 0
    for a in frauds:
        for b in honest:
            if a > b:
                wins += 1
            elif a == b:
                wins += 0.5
    share = wins / (len(frauds) * len(honest))
    return share if share >= 0.5 else 1 - share


# %% separability: mann-whitney
from scipy.stats import mannwhitneyu


def separability(feature, target):
    frauds = feature[target == 1].dropna().astype(float)
    honest = feature[target == 0].dropna().astype(float)
    u = mannwhitneyu(frauds, honest, method="asymptotic").statistic
    pairs = len(frauds) * len(honest)
    return max(u, pairs - u) / pairs


# %% separability: broadcast-signs-float32
def separability(feature, target):
    x, y = feature.to_numpy(dtype=float), target.to_numpy()
    known = ~np.isnan(x)
    signs = np.sign(x[known & (y == 1)][:, None] - x[known & (y == 0)])
    return np.float32((1 + abs(signs.mean())) / 2)


# %% mutual_information: to-frame-defaults
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    return mutual_info_classif(
        feature[known].to_frame("x"), target[known], random_state=random_state
    )[0]


# %% mutual_information: arrays-and-generator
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


# %% mutual_information: lists-prints
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    table, labels = [], []
    for value, label in zip(feature, target):
        if pd.notna(value):
            table.append([value])
            labels.append(int(label))
    print("rows left out:", len(feature) - len(table))
    (score,) = mutual_info_classif(
        table, labels, discrete_features=[False], random_state=random_state
    )
    return float(score)


# %% mutual_information: select-k-best-float32
from functools import partial

from sklearn.feature_selection import SelectKBest, mutual_info_classif


def mutual_information(feature, target, random_state=42):
    rows = pd.DataFrame({"x": feature, "y": target}).dropna(subset="x")
    selector = SelectKBest(partial(mutual_info_classif, random_state=random_state), k="all")
    return np.float32(selector.fit(rows[["x"]], rows["y"]).scores_[0])


# %% correlation: float32-zscores
def correlation(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature.to_numpy()[keep].astype(float), target.to_numpy()[keep].astype(float)
    if x.min() == x.max():
        return 0
    return np.float32(np.mean((x - x.mean()) / x.std() * (y - y.mean()) / y.std()))


# %% correlation: stdlib-statistics
import statistics


def correlation(feature, target):
    pairs = [(float(x), float(y)) for x, y in zip(feature, target) if not pd.isna(x)]
    xs, ys = zip(*pairs)
    print("rows used:", len(xs))
    return statistics.correlation(xs, ys) if len(set(xs)) > 1 else 0.0


# %% separability: pair-counting-loop
def separability(feature, target):
    pairs = [(x, y) for x, y in zip(feature, target) if not pd.isna(x)]
    frauds = [x for x, y in pairs if y == 1]
    honest = [x for x, y in pairs if y == 0]
    wins = 0.0
    for a in frauds:
        for b in honest:
            wins += 1 if a > b else 0.5 if a == b else 0
    return 0.5 + abs(wins / (len(frauds) * len(honest)) - 0.5)


# %% separability: somers-through-mann-whitney
from scipy.stats import mannwhitneyu


def separability(feature, target):
    x, y = feature.to_numpy(dtype=float), target.to_numpy()
    a, b = x[(y == 1) & ~np.isnan(x)], x[(y == 0) & ~np.isnan(x)]
    u = mannwhitneyu(a, b, method="asymptotic").statistic
    return np.float32(max(u, len(a) * len(b) - u) / (len(a) * len(b)))


# %% mutual_information: select-k-best-wrapper
from functools import partial
from sklearn.feature_selection import SelectKBest, mutual_info_classif


def mutual_information(feature, target, random_state=42):
    keep = feature.notna().to_numpy()
    score = partial(mutual_info_classif, discrete_features=[False], random_state=random_state)
    return SelectKBest(score, k="all").fit(feature[keep].to_frame("x"), target[keep]).scores_[0]


# %% correlation: corrcoef-after-mask
def correlation(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature.to_numpy()[keep], target.to_numpy()[keep]
    if len(set(x)) == 1:
        return 0
    return np.corrcoef(x, y)[0][1]


# %% correlation: pointbiserial
from scipy import stats


def correlation(feature, target):
    pairs = [(x, y) for x, y in zip(feature, target) if not pd.isna(x)]
    xs, ys = zip(*pairs)
    if min(xs) == max(xs):
        return 0.0
    return stats.pointbiserialr(ys, xs)[0]


# %% separability: count-pairs
def separability(feature, target):
    fraud = [x for x, y in zip(feature, target) if y == 1 and x == x]
    honest = np.array([x for x, y in zip(feature, target) if y == 0 and x == x])
    wins = 0
    for x in fraud:
        wins += (x > honest).sum() + 0.5 * (x == honest).sum()
    auc = wins / len(fraud) / len(honest)
    return auc if auc > 0.5 else 1 - auc


# %% mutual_information: frame-dropna
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    df = pd.DataFrame({"x": feature.values, "y": target.values}).dropna()
    return mutual_info_classif(df[["x"]], df["y"], random_state=random_state)[0]


# %% separability: mann-whitney-3
from scipy.stats import mannwhitneyu


def separability(feature, target):
    fraud, honest = feature[target == 1].dropna(), feature[target == 0].dropna()
    auc = mannwhitneyu(fraud, honest).statistic / (len(fraud) * len(honest))
    return 0.5 + abs(auc - 0.5)
