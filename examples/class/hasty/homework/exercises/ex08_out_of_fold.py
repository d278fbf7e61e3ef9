import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    def total(keys, how):
        return target.groupby(keys).transform(how)

    s = total(categories, "sum") - total([categories, folds], "sum")
    n = total(categories, "size") - total([categories, folds], "size")
    prior = (target.sum() - total(folds, "sum")) / (len(target) - total(folds, "size"))
    return ((s + smoothing * prior) / (n + smoothing)).where(n > 0, prior)


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        self.prior_ = y.mean()
        totals = y.groupby(X.iloc[:, 0].to_numpy()).agg(["sum", "size"])
        self.map_ = (totals["sum"] + self.smoothing * self.prior_) / (
            totals["size"] + self.smoothing
        )
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.map_).fillna(self.prior_).to_numpy().reshape(-1, 1)

    def fit_transform(self, X, y):
        result = np.empty((len(X), 1))
        for rest, held in KFold(self.n_splits).split(X):
            result[held] = self.fit(X.iloc[rest], y.iloc[rest]).transform(X.iloc[held])
        self.fit(X, y)
        return result
