"""The honest encoder."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin


def _learn_codes(
    categories: pd.Series, target: pd.Series, smoothing: float
) -> tuple[pd.Series, float]:
    """The map from category to smoothed code, and the prior, from these rows alone."""
    prior = float(target.mean())
    groups = target.groupby(categories)
    return (groups.sum() + smoothing * prior) / (groups.size() + smoothing), prior


def out_of_fold_encode(
    categories: pd.Series, target: pd.Series, folds: pd.Series, smoothing: float = 0.0
) -> pd.Series:
    """The smoothed code of each row, learned from the rows of all the other folds."""
    # Filled by position, because an index label may belong to several rows.
    encoded = np.empty(len(categories))
    for fold in folds.unique():
        inside = (folds == fold).to_numpy()
        # The prior is learned anew too: the mean of all rows holds this fold's labels.
        codes, prior = _learn_codes(categories[~inside], target[~inside], smoothing)
        encoded[inside] = categories[inside].map(codes).fillna(prior)
    return pd.Series(encoded, index=categories.index)


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    """A target encoder: out-of-fold codes for training rows, one full map for new rows."""

    def __init__(
        self, n_splits: int = 5, smoothing: float = 10.0, random_state: int | None = None
    ) -> None:
        # clone() rebuilds the encoder from these attributes, so they are stored untouched.
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        """Learn the map from all rows."""
        self.codes_, self.prior_ = _learn_codes(X.iloc[:, 0], y, self.smoothing)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        """Encode new rows with the learned map."""
        codes = X.iloc[:, 0].map(self.codes_).fillna(self.prior_)
        return codes.to_numpy().reshape(-1, 1)

    def fit_transform(self, X: pd.DataFrame, y: pd.Series) -> np.ndarray:
        """Learn the map for later, and give the training rows out-of-fold codes."""
        # The inherited version is fit, then transform: every row would meet its own label.
        self.fit(X, y)
        # Deal the rows like shuffled cards, so that fold sizes differ by one at most.
        rng = np.random.default_rng(self.random_state)
        folds = pd.Series(rng.permutation(len(X)) % self.n_splits, index=X.index)
        codes = out_of_fold_encode(X.iloc[:, 0], y, folds, self.smoothing)
        return codes.to_numpy().reshape(-1, 1)
