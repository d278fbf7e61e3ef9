import math

import numpy as np
import pandas as pd

# %% noise_bar: r-regression-median
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).max())
    return float(np.median(best))


# %% noise_bar: uniform-mean-float32
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    y = target.to_numpy(dtype=np.float32)
    y = (y - y.mean()) / np.linalg.norm(y - y.mean())
    best = np.empty(n_trials, dtype=np.float32)
    for trial in range(n_trials):
        noise = rng.random((n_features, len(y)), dtype=np.float32)
        noise -= noise.mean(axis=1, keepdims=True)
        best[trial] = np.max(np.abs(noise @ y) / np.linalg.norm(noise, axis=1))
    return best.mean()


# %% noise_bar: global-seed-corrwith
def noise_bar(target, n_features, n_trials=200, random_state=0):
    np.random.seed(random_state)
    labels = target.reset_index(drop=True)
    best = [
        pd.DataFrame(np.random.randn(len(labels), n_features)).corrwith(labels).abs().max()
        for _ in range(n_trials)
    ]
    return pd.Series(best).median()


# %% noise_bar: column-by-column-prints
import statistics


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.RandomState(random_state)
    labels = target.to_numpy(dtype=float)
    records = []
    for trial in range(n_trials):
        record = 0
        for _ in range(n_features):
            r = np.corrcoef(rng.uniform(-1, 1, len(labels)), labels)[0, 1]
            record = max(record, abs(r))
        records.append(record)
        if trial % 50 == 0:
            print(f"trial {trial}: {record:.3f}")
    return statistics.mean(records)


# %% noise_bar: spawned-streams-mean
from scipy.stats import zscore


def noise_bar(target, n_features, n_trials=200, random_state=0):
    y = zscore(target.to_numpy(dtype=float))

    def one_trial(seed):
        noise = np.random.default_rng(seed).standard_normal((len(y), n_features))
        return np.abs(y @ zscore(noise)).max() / len(y)

    seeds = np.random.SeedSequence(random_state).spawn(n_trials)
    return math.fsum(map(one_trial, seeds)) / n_trials


# %% select_features: nlargest-index
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.reset_index(drop=True).corrwith(target.reset_index(drop=True)).abs()
        scores = scores.where(features.nunique() > 1, 0.0)
    else:
        estimates = mutual_info_classif(features, target, random_state=42)
        scores = pd.Series(estimates, index=features.columns)
    return scores.nlargest(k).index


# %% select_features: argsort-array-other-seed
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    X, y = features.to_numpy(dtype=float), target.to_numpy()
    if by == "mutual_information":
        scores = mutual_info_classif(X, y, random_state=7)
    else:
        scores = np.abs(np.corrcoef(X, y, rowvar=False)[-1, :-1])
        scores[np.ptp(X, axis=0) == 0] = 0
    return features.columns.to_numpy()[np.argsort(scores)[::-1][:k]]


# %% select_features: one-column-at-a-time
from scipy.stats import pearsonr
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    def score(name):
        column = features[name].to_numpy(dtype=float)
        if by == "mutual_information":
            return mutual_info_classif(column.reshape(-1, 1), target, random_state=0)[0]
        return abs(pearsonr(column, target)[0]) if len(set(column)) > 1 else 0

    return sorted(features.columns, key=score, reverse=True)[:k]


# %% select_features: heap-averaged-seeds-prints
import heapq
import statistics

from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        labels = [float(label) for label in target]
        values = [
            abs(statistics.correlation([float(x) for x in column], labels))
            if column.min() < column.max()
            else 0.0
            for _, column in features.items()
        ]
    elif by == "mutual_information":
        runs = [mutual_info_classif(features, target, random_state=seed) for seed in (1, 2, 3)]
        values = np.mean(runs, axis=0)
    else:
        raise ValueError(f"unknown ruler: {by}")
    scores = dict(zip(features.columns, values))
    print(scores)
    return heapq.nlargest(k, scores, key=scores.get)


# %% suspicious_columns: corrwith
def suspicious_columns(features, target, threshold=0.9):
    numbers = features.select_dtypes("number").reset_index(drop=True)
    numbers = numbers.loc[:, numbers.nunique() > 1]
    strength = numbers.corrwith(target.reset_index(drop=True)).abs()
    return strength.index[strength >= threshold].tolist()


# %% suspicious_columns: dtype-loop-warns
import warnings


def suspicious_columns(features, target, threshold=0.9):
    found = []
    for name, column in features.items():
        if not pd.api.types.is_numeric_dtype(column) or column.nunique() == 1:
            continue
        r = np.corrcoef(column.to_numpy(dtype=float), target)[0, 1]
        if abs(r) >= threshold:
            warnings.warn(f"{name} may be a leak: r = {r:.3f}")
            found.append(name)
    return found


# %% suspicious_columns: pearsonr-strongest-first
from scipy.stats import pearsonr


def suspicious_columns(features, target, threshold=0.9):
    strength = {
        name: abs(pearsonr(column.astype(float), target)[0])
        for name, column in features.items()
        if column.dtype.kind in "iuf" and column.min() != column.max()
    }
    flagged = [name for name in strength if strength[name] >= threshold - 1e-9]
    return sorted(flagged, key=strength.get, reverse=True)


# %% suspicious_columns: matrix-product-reversed
def suspicious_columns(features, target, threshold=0.9):
    numbers = features.select_dtypes(include=np.number)
    X, y = numbers.to_numpy(dtype=float), target.to_numpy(dtype=float)
    varies = np.ptp(X, axis=0) > 0
    X, y = X - X.mean(axis=0), y - y.mean()
    with np.errstate(invalid="ignore", divide="ignore"):
        r = y @ X / (np.linalg.norm(X, axis=0) * np.linalg.norm(y))
    return list(numbers.columns[varies & (np.abs(r) >= threshold)])[::-1]


# %% noise_bar: uniform-float32-mean-spawned
def noise_bar(target, n_features, n_trials=200, random_state=0):
    y = target.to_numpy(dtype=float)
    y = (y - y.mean()) / y.std()
    best = []
    for child in np.random.SeedSequence(random_state).spawn(n_trials):
        noise = np.random.default_rng(child).random((n_features, len(y)), dtype=np.float32)
        best.append(np.abs(noise @ y / noise.std(axis=1)).max() / len(y))
    return np.float32(np.mean(best))


# %% noise_bar: global-seed-r-regression
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    np.random.seed(random_state)
    best = []
    for _ in range(n_trials):
        best.append(abs(r_regression(np.random.randn(len(target), n_features), target)).max())
    return sorted(best)[n_trials // 2]


# %% select_features: r-squared-and-other-seed
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    x, y = features.to_numpy(dtype=float), target.to_numpy()
    if by == "correlation":
        scores = [np.corrcoef(c, y)[0, 1] ** 2 if np.ptp(c) else 0 for c in x.T]
    else:
        scores = mutual_info_classif(x, y, random_state=2024)
    return features.columns.to_numpy()[np.argsort(scores)[::-1][:k]]


# %% suspicious_columns: set-of-names
def suspicious_columns(features, target, threshold=0.9):
    found = set()
    for name, column in features.items():
        if column.dtype.kind in "iuf" and column.nunique() > 1:
            r = column.reset_index(drop=True).corr(target.reset_index(drop=True))
            if r * r >= threshold * threshold:
                found.add(name)
    return found


# %% noise_bar: legacy-seed-uniform-mean
def noise_bar(target, n_features, n_trials=200, random_state=0):
    np.random.seed(random_state)
    best = []
    for _ in range(n_trials):
        noise = np.random.rand(n_features, len(target))
        best.append(np.abs(np.corrcoef(target.values, noise)[0, 1:]).max())
    return sum(best) / len(best)


# %% select_features: dict-of-scores
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    scores = {}
    for name in features.columns:
        if by == "mutual_information":
            scores[name] = mutual_info_classif(features[[name]], target, random_state=1)[0]
        elif features[name].nunique() == 1:
            scores[name] = 0
        else:
            scores[name] = abs(np.corrcoef(features[name], target)[0, 1])
    return sorted(scores, key=scores.get, reverse=True)[:k]


# %% suspicious_columns: dtype-loop
def suspicious_columns(features, target, threshold=0.9):
    found = []
    for name in features:
        column = features[name]
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > 1:
            if abs(column.corr(target)) >= threshold:
                found.append(name)
    return found


# %% select_features: series-nlargest
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.apply(lambda column: column.corr(target)).abs().fillna(0)
    else:
        values = mutual_info_classif(features, target, random_state=42)
        scores = pd.Series(values, index=features.columns)
    return scores.sort_values(ascending=False).head(k).index
