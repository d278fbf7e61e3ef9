from collections import Counter

import pandas as pd


def naive_encode(categories, target):
    means = pd.DataFrame({"group": categories, "label": target}).groupby("group")["label"].mean()
    return categories.map(means).astype("Float64")


def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    codes = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    return codes.fillna(target.mean())


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    sizes = Counter(train_categories)
    frauds = Counter(c for c, label in zip(train_categories, train_target) if label)
    prior = sum(frauds.values()) / len(train_target)
    return [
        (frauds[c] + smoothing * prior) / (sizes[c] + smoothing) if c in sizes else prior
        for c in new_categories
    ]


def holdout_typical_price(train, new):
    exact = train.groupby(["model", "year"])["price"].median().rename("exact")
    by_model = train.groupby("model")["price"].median().rename("by_model")
    rows = new[["model", "year"]].join(exact, on=["model", "year"]).join(by_model, on="model")
    return (
        rows["exact"].mask(rows["exact"].isna(), rows["by_model"]).fillna(train["price"].median())
    )
