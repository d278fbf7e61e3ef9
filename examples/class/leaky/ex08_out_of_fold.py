from sklearn.base import BaseEstimator, TransformerMixin


def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    groups = target.groupby(categories)
    prior = (target.sum() - target) / (len(target) - 1)
    total = groups.transform("sum") - target
    size = groups.transform("size") - 1
    return ((total + smoothing * prior) / (size + smoothing)).fillna(prior)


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
