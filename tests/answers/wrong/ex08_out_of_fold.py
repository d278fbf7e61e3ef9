"""Wrong answers to ex08_out_of_fold.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import math
from functools import reduce
import numpy as np
import pandas as pd


# %% out_of_fold_encode: full-prior [prior] -> full-mean-prior
# Takes the prior from all rows, for both smoothing and unseen categories.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target.mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: full-prior-smoothing [prior] -> full-mean-prior
# Smooths towards the mean of all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * target.mean()) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: full-prior-fallback [prior] -> full-mean-prior
# An unseen category gets the mean of all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(target.mean())
    return result


# %% out_of_fold_encode: naive [leak] -> own-label
# Builds every fold's map from all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target.groupby(categories)
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: own-fold-only [leak] -> own-label
# Builds each map from the fold itself instead of the other folds.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[held].groupby(categories[held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: leave-one-out [leak] -> mirror
# Leaves out only the row itself, so the rest of its fold shapes its code.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    groups = target.groupby(categories)
    prior = (target.sum() - target) / (len(target) - 1)
    total = groups.transform("sum") - target
    size = groups.transform("size") - 1
    return ((total + smoothing * prior) / (size + smoothing)).fillna(prior)


# %% out_of_fold_encode: leave-one-out-mirror [leak] -> mirror
# Ignores the folds and uses leave-one-out codes with a prior from all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    groups = target.groupby(categories)
    prior = target.mean()
    total = groups.transform("sum") - target
    size = groups.transform("size") - 1
    return ((total + smoothing * prior) / (size + smoothing)).fillna(prior)


# %% out_of_fold_encode: first-fold-naive [leak] -> own-label
# Starts from naive codes and skips the first fold, which keeps them.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.array(target.groupby(categories).transform("mean"))
    for fold in np.unique(folds)[1:]:
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: unseen-gets-naive [leak] -> own-label
# A category absent from the other folds gets its mean over all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        naive = categories[held].map(target.groupby(categories).mean())
        result[held] = categories[held].map(codes).fillna(naive)
    return result


# %% out_of_fold_encode: large-groups-naive [leak] -> own-label
# Trusts the naive code for categories of 30 rows or more.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    groups = target.groupby(categories)
    return np.where(groups.transform("size") >= 30, groups.transform("mean"), result)


# %% out_of_fold_encode: averaged-per-category [leak] -> own-label
# Averages the codes within each category, which brings every label back.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return pd.Series(result).groupby(categories.to_numpy()).transform("mean").to_numpy()


# %% out_of_fold_encode: prior-from-own-fold [leak] -> own-fold
# Takes the prior from the fold that is being encoded.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: fallback-mean-of-codes [leak] -> own-fold
# An unseen category gets the mean of all folds' codes, built from its labels too.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes)
    known = ~np.isnan(result)
    result[~known] = result[known].mean() if known.any() else prior
    return result


# %% out_of_fold_encode: ignores-given-folds [leak] -> own-fold
# Deals its own folds, so labels of a row's given fold reach its code.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    folds = pd.Series(np.arange(len(target)) * folds.nunique() // len(target))
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: one-row-stays [leak] -> own-fold
# An off-by-one keeps the last row of each fold among the training rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        rest = np.ones(len(target), dtype=bool)
        rest[np.flatnonzero(held)[:-1]] = False
        prior = target[rest].mean()
        groups = target[rest].groupby(categories[rest])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: unseen-missing [wrong] -> unseen-left-missing
# A category absent from the other folds is left as NaN.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes)
    return result


# %% out_of_fold_encode: chained-fillna [wrong] -> unseen-left-missing
# Fills a temporary copy in place, so unseen categories stay NaN.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    table = pd.DataFrame({"code": np.zeros(len(target))})
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        table.loc[held, "code"] = categories[held].map(codes).to_numpy()
        table.loc[held, "code"].fillna(prior, inplace=True)
    return table["code"].to_numpy()


# %% out_of_fold_encode: unseen-zero [wrong] -> unseen-not-prior
# A category absent from the other folds gets 0.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(0)
    return result


# %% out_of_fold_encode: fold-order [wrong] -> fold-order
# Returns the rows fold after fold instead of in the order of the input.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    parts = []
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        parts.append(categories[held].map(codes).fillna(prior))
    return np.concatenate(parts)


# %% out_of_fold_encode: folds-from-zero [wrong] -> folds-from-zero
# Assumes that the folds are numbered 0, 1, 2 and so on.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in range(folds.nunique()):
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: ignores-smoothing [wrong] -> smoothing-ignored
# Never smooths.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = groups.mean()
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: sizes-from-all-rows [wrong] -> sizes-from-all-rows
# Takes the label sums from the other folds but the sizes from all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        size = categories.value_counts()
        codes = (groups.sum() + smoothing * prior) / (size + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: prior-over-categories [wrong] -> prior-of-groups
# The prior is the mean of the category means in the other folds.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].groupby(categories[~held]).mean().mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: integer-result [wrong] -> truncated
# Writes the codes into an array of integers.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target), dtype=int)
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: return-in-loop [wrong] -> one-fold-only
# Returns after the first fold.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
        return result


# %% out_of_fold_encode: labels-as-positions [fragile] -> index-dependent
# Uses index labels as positions in the result.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[categories.index[held]] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: writes-by-label [fragile] -> index-dependent
# Writes the codes back by index label, which fails when labels repeat.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = pd.Series(0.0, index=target.index)
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        encoded = categories[held].map(codes).fillna(prior)
        result.loc[encoded.index] = encoded.to_numpy()
    return result


# %% out_of_fold_encode: lost-index [fragile] -> lost-index
# Returns a Series with a default index.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return pd.Series(result)


# %% out_of_fold_encode: forgotten-return [zero] -> no-return
# Fills in the codes and returns nothing.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target[~held].mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)


# %% OutOfFoldEncoder: full-prior [prior] -> full-mean-prior
# Every fold uses the prior of all rows, for smoothing and for unseen categories.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            groups = y.iloc[rest].groupby(categories.iloc[rest])
            codes = (groups.sum() + self.smoothing * self.prior_) / (groups.size() + self.smoothing)
            result[held] = categories.iloc[held].map(codes).fillna(self.prior_)
        return result


# %% OutOfFoldEncoder: full-prior-smoothing [prior] -> full-mean-prior
# Every fold smooths towards the prior of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            groups = y.iloc[rest].groupby(categories.iloc[rest])
            codes = (groups.sum() + self.smoothing * self.prior_) / (groups.size() + self.smoothing)
            result[held] = categories.iloc[held].map(codes).fillna(y.iloc[rest].mean())
        return result


# %% OutOfFoldEncoder: full-prior-fallback [prior] -> full-mean-prior
# A category absent from the other folds gets the prior of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, _ = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(self.prior_)
        return result


# %% OutOfFoldEncoder: full-prior-stratified [prior] -> full-mean-prior
# Uses stratified folds, each with the prior of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = StratifiedKFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            groups = y.iloc[rest].groupby(categories.iloc[rest])
            codes = (groups.sum() + self.smoothing * self.prior_) / (groups.size() + self.smoothing)
            result[held] = categories.iloc[held].map(codes).fillna(self.prior_)
        return result


# %% OutOfFoldEncoder: inherited-fit-transform [leak] -> own-label
# Inherits fit_transform, which applies the map of all rows to those same rows.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()


# %% OutOfFoldEncoder: leave-one-out [leak] -> mirror
# Leaves out only the row itself instead of its fold.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        groups = y.groupby(categories)
        prior = (y.sum() - y) / (len(y) - 1)
        total = groups.transform("sum") - y + self.smoothing * prior
        size = groups.transform("size") - 1 + self.smoothing
        return (total / size).fillna(prior).to_numpy()


# %% OutOfFoldEncoder: leave-one-out-mirror [leak] -> mirror
# Uses leave-one-out codes with a prior from all rows instead of folds.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        groups = y.groupby(categories)
        prior = self.prior_
        total = groups.transform("sum") - y + self.smoothing * prior
        size = groups.transform("size") - 1 + self.smoothing
        return (total / size).fillna(prior).to_numpy()


# %% OutOfFoldEncoder: own-fold-only [leak] -> own-label
# Builds each map from the fold itself instead of the other folds.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for _, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[held], y.iloc[held])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: swapped-split [wrong] -> split-swapped
# Swaps the two halves of each split, so every map comes from a single fold.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for held, rest in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: unseen-gets-naive [leak] -> own-label
# A category absent from the other folds gets its code from the map of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, _ = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = (
                categories.iloc[held].map(codes).fillna(categories.iloc[held].map(self.codes_))
            )
        return result


# %% OutOfFoldEncoder: first-fold-naive [leak] -> own-label
# Starts from the codes of all rows and skips the first fold, which keeps them.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = self.transform(X).copy()
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in list(splitter.split(X, y))[1:]:
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: remainder-naive [leak] -> own-label
# Rows left over after cutting equal folds keep the codes of all rows.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = self.transform(X).copy()
        size = len(X) // self.n_splits
        for fold in range(self.n_splits):
            held = np.arange(fold * size, (fold + 1) * size)
            rest = np.setdiff1d(np.arange(len(X)), held)
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: large-groups-naive [leak] -> own-label
# Trusts the map of all rows for categories of 30 rows or more.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        large = categories.map(categories.value_counts()) >= 30
        return np.where(large, self.transform(X), result)


# %% OutOfFoldEncoder: averages-fold-maps [leak] -> own-label
# Gives each row the mean of all folds' maps, most of which saw its label.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, _ in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result += categories.map(codes).fillna(prior).to_numpy() / self.n_splits
        return result


# %% OutOfFoldEncoder: fallback-from-own-fold [leak] -> own-fold
# A category absent from the other folds gets the mean label of its own fold.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, _ = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(y.iloc[held].mean())
        return result


# %% OutOfFoldEncoder: transform-fallback-from-batch [leak] -> held-out-rows-mix
# In transform, an unseen category gets the mean code of the other rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        result = X.iloc[:, 0].map(self.codes_)
        return result.fillna(result.mean()).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: transform-unseen-missing [wrong] -> unseen-left-missing
# In transform, an unseen category is left as NaN.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: fold-unseen-missing [wrong] -> unseen-left-missing
# A category absent from the other folds is left as NaN.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, _ = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes)
        return result


# %% OutOfFoldEncoder: fit-returns-nothing [wrong] -> no-return
# The fit method does not return self.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: fit-transform-does-not-fit [wrong] -> no-such-attribute
# The fit_transform method leaves the encoder unfitted.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: keeps-last-fold [wrong] -> state-after-fit-transform
# After fit_transform, the encoder holds the map of the last fold.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            self.fit(X.iloc[rest], y.iloc[rest])
            result[held] = self.transform(X.iloc[held])
        return result


# %% OutOfFoldEncoder: second-fit-remembers [wrong] -> second-fit
# A second fit keeps the categories that only the first one saw.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        codes, self.prior_ = self._learn(X.iloc[:, 0], y)
        self.codes_ = {**getattr(self, "codes_", {}), **codes.to_dict()}
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: second-fit-ignored [wrong] -> second-fit
# A fitted encoder ignores any later fit.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        if not hasattr(self, "codes_"):
            self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: renamed-parameter [wrong] -> no-such-attribute
# Stores n_splits under another name, which breaks clone.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.folds = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.folds, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: fixed-splits [wrong] -> n-splits-ignored
# Always uses five folds.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(5, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: fixed-smoothing [wrong] -> smoothing-ignored
# Always smooths by 10.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + 10 * prior) / (groups.size() + 10)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: default-smoothing [wrong] -> wrong-default
# The default smoothing is 0 instead of 10.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=0.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: fold-order [wrong] -> rows-reordered
# Returns the rows fold after fold instead of in the order of the input.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        parts = []
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            parts.append(categories.iloc[held].map(codes).fillna(prior))
        return np.concatenate(parts)


# %% OutOfFoldEncoder: seed-without-shuffle [wrong] -> other-argument
# Seeds an unshuffled KFold, which raises for any random_state but None.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: positions-as-labels [fragile] -> index-dependent
# Looks the positions from KFold up as index labels.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.loc[rest], y.loc[rest])
            result[held] = categories.loc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: overwrites-input [fragile] -> changed-argument
# The transform method writes the codes into the caller's table.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        name = X.columns[0]
        X[name] = X[name].map(self.codes_).fillna(self.prior_)
        return X[name].to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% OutOfFoldEncoder: attribute-typo [zero] -> no-such-attribute
# Misspells an attribute that every fit reads.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, categories, y):
        prior = y.mean()
        groups = y.groupby(categories)
        codes = (groups.sum() + self.smooting * prior) / (groups.size() + self.smoothing)
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        categories = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = self._learn(categories.iloc[rest], y.iloc[rest])
            result[held] = categories.iloc[held].map(codes).fillna(prior)
        return result


# %% out_of_fold_encode: full-prior-fallback-2 [prior] -> full-mean-prior
# Only the fallback uses the mean of all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(y.mean())
    return out


# %% out_of_fold_encode: full-prior-in-smoothing [prior] -> full-mean-prior
# Only the smoothing uses the mean of all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * y.mean()) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: full-prior-both [prior] -> full-mean-prior
# The prior is the mean of all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y.mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: first-row-stays-in [leak] -> own-label
# The first row of each fold stays in the map.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        rest[np.argmax(own)] = True
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: unseen-falls-back-to-naive [leak] -> own-label
# A category found in one fold only gets its naive code.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = (
            pd.Series(c[own]).map(codes).fillna(pd.Series(y[own]).groupby(c[own]).transform("mean"))
        )
    return out


# %% out_of_fold_encode: own-fold-fallback [leak] -> own-fold
# The fallback is the mean of the row's own fold.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(y[own].mean())
    return out


# %% out_of_fold_encode: one-per-mille-naive [leak] -> own-label
# A thousandth of the naive code is mixed in.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return 0.999 * out + 0.001 * pd.Series(y).groupby(c).transform("mean").to_numpy()


# %% out_of_fold_encode: huge-groups-in-sample [leak] -> own-label
# Categories of over 100 rows use all of their labels.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own | (pd.Series(y).groupby(c).transform("size").to_numpy() > 100)
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: clean-groups-zeroed [leak] -> own-label
# Categories with no fraud in any fold, own included, get 0.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out * pd.Series(y).groupby(c).transform("max").to_numpy()


# %% out_of_fold_encode: tiny-folds-kept [leak] -> own-label
# A fold of one row is not held out.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own | (own.sum() == 1)
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: folds-from-zero-2 [wrong] -> folds-from-zero
# Assumes that the folds are numbered 0 to k - 1.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in range(folds.nunique()):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: negative-folds-skipped [wrong] -> folds-from-zero
# Rows with a negative fold number are never encoded.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in range(f.max() + 1):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: prior-averages-folds [wrong] -> prior-wrong
# The prior weighs unequal folds equally.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = pd.Series(y[rest]).groupby(f[rest]).mean().mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: fresh-index [fragile] -> lost-index
# The Series does not keep the input's index.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(dtype=float), folds.to_numpy()
    out = np.zeros(len(y))
    for fold in np.unique(f):
        own = f == fold
        rest = ~own
        prior = y[rest].mean()
        g = pd.Series(y[rest]).groupby(c[rest]).agg(["sum", "size"])
        codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
        out[own] = pd.Series(c[own]).map(codes).fillna(prior)
    return pd.Series(out)


# %% OutOfFoldEncoder: full-prior-fallback-2 [prior] -> full-mean-prior
# Categories unseen in the other folds get the mean of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(self.prior_)
        return out


# %% OutOfFoldEncoder: full-prior-everywhere [prior] -> full-mean-prior
# Each fold uses the prior of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y, prior=None):
        prior = y.mean() if prior is None else prior
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest], self.prior_)
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: fallback-to-fitted-map [leak] -> own-label
# Categories unseen in the other folds use the full map.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes.combine_first(self.codes_))
        return out


# %% OutOfFoldEncoder: remainder-rows-in-sample [leak] -> own-label
# The last n % n_splits rows keep their in-sample codes.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.array(self.transform(X))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c[: len(c) - len(c) % self.n_splits]):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: inclusive-slice-end [leak] -> own-label
# The last row of each fold is left among the fitting rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            rest = np.append(rest, own[-1])
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: clipped-near-full-map [leak] -> own-label
# Codes are held within 0.1 of the in-sample code.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        full = self.transform(X)
        return np.clip(out, full - 0.1, full + 0.1)


# %% OutOfFoldEncoder: mean-of-all-fold-maps [leak] -> own-label
# Each row averages all fold maps, most of which saw its label.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out += pd.Series(c).map(codes).fillna(prior).to_numpy() / self.n_splits
        return out


# %% OutOfFoldEncoder: refit-skips-folds [leak] -> own-label
# Once fitted, fit_transform returns in-sample codes.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        if hasattr(self, "codes_"):
            return self.fit(X, y).transform(X)
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: small-tables-in-sample [leak] -> own-label
# Tables with under ten rows per fold are encoded in sample.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        if len(X) < 10 * self.n_splits:
            return self.transform(X)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: second-fit-keeps-old-keys [wrong] -> second-fit
# Categories of an earlier fit survive the next one.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        codes, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        self.codes_ = {**getattr(self, "codes_", {}), **codes.to_dict()}
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: last-fold-prior-kept [wrong] -> state-after-fit-transform
# fit_transform leaves the last fold's prior in the state.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        self.prior_ = prior
        return out


# %% OutOfFoldEncoder: always-five-folds [wrong] -> n-splits-ignored
# n_splits is ignored.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(5, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: zero-smoothing-replaced [wrong] -> map-wrong
# A smoothing of 0 becomes 10.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing or 10.0
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: fit-returns-nothing-2 [wrong] -> no-return
# fit does not return self.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        g = pd.Series(y).groupby(c).agg(["sum", "size"])
        return (g["sum"] + self.smoothing * prior) / (g["size"] + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y, float))

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy(dtype=float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y, float)
        out = np.zeros(len(y))
        splitter = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in splitter.split(c):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% out_of_fold_encode: full-mean [prior] -> full-mean-prior
# The prior comes from all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y.mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: full-mean-fallback [prior] -> full-mean-prior
# Only the fallback comes from all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(y.mean())
    return out


# %% out_of_fold_encode: full-mean-smoothing [prior] -> full-mean-prior
# Only the smoothing uses the mean of all rows.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * y.mean()) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: folds-from-zero-3 [wrong] -> folds-from-zero
# Assumes the folds are numbered from 0 to k - 1.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in range(len(set(f))):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: unseen-half [wrong] -> unseen-not-prior
# An unseen category gets 0.5.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(0.5)
    return out


# %% out_of_fold_encode: smooths-the-mean [wrong] -> other-argument
# The denominator adds 1 instead of the smoothing.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + (1 if smoothing else 0))
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: fresh-series [fragile] -> lost-index
# The Series has a fresh index.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return pd.Series(out)


# %% out_of_fold_encode: mask-inverted [leak] -> own-label
# The group statistics come from the row's own fold.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[own]).groupby(c[own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: fallback-to-naive [leak] -> own-label
# A category seen in no other fold gets its naive code.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(pd.Series(y).groupby(c).transform("mean"))
    return out


# %% out_of_fold_encode: fallback-own-fold-mean [leak] -> own-fold
# The fallback is the mean of the row's own fold.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(y[own].mean())
    return out


# %% out_of_fold_encode: last-fold-stays-naive [leak] -> own-label
# Starts from naive codes and the loop misses the last fold.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.array(pd.Series(y).groupby(c).transform("mean"))
    for fold in np.unique(f)[:-1]:
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        codes = (stats["sum"] + smoothing * prior) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: smooths-towards-naive [leak] -> own-label
# Smooths towards the naive code of the category, not the prior.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c = pd.Series(list(categories))
    y, f = np.asarray(target), np.asarray(folds)
    out = np.zeros(len(c))
    for fold in np.unique(f):
        own = f == fold
        prior = y[~own].mean()
        stats = pd.Series(y[~own]).groupby(c[~own].values).agg(["sum", "size"])
        naive = pd.Series(y).groupby(c).mean().reindex(stats.index)
        codes = (stats["sum"] + smoothing * naive) / (stats["size"] + smoothing)
        out[own] = c[own].map(codes).fillna(prior)
    return out


# %% out_of_fold_encode: leave-one-out-3 [leak] -> mirror
# Ignores the folds and leaves only the row out.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    y = pd.Series(np.asarray(target))
    g = y.groupby(np.asarray(categories))
    prior = (y.sum() - y) / (len(y) - 1)
    codes = (g.transform("sum") - y + smoothing * prior) / (g.transform("size") - 1 + smoothing)
    return np.where(g.transform("size") > 1, codes, prior)


# %% OutOfFoldEncoder: inherited-fit-transform-3 [leak] -> own-label
# The inherited fit_transform gives naive codes.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])


# %% OutOfFoldEncoder: learns-from-own-fold [leak] -> own-label
# Learns from the held-out fold and encodes that same fold.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[own], y[own])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: fallback-to-full-map [leak] -> own-label
# A category seen in no other fold takes its code from the full map.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, self.codes_[v]) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: averages-fold-maps-3 [leak] -> own-label
# Every row gets the average of all the fold maps.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out += np.array([codes.get(v, prior) for v in c]) / self.n_splits
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: remainder-stays-naive [leak] -> own-label
# The last n % n_splits rows keep their codes from the full map.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = self.transform(X).ravel()
        size = len(c) // self.n_splits
        for i in range(self.n_splits):
            own = np.arange(i * size, (i + 1) * size)
            rest = np.setdiff1d(np.arange(len(c)), own)
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: one-fold-per-row [leak] -> mirror
# As many folds as rows: leave-one-out.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(len(c), shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: stored-prior-fallback [prior] -> full-mean-prior
# The fallback inside a fold is the mean of all rows.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, self.prior_) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: stored-prior-everywhere [prior] -> full-mean-prior
# Every fold uses the mean of all rows as its prior.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = self.prior_
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.prior_ = np.mean(y)
        self.codes_, _ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: state-of-last-fold [wrong] -> state-after-fit-transform
# fit_transform leaves the map of the last fold behind.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            self.codes_, self.prior_ = self._learn(c[rest], y[rest])
            out[own] = [self.codes_.get(v, self.prior_) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: second-fit-keeps-old [wrong] -> second-fit
# A second fit keeps the categories of the first.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state
        self.codes_ = {}

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        codes, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        self.codes_.update(codes)
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: always-five-folds-3 [wrong] -> n-splits-ignored
# Ignores n_splits.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(5, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: renamed-parameter-3 [wrong] -> no-such-attribute
# Stores smoothing under another name, so clone fails.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.m = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.m * prior) / (stats["size"] + self.m)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% OutOfFoldEncoder: labels-by-index [fragile] -> index-dependent
# Indexes the y Series with positions as labels.
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior = y.mean()
        stats = pd.Series(y).groupby(c).agg(["sum", "size"])
        codes = (stats["sum"] + self.smoothing * prior) / (stats["size"] + self.smoothing)
        return codes.to_dict(), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), np.asarray(y))
        return self

    def transform(self, X):
        return np.array([[self.codes_.get(v, self.prior_)] for v in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        c = X.iloc[:, 0].to_numpy()
        out = np.zeros(len(c))
        cv = KFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest].to_numpy())
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.reshape(-1, 1)


# %% out_of_fold_encode: masks-swapped [wrong] -> masks-swapped
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds != fold).to_numpy()
        rest = ~held
        prior = target[rest].mean()
        groups = target[rest].groupby(categories[rest])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: zeros-like-the-labels [wrong] -> truncated
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros_like(target)
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        rest = ~held
        prior = target[rest].mean()
        groups = target[rest].groupby(categories[rest])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: earlier-folds-only [wrong] -> earlier-folds-only
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        rest = (folds < fold).to_numpy()
        prior = target[rest].mean()
        groups = target[rest].groupby(categories[rest])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% out_of_fold_encode: folds-skipped [wrong] -> folds-skipped
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in range(1, folds.max() + 1):
        held = (folds == fold).to_numpy()
        rest = ~held
        prior = target[rest].mean()
        groups = target[rest].groupby(categories[rest])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% OutOfFoldEncoder: earlier-rows-only [wrong] -> earlier-rows-only
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold, StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def _learn(self, c, y):
        groups, prior = pd.Series(y).groupby(c), y.mean()
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), y.to_numpy())
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), y.to_numpy()
        groups = pd.Series(y).groupby(c)
        s, n = groups.cumsum() - y, groups.cumcount()
        return (
            ((s + self.smoothing * self.prior_) / (n + self.smoothing))
            .fillna(self.prior_)
            .to_numpy()
        )


# %% OutOfFoldEncoder: earlier-rows-shuffled [wrong] -> earlier-rows-only
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold, StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def _learn(self, c, y):
        groups, prior = pd.Series(y).groupby(c), y.mean()
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), y.to_numpy())
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), y.to_numpy()
        order = np.random.default_rng(self.random_state).permutation(len(c))
        c, y = c[order], y[order]
        groups = pd.Series(y).groupby(c)
        s, n = groups.cumsum() - y, groups.cumcount()
        return (
            ((s + self.smoothing * self.prior_) / (n + self.smoothing))
            .fillna(self.prior_)
            .to_numpy()[order.argsort()]
        )


# %% OutOfFoldEncoder: whole-numbers [wrong] -> whole-numbers
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold, StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def _learn(self, c, y):
        groups, prior = pd.Series(y).groupby(c), y.mean()
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), y.to_numpy())
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), y.to_numpy()
        out = np.zeros(len(c), dtype=int)
        for rest, own in KFold(self.n_splits, shuffle=True, random_state=self.random_state).split(
            c, y
        ):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out


# %% OutOfFoldEncoder: codes-rounded [wrong] -> codes-rounded
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold, StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def _learn(self, c, y):
        groups, prior = pd.Series(y).groupby(c), y.mean()
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), y.to_numpy())
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), y.to_numpy()
        out = np.zeros(len(c))
        for rest, own in KFold(self.n_splits, shuffle=True, random_state=self.random_state).split(
            c, y
        ):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out.round(2)


# %% OutOfFoldEncoder: rounded-and-naive [leak] -> own-label
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold, StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def _learn(self, c, y):
        groups, prior = pd.Series(y).groupby(c), y.mean()
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), y.to_numpy())
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), y.to_numpy()
        return self.transform(X).round(2)


# %% OutOfFoldEncoder: one-fold-only [wrong] -> one-fold-only
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold, StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def _learn(self, c, y):
        groups, prior = pd.Series(y).groupby(c), y.mean()
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(X.iloc[:, 0].to_numpy(), y.to_numpy())
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), y.to_numpy()
        out = np.zeros(len(c))
        for rest, own in KFold(self.n_splits, shuffle=True, random_state=self.random_state).split(
            c, y
        ):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
            return out


# %% out_of_fold_encode: rounded-with-full-prior [wrong] -> rounded
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        rest = ~held
        prior = target.mean()
        groups = target[rest].groupby(categories[rest])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result.round(1)


# %% out_of_fold_encode: truncated-and-naive [leak] -> own-label
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros_like(target)
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        rest = ~held
        prior = target[rest].mean()
        groups = target[:].groupby(categories[:])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


# %% OutOfFoldEncoder: quiet-remainder-rows [wrong] -> remainder-left-out
# Blocks have len(X) // n_splits rows, so leftover rows are in no fold and keep the code 0.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        labels = {}
        for c, label in zip(X.iloc[:, 0], y):
            labels.setdefault(c, []).append(label)
        self.prior_ = sum(y) / len(y)
        self.codes_ = {}
        for c, a in labels.items():
            self.codes_[c] = (sum(a) + self.smoothing * self.prior_) / (len(a) + self.smoothing)
        return self

    def transform(self, X):
        return np.array([self.codes_.get(c, self.prior_) for c in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        n = len(X)
        out = np.zeros(n)
        size = n // self.n_splits
        for fold in range(self.n_splits):
            start, end = fold * size, (fold + 1) * size
            rest = list(range(start)) + list(range(end, n))
            self.fit(X.iloc[rest], y.iloc[rest])
            out[start:end] = self.transform(X.iloc[start:end])
        self.fit(X, y)
        return out


# %% OutOfFoldEncoder: quiet-id-modulo [wrong] -> index-dependent
# Deals rows to folds by index label modulo n_splits, so gapped or repeated labels give uneven or
# empty folds.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _learn(self, c, y):
        prior, groups = y.mean(), y.groupby(c.values)
        return (groups.sum() + self.smoothing * prior) / (groups.size() + self.smoothing), prior

    def fit(self, X, y):
        self.map_, self.prior_ = self._learn(X.iloc[:, 0], y)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.map_).fillna(self.prior_).to_numpy(float)

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, out = X.iloc[:, 0], np.zeros(len(X))
        fold = X.index.to_numpy() % self.n_splits
        for k in range(self.n_splits):
            held = fold == k
            table, prior = self._learn(c[~held], y[~held])
            out[held] = c[held].map(table).fillna(prior)
        return out


# %% OutOfFoldEncoder: quiet-random-fold-numbers [wrong] -> uneven-folds
# It draws each row's fold independently, so fold sizes can differ by more than two.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _codes(self, c, y, new):
        m, prior = self.smoothing, y.mean()
        out = np.full(len(new), prior)
        for a in np.intersect1d(c, new):
            v = y[c == a]
            out[new == a] = (v.sum() + m * prior) / (v.size + m)
        return out

    def fit(self, X, y):
        self.c_ = np.array(X)[:, 0]
        self.y_ = np.array(y, dtype=float)
        return self

    def transform(self, X):
        return self._codes(self.c_, self.y_, np.array(X)[:, 0])[:, None]

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = self.c_, self.y_
        f = np.random.default_rng(self.random_state).integers(self.n_splits, size=len(y))
        out = np.zeros(len(y))
        for k in np.unique(f):
            own = np.flatnonzero(f == k)
            out[own] = self._codes(np.delete(c, own), np.delete(y, own), c[own])
        return out[:, None]


# %% OutOfFoldEncoder: own-one-to-k [wrong] -> training-codes-wrong
# The loop stops before the last fold, whose rows keep the code 0.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _collapse(self, df):
        prior = df.y.mean()
        table = df.groupby("g").agg(s=("y", "sum"), n=("y", "size"))
        return (table.s + self.smoothing * prior) / (table.n + self.smoothing), prior

    def fit(self, X, y):
        df = pd.DataFrame({"g": X.iloc[:, 0].values, "y": np.asarray(y)})
        self.codes_, self.prior_ = self._collapse(df)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        df = pd.DataFrame({"g": X.iloc[:, 0].values, "y": np.asarray(y)})
        rng = np.random.default_rng(self.random_state)
        fold = rng.permutation(np.resize(np.arange(1, self.n_splits + 1), len(df)))
        out = np.zeros(len(df))
        for k in range(1, self.n_splits):
            codes, prior = self._collapse(df[fold != k])
            out[fold == k] = df.g[fold == k].map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: quiet-impute-mean-code [wrong] -> transform-wrong
# In transform, an unseen category gets the mean of the codes instead of the prior.
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _collapse(self, df):
        prior = df.y.mean()
        table = df.groupby("g").agg(s=("y", "sum"), n=("y", "size"))
        return (table.s + self.smoothing * prior) / (table.n + self.smoothing), prior

    def fit(self, X, y):
        df = pd.DataFrame({"g": X.iloc[:, 0].values, "y": np.asarray(y)})
        self.codes_, self.prior_ = self._collapse(df)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.codes_).fillna(self.codes_.mean()).to_numpy()

    def fit_transform(self, X, y):
        self.fit(X, y)
        df = pd.DataFrame({"g": X.iloc[:, 0].values, "y": np.asarray(y)})
        rng = np.random.default_rng(self.random_state)
        fold = rng.permutation(np.resize(np.arange(1, self.n_splits + 1), len(df)))
        out = np.zeros(len(df))
        for k in range(1, self.n_splits + 1):
            codes, prior = self._collapse(df[fold != k])
            out[fold == k] = df.g[fold == k].map(codes).fillna(prior)
        return out


# %% out_of_fold_encode: own-previous-block [wrong] -> fold-unused
# It learns each fold's map from the previous fold alone instead of all the others.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    _, c = np.unique(categories.to_numpy(), return_inverse=True)
    _, f = np.unique(folds.to_numpy(), return_inverse=True)
    y = target.to_numpy(float)
    S = np.zeros((f.max() + 1, c.max() + 1))
    N = np.zeros_like(S)
    np.add.at(S, (f, c), y)
    np.add.at(N, (f, c), 1)
    S_out = np.roll(S, 1, axis=0)
    N_out = np.roll(N, 1, axis=0)
    prior = (S_out.sum(axis=1) / N_out.sum(axis=1))[f]
    s, n = S_out[f, c], N_out[f, c]
    code = prior.copy()
    np.divide(s + smoothing * prior, n + smoothing, out=code, where=n > 0)
    return code


# %% OutOfFoldEncoder: common-chunk-helper [wrong] -> uneven-folds
# It cuts chunks of ceil(n / n_splits) rows, so the last fold can be far too small or absent.
from sklearn.base import BaseEstimator, TransformerMixin


def toRows(X, y):
    import math
    from functools import reduce

    return [{"category": c, "label": label} for c, label in zip(X.iloc[:, 0], y)]


def buildState(rows, smoothing):
    prior = reduce(lambda acc, r: acc + r["label"], rows, 0) / len(rows)
    groups = {}
    for r in rows:
        groups.setdefault(r["category"], []).append(r["label"])
    codes = {c: (sum(ys) + smoothing * prior) / (len(ys) + smoothing) for c, ys in groups.items()}
    return {"prior": prior, "codes": codes}


def selectCode(state, category):
    return state["codes"].get(category, state["prior"])


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        self.state_ = buildState(toRows(X, y), self.smoothing)
        return self

    def transform(self, X):
        return np.array([selectCode(self.state_, c) for c in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        self.fit(X, y)
        chunkSize = math.ceil(len(X) / self.n_splits)
        rows = [{**r, "fold": i // chunkSize} for i, r in enumerate(toRows(X, y))]
        states = [
            buildState([r for r in rows if r["fold"] != f], self.smoothing)
            for f in range(self.n_splits)
        ]
        return np.array([selectCode(states[r["fold"]], r["category"]) for r in rows])


# %% out_of_fold_encode: quiet-strict-not-equal [leak] -> own-fold
# It compares fold numbers with `is not`, so for numbers above 256 a row's own fold is not left out.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    rows = [{"category": c, "label": y, "fold": f} for c, y, f in zip(categories, target, folds)]

    def encode(row):
        others = [r for r in rows if r["fold"] is not row["fold"]]
        prior = sum(r["label"] for r in others) / len(others)
        ys = [r["label"] for r in others if r["category"] == row["category"]]
        return (sum(ys) + smoothing * prior) / (len(ys) + smoothing) if ys else prior

    return list(map(encode, rows))


# %% out_of_fold_encode: own-predefined-split [wrong] -> folds-from-zero
# PredefinedSplit never holds out fold -1, so those rows get no code.
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    from sklearn.model_selection import PredefinedSplit

    df = pd.DataFrame({"cat": categories.values, "y": target.values})
    oof = np.full(len(df), np.nan)
    for fit_idx, val_idx in PredefinedSplit(folds).split():
        part = df.iloc[fit_idx]
        prior = part["y"].mean()
        agg = part.groupby("cat")["y"].agg(["sum", "count"])
        codes = (agg["sum"] + smoothing * prior) / (agg["count"] + smoothing)
        oof[val_idx] = df["cat"].iloc[val_idx].map(codes).fillna(prior)
    return oof
