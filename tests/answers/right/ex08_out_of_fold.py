import numpy as np
import pandas as pd


# %% out_of_fold_encode: mask-per-fold
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    result = np.empty(len(categories))
    for fold in folds.unique():
        inside = (folds == fold).to_numpy()
        prior = target[~inside].mean()
        totals = target[~inside].groupby(categories[~inside].to_numpy()).agg(["sum", "size"])
        codes = (totals["sum"] + smoothing * prior) / (totals["size"] + smoothing)
        result[inside] = categories[inside].map(codes).fillna(prior)
    return pd.Series(result, index=categories.index)


# %% out_of_fold_encode: totals-minus-own-fold
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    def total(keys, how):
        return target.groupby(keys).transform(how)

    s = total(categories, "sum") - total([categories, folds], "sum")
    n = total(categories, "size") - total([categories, folds], "size")
    prior = (target.sum() - total(folds, "sum")) / (len(target) - total(folds, "size"))
    return ((s + smoothing * prior) / (n + smoothing)).where(n > 0, prior)


# %% out_of_fold_encode: count-matrices-float32
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    group, groups = pd.factorize(categories)
    fold, names = pd.factorize(folds)
    sums, sizes = np.zeros((2, len(names), len(groups)))
    np.add.at(sums, (fold, group), target.to_numpy(dtype=float))
    np.add.at(sizes, (fold, group), 1)
    sums, sizes = sums.sum(axis=0) - sums, sizes.sum(axis=0) - sizes
    prior = (sums.sum(axis=1) / sizes.sum(axis=1))[:, None]
    table = np.where(sizes > 0, (sums + smoothing * prior) / (sizes + smoothing), prior)
    return table[fold, group].astype(np.float32)


# %% out_of_fold_encode: plain-dicts
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    rows = list(zip(categories, target, folds))
    maps, priors = {}, {}
    for held in set(folds):
        labels = {}
        for category, label, fold in rows:
            if fold != held:
                labels.setdefault(category, []).append(label)
        prior = sum(map(sum, labels.values())) / sum(map(len, labels.values()))
        priors[held] = prior
        maps[held] = {
            category: (sum(ys) + smoothing * prior) / (len(ys) + smoothing)
            for category, ys in labels.items()
        }
    return [maps[fold].get(category, priors[fold]) for category, _, fold in rows]


# %% out_of_fold_encode: row-by-row
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = categories.to_numpy(), target.to_numpy(), folds.to_numpy()
    result = []
    for i in range(len(c)):
        outside = f != f[i]
        prior = y[outside].mean()
        same = y[outside & (c == c[i])]
        result.append(
            (same.sum() + smoothing * prior) / (same.size + smoothing) if same.size else prior
        )
    return result


# %% out_of_fold_encode: target-encoder-per-group
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.preprocessing import TargetEncoder


def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    X, y = categories.to_numpy().reshape(-1, 1), target.to_numpy(dtype=float)
    result = np.zeros(len(y))
    for rest, held in LeaveOneGroupOut().split(X, groups=folds):
        encoder = TargetEncoder(smooth=float(smoothing), target_type="continuous")
        result[held] = encoder.fit(X[rest], y[rest]).transform(X[held]).ravel()
    return result


# %% out_of_fold_encode: merge-nullable
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    rows = pd.DataFrame({"group": categories, "label": target, "fold": folds})
    pairs = rows.merge(pd.DataFrame({"held": folds.unique()}), how="cross").query("fold != held")
    totals = pairs.groupby(["held", "group"], as_index=False)["label"].agg(s="sum", n="size")
    table = rows.merge(totals, how="left", left_on=["fold", "group"], right_on=["held", "group"])
    prior = table["fold"].map(pairs.groupby("held")["label"].mean())
    codes = ((table["s"] + smoothing * prior) / (table["n"] + smoothing)).fillna(prior)
    return codes.astype("Float64").set_axis(categories.index)


# %% out_of_fold_encode: concat-and-restore-prints
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    rows = pd.DataFrame({"group": categories, "label": target, "fold": folds})
    rows = rows.reset_index(drop=True)
    pieces = []
    for fold, held in rows.groupby("fold"):
        rest = rows.drop(held.index)
        prior = rest["label"].mean()
        print(f"fold {fold}: {len(held)} rows, prior {prior:.3f}")
        groups = rest.groupby("group")["label"]
        weight = groups.count() / (groups.count() + smoothing)
        pieces.append(held["group"].map(prior + weight * (groups.mean() - prior)).fillna(prior))
    return pd.concat(pieces).sort_index().tolist()


# %% out_of_fold_encode: cross-val-predict
from sklearn.base import BaseEstimator
from sklearn.model_selection import PredefinedSplit, cross_val_predict


class _SmoothedMeanModel(BaseEstimator):
    def __init__(self, smoothing):
        self.smoothing = smoothing

    def fit(self, X, y):
        self.prior_ = y.mean()
        groups = pd.Series(y).groupby(X[:, 0])
        self.map_ = (groups.sum() + self.smoothing * self.prior_) / (groups.size() + self.smoothing)
        return self

    def predict(self, X):
        return self.map_.reindex(X[:, 0], fill_value=self.prior_).to_numpy()


def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    X = pd.factorize(categories)[0].reshape(-1, 1)
    # PredefinedSplit gives fold -1 a meaning of its own, so the folds are renumbered.
    split = PredefinedSplit(pd.factorize(folds)[0])
    return cross_val_predict(_SmoothedMeanModel(smoothing), X, target.to_numpy(), cv=split)


# %% OutOfFoldEncoder: unshuffled-kfold
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold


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


# %% OutOfFoldEncoder: shuffled-kfold-frames
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.model_selection import KFold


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


# %% OutOfFoldEncoder: stratified-kfold-series
from sklearn.base import BaseEstimator
from sklearn.model_selection import StratifiedKFold


def _smoothed_map(column, labels, smoothing):
    prior = labels.mean()
    groups = labels.groupby(column.to_numpy())
    return (groups.sum() + smoothing * prior) / (groups.count() + smoothing), prior


class OutOfFoldEncoder(BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        self.map_, self.prior_ = _smoothed_map(X.iloc[:, 0], y, self.smoothing)
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.map_).fillna(self.prior_)

    def fit_transform(self, X, y):
        self.fit(X, y)
        column = X.iloc[:, 0]
        result = np.zeros(len(X))
        splitter = StratifiedKFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, held in splitter.split(X, y):
            codes, prior = _smoothed_map(column.iloc[rest], y.iloc[rest], self.smoothing)
            result[held] = column.iloc[held].map(codes).fillna(prior)
        return pd.Series(result, index=X.index)


# %% OutOfFoldEncoder: unshuffled-stratified-kfold
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import StratifiedKFold


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        self.column_, self.labels_ = X.iloc[:, 0].to_numpy(copy=True), y.to_numpy(copy=True)
        return self

    def _encode(self, values, rows):
        column, labels = self.column_[rows], self.labels_[rows]
        groups = pd.Series(labels).groupby(column)
        codes = (groups.sum() + self.smoothing * labels.mean()) / (groups.size() + self.smoothing)
        return codes.reindex(values, fill_value=labels.mean()).to_numpy()

    def transform(self, X):
        return self._encode(X.iloc[:, 0].to_numpy(), slice(None))

    def fit_transform(self, X, y):
        self.fit(X, y)
        result = np.zeros(len(X))
        for rest, held in StratifiedKFold(self.n_splits).split(X, y):
            result[held] = self._encode(self.column_[held], rest)
        return result


# %% OutOfFoldEncoder: each-class-shuffled-and-cut-float32
from sklearn.base import BaseEstimator


class OutOfFoldEncoder(BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        codes, self.levels_ = pd.factorize(X.iloc[:, 0])
        self.table_ = self._table(codes, y.to_numpy(dtype=float))
        return self

    def _table(self, codes, labels):
        # One slot more than there are levels: position -1 serves unseen categories.
        slots = len(self.levels_) + 1
        sums = np.bincount(codes, weights=labels, minlength=slots)
        sizes = np.bincount(codes, minlength=slots)
        table = np.full(slots, labels.mean())
        np.divide(
            sums + self.smoothing * labels.mean(),
            sizes + self.smoothing,
            out=table,
            where=sizes > 0,
        )
        return table.astype(np.float32)

    def transform(self, X):
        return self.table_[self.levels_.get_indexer(X.iloc[:, 0])][:, None]

    def fit_transform(self, X, y):
        self.fit(X, y)
        codes, labels = self.levels_.get_indexer(X.iloc[:, 0]), y.to_numpy(dtype=float)
        rng = np.random.default_rng(self.random_state)
        folds = np.empty(len(X), dtype=int)
        for label in (0, 1):
            rows = rng.permutation(np.flatnonzero(labels == label))
            for fold, part in enumerate(np.array_split(rows, self.n_splits)):
                folds[part] = fold
        result = np.empty((len(X), 1), dtype=np.float32)
        for fold in range(self.n_splits):
            held = folds == fold
            result[held, 0] = self._table(codes[~held], labels[~held])[codes[held]]
        return result


# %% OutOfFoldEncoder: round-robin-within-class
from sklearn.base import BaseEstimator, TransformerMixin


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        self.prior_ = y.mean()
        self.totals_ = y.groupby(X.iloc[:, 0]).agg(s="sum", n="size")
        return self

    def transform(self, X):
        s, n = (X.iloc[:, 0].map(self.totals_[name]) for name in "sn")
        codes = (s + self.smoothing * self.prior_) / (n + self.smoothing)
        return codes.fillna(self.prior_).to_frame("code")

    def fit_transform(self, X, y):
        self.fit(X, y)
        rows = pd.DataFrame({"group": X.iloc[:, 0].to_numpy(), "label": y.to_numpy()})
        rows["fold"] = rows.groupby("label").cumcount() % self.n_splits
        group, cell, fold = (
            rows.groupby(keys)["label"] for keys in ("group", ["group", "fold"], "fold")
        )
        s = group.transform("sum") - cell.transform("sum")
        n = group.transform("size") - cell.transform("size")
        prior = (y.sum() - fold.transform("sum")) / (len(y) - fold.transform("size"))
        codes = ((s + self.smoothing * prior) / (n + self.smoothing)).where(n > 0, prior)
        return codes.set_axis(X.index).to_frame("code")


# %% OutOfFoldEncoder: never-seeded-prints
from sklearn.base import BaseEstimator


class OutOfFoldEncoder(BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X, y):
        self.prior = np.mean(y)
        self.codes = {}
        for category, labels in y.groupby(X.iloc[:, 0].to_numpy()):
            self.codes[category] = (labels.sum() + self.smoothing * self.prior) / (
                len(labels) + self.smoothing
            )
        return self

    def transform(self, X):
        return np.array([self.codes.get(category, self.prior) for category in X.iloc[:, 0]])

    def fit_transform(self, X, y):
        folds = np.random.default_rng().permutation(len(X)) % self.n_splits
        print("fold sizes:", np.bincount(folds))
        result = np.zeros(len(X))
        for fold in range(self.n_splits):
            held = folds == fold
            part = type(self)(smoothing=self.smoothing).fit(X[~held], y[~held])
            result[held] = part.transform(X[held])
        self.fit(X, y)
        return result


# %% OutOfFoldEncoder: round-robin-lists-without-base-class
class OutOfFoldEncoder:
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def get_params(self, deep=True):
        return {name: getattr(self, name) for name in ("n_splits", "smoothing", "random_state")}

    def set_params(self, **params):
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def _learn(self, rows):
        prior = sum(label for _, label in rows) / len(rows)
        sums, sizes = {}, {}
        for category, label in rows:
            sums[category] = sums.get(category, 0) + label
            sizes[category] = sizes.get(category, 0) + 1
        codes = {c: (sums[c] + self.smoothing * prior) / (sizes[c] + self.smoothing) for c in sums}
        return codes, prior

    def fit(self, X, y):
        self.codes_, self.prior_ = self._learn(list(zip(X.iloc[:, 0], y)))
        return self

    def transform(self, X):
        return [[self.codes_.get(category, self.prior_)] for category in X.iloc[:, 0]]

    def fit_transform(self, X, y):
        self.fit(X, y)
        rows = list(zip(X.iloc[:, 0], y))
        result = [None] * len(rows)
        for fold in range(self.n_splits):
            codes, prior = self._learn([r for i, r in enumerate(rows) if i % self.n_splits != fold])
            for i in range(fold, len(rows), self.n_splits):
                result[i] = [codes.get(rows[i][0], prior)]
        return result


# %% OutOfFoldEncoder: target-encoder-wrapper
import sklearn
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import TargetEncoder


class OutOfFoldEncoder(TransformerMixin, BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits = n_splits
        self.smoothing = smoothing
        self.random_state = random_state

    def _library_encoder(self):
        shuffling = {"shuffle": True, "random_state": self.random_state}
        # From 1.9 on, cv takes a splitter and the two shuffling arguments are deprecated.
        if tuple(int(part) for part in sklearn.__version__.split(".")[:2]) >= (1, 9):
            folds = {"cv": StratifiedKFold(self.n_splits, **shuffling)}
        else:
            folds = {"cv": self.n_splits, **shuffling}
        return TargetEncoder(smooth=float(self.smoothing), target_type="binary", **folds)

    def fit(self, X, y):
        self.encoder_ = self._library_encoder().fit(X.to_numpy(), y)
        return self

    def transform(self, X):
        return self.encoder_.transform(X.to_numpy())

    def fit_transform(self, X, y):
        self.encoder_ = self._library_encoder()
        return self.encoder_.fit_transform(X.to_numpy(), y)


# %% OutOfFoldEncoder: dataclass-dealt-by-category
import dataclasses

from sklearn.base import BaseEstimator


@dataclasses.dataclass(eq=False)
class OutOfFoldEncoder(BaseEstimator):
    n_splits: int = 5
    smoothing: float = 10.0
    random_state: int | None = None

    def fit(self, X, y):
        groups = y.groupby(X.iloc[:, 0].to_numpy())
        weight = groups.size() / (groups.size() + self.smoothing)
        self.prior_ = y.mean()
        self.map_ = weight * groups.mean() + (1 - weight) * self.prior_
        return self

    def transform(self, X):
        return X.iloc[:, 0].map(self.map_).astype("Float64").fillna(self.prior_)

    def fit_transform(self, X, y):
        # Dealing in category order spreads every category evenly over the folds.
        order = np.argsort(X.iloc[:, 0].to_numpy(), kind="stable")
        result = np.empty(len(X))
        for fold in range(self.n_splits):
            held = order[fold :: self.n_splits]
            rest = np.setdiff1d(order, held)
            result[held] = self.fit(X.iloc[rest], y.iloc[rest]).transform(X.iloc[held])
        self.fit(X, y)
        return pd.Series(result, index=X.index, dtype="Float64")


# %% out_of_fold_encode: totals-minus-own-fold-2
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    t = pd.DataFrame({"c": list(categories), "f": list(folds), "y": target.to_numpy(float)})

    def total(keys, how):
        return t.groupby(keys)["y"].transform(how)

    prior = (t["y"].sum() - total("f", "sum")) / (len(t) - total("f", "size"))
    s = total("c", "sum") - total(["c", "f"], "sum")
    n = total("c", "size") - total(["c", "f"], "size")
    return ((s + smoothing * prior) / (n + smoothing)).where(n > 0, prior).to_numpy("float32")


# %% out_of_fold_encode: leave-one-group-out-wrapper
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.preprocessing import TargetEncoder


def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    x, y = categories.astype(str).to_frame("c"), target.to_numpy(dtype=float)
    out = np.empty(len(y))
    for rest, own in LeaveOneGroupOut().split(x, groups=folds.to_numpy()):
        encoder = TargetEncoder(smooth=float(smoothing), target_type="continuous")
        out[own] = encoder.fit(x.iloc[rest], y[rest]).transform(x.iloc[own])[:, 0]
    return pd.Series(out, index=folds.index, dtype="Float64")


# %% OutOfFoldEncoder: snake-dealing-float32
from sklearn.base import BaseEstimator, TransformerMixin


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
        lap, seat = np.divmod(np.arange(len(y)), self.n_splits)
        folds = np.where(lap % 2, self.n_splits - 1 - seat, seat)
        for fold in range(self.n_splits):
            rest, own = folds != fold, folds == fold
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out.astype(np.float32)[:, None]


# %% OutOfFoldEncoder: dealt-in-category-order
from sklearn.base import BaseEstimator, TransformerMixin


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
        folds = np.argsort(np.argsort(c, kind="stable")) % self.n_splits
        for fold in range(self.n_splits):
            rest, own = folds != fold, folds == fold
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return pd.DataFrame({"code": out}, index=X.index)


# %% OutOfFoldEncoder: blocks-of-sorted-categories
from sklearn.base import BaseEstimator, TransformerMixin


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
        folds = np.argsort(np.argsort(c, kind="stable")) * self.n_splits // len(y)
        for fold in range(self.n_splits):
            rest, own = folds != fold, folds == fold
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% OutOfFoldEncoder: each-class-dealt-from-fold-zero
from sklearn.base import BaseEstimator, TransformerMixin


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
        order = np.random.default_rng().permutation(len(y))
        folds = np.empty(len(y), dtype=int)
        for label in (0, 1):
            rows = order[y[order] == label]
            folds[rows] = np.arange(len(rows)) % self.n_splits
        for fold in range(self.n_splits):
            rest, own = folds != fold, folds == fold
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return pd.Series(out, index=X.index)


# %% OutOfFoldEncoder: stratified-from-the-end
from sklearn.base import BaseEstimator, TransformerMixin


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
        folds = np.empty(len(y), dtype=int)
        folds[np.argsort(y, kind="stable")[::-1]] = np.arange(len(y)) % self.n_splits
        for fold in range(self.n_splits):
            rest, own = folds != fold, folds == fold
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = pd.Series(c[own]).map(codes).fillna(prior)
        return out


# %% out_of_fold_encode: totals-minus-fold
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    df = pd.DataFrame({"c": list(categories), "y": list(target), "f": list(folds)})
    c, f, cf = df.groupby("c").y, df.groupby("f").y, df.groupby(["c", "f"]).y
    prior = (df.y.sum() - f.transform("sum")) / (len(df) - f.transform("size"))
    s, n = c.transform("sum") - cf.transform("sum"), c.transform("size") - cf.transform("size")
    return np.where(n > 0, (s + smoothing * prior) / (n + smoothing), prior)


# %% out_of_fold_encode: row-by-row-3
def out_of_fold_encode(categories, target, folds, smoothing=0.0):
    c, y, f = np.array(list(categories)), np.array(target), np.array(folds)
    out = []
    for i in range(len(c)):
        prior = y[f != f[i]].mean()
        same = y[(f != f[i]) & (c == c[i])]
        if len(same):
            out.append((same.sum() + smoothing * prior) / (len(same) + smoothing))
        else:
            out.append(prior)
    return pd.Series(out, index=categories.index)


# %% OutOfFoldEncoder: stratified-frames
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import StratifiedKFold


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
        return X.iloc[:, 0].map(self.codes_).fillna(self.prior_).to_frame("code")

    def fit_transform(self, X, y):
        self.fit(X, y)
        c, y = X.iloc[:, 0].to_numpy(), np.asarray(y)
        out = np.zeros(len(c))
        cv = StratifiedKFold(self.n_splits, shuffle=True, random_state=self.random_state)
        for rest, own in cv.split(c, y):
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return pd.DataFrame({"code": out}, index=X.index)


# %% OutOfFoldEncoder: round-robin-flat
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
        out = np.zeros(len(c))
        folds = np.arange(len(c)) % self.n_splits
        for fold in range(self.n_splits):
            rest, own = folds != fold, folds == fold
            codes, prior = self._learn(c[rest], y[rest])
            out[own] = [codes.get(v, prior) for v in c[own]]
        return out


# %% OutOfFoldEncoder: clones-itself
from sklearn.base import BaseEstimator, TransformerMixin, clone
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
        out = np.empty((len(X), 1))
        for rest, own in KFold(self.n_splits).split(X):
            out[own] = clone(self).fit(X.iloc[rest], y.iloc[rest]).transform(X.iloc[own])
        self.fit(X, y)
        return out
