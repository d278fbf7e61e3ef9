from collections import Counter

import numpy as np
import pandas as pd


def naive_encode(categories, target):
    means = pd.DataFrame({"group": categories, "label": target}).groupby("group")["label"].mean()
    return categories.map(means).astype("Float64")


def leave_one_out_encode(categories, target):
    codes, _ = pd.factorize(categories)
    y = target.to_numpy(dtype=float)
    sums, sizes = np.bincount(codes, weights=y)[codes], np.bincount(codes)[codes]
    return np.where(sizes > 1, (sums - y) / (sizes - 1), (y.sum() - y) / (len(y) - 1))


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    sizes = Counter(train_categories)
    frauds = Counter(c for c, label in zip(train_categories, train_target) if label)
    prior = sum(frauds.values()) / len(train_target)
    return [
        (frauds[c] + smoothing * prior) / (sizes[c] + smoothing) if c in sizes else prior
        for c in new_categories
    ]


def holdout_typical_price(train, new):
    both = pd.concat([train, new])
    by_phone = both.groupby(["model", "year"])["price"].median()
    by_model = train.groupby("model")["price"].median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical.fillna(train["price"].median())
