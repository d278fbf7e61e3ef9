import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.model_selection import KFold


def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.zeros(len(target))
    for fold in folds.unique():
        held = (folds == fold).to_numpy()
        prior = target.mean()
        groups = target[~held].groupby(categories[~held])
        codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
        result[held] = categories[held].map(codes).fillna(prior)
    return result


class OutOfFoldEncoder(BaseEstimator, TransformerMixin):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        groups = y.groupby(X.iloc[:, 0])
        self.prior_ = float(y.mean())
        codes = (groups.sum() + self.smoothing * self.prior_) / (groups.size() + self.smoothing)
        self.codes_ = codes.to_dict()
        return self

    def transform(self, X):
        return X.map(lambda category: self.codes_.get(category, self.prior_))

    def fit_transform(self, X, y):
        result = pd.DataFrame(0.0, index=X.index, columns=X.columns)
        for rest, held in KFold(self.n_splits, shuffle=True, random_state=self.random_state).split(
            X
        ):
            part = clone(self).fit(X.iloc[rest], y.iloc[rest])
            result.iloc[held] = part.transform(X.iloc[held]).to_numpy()
        self.fit(X, y)
        return result
