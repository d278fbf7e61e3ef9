import numpy as np
import pandas as pd


# %% naive_encode: transform
def naive_encode(categories, target):
    return target.groupby(categories).transform("mean")


# %% naive_encode: map-nullable
def naive_encode(categories, target):
    means = pd.DataFrame({"group": categories, "label": target}).groupby("group")["label"].mean()
    return categories.map(means).astype("Float64")


# %% naive_encode: bincount-float32
def naive_encode(categories, target):
    _, codes = np.unique(categories.to_numpy(), return_inverse=True)
    return (np.bincount(codes, weights=target) / np.bincount(codes))[codes].astype(np.float32)


# %% naive_encode: dict-loop
def naive_encode(categories, target):
    labels = {}
    for category, label in zip(categories, target):
        labels.setdefault(category, []).append(label)
    return [sum(labels[category]) / len(labels[category]) for category in categories]


# %% naive_encode: target-encoder-fit-then-transform
from sklearn.preprocessing import TargetEncoder


def naive_encode(categories, target):
    X = categories.to_numpy().reshape(-1, 1)
    encoder = TargetEncoder(smooth=0.0, target_type="continuous")
    return encoder.fit(X, target).transform(X).ravel()


# %% leave_one_out_encode: transform-mean-of-all
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    codes = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    return codes.fillna(target.mean())


# %% leave_one_out_encode: bincount-mean-of-others
def leave_one_out_encode(categories, target):
    codes, _ = pd.factorize(categories)
    y = target.to_numpy(dtype=float)
    sums, sizes = np.bincount(codes, weights=y)[codes], np.bincount(codes)[codes]
    return np.where(sizes > 1, (sums - y) / (sizes - 1), (y.sum() - y) / (len(y) - 1))


# %% leave_one_out_encode: recompute-for-each-row
def leave_one_out_encode(categories, target):
    rows = list(zip(categories, target))
    result = []
    for i, (own, _) in enumerate(rows):
        others = rows[:i] + rows[i + 1 :]
        labels = [y for category, y in others if category == own] or [y for _, y in others]
        result.append(sum(labels) / len(labels))
    return result


# %% leave_one_out_encode: join-float32-sorted
def leave_one_out_encode(categories, target):
    rows = pd.DataFrame({"group": categories, "label": target})
    if rows.index.is_unique:
        rows = rows.sort_values("group")
    rows = rows.join(rows.groupby("group")["label"].agg(s="sum", n="size"), on="group")
    codes = (rows["s"] - rows["label"]) / (rows["n"] - 1).clip(lower=1)
    return codes.mask(rows["n"] == 1, target.mean()).astype("float32")


# %% holdout_encode: map-fillna
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    totals = train_target.groupby(train_categories).agg(["sum", "size"])
    codes = (totals["sum"] + smoothing * prior) / (totals["size"] + smoothing)
    return new_categories.map(codes).fillna(prior)


# %% holdout_encode: counters
from collections import Counter


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    sizes = Counter(train_categories)
    frauds = Counter(c for c, label in zip(train_categories, train_target) if label)
    prior = sum(frauds.values()) / len(train_target)
    return [
        (frauds[c] + smoothing * prior) / (sizes[c] + smoothing) if c in sizes else prior
        for c in new_categories
    ]


# %% holdout_encode: target-encoder
from sklearn.preprocessing import TargetEncoder


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    encoder = TargetEncoder(smooth=float(smoothing), target_type="continuous")
    encoder.fit(train_categories.to_frame("category"), train_target)
    return encoder.transform(new_categories.to_frame("category"))[:, 0]


# %% holdout_encode: get-indexer-float32
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    codes, levels = pd.factorize(train_categories)
    y = train_target.to_numpy(dtype=float)
    table = (np.bincount(codes, weights=y) + smoothing * y.mean()) / (
        np.bincount(codes) + smoothing
    )
    # An unseen category has position -1, which picks the prior at the end.
    return np.append(table, y.mean()).astype(np.float32)[levels.get_indexer(new_categories)]


# %% holdout_encode: weighted-blend-nullable
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories.to_numpy())
    weight = groups.size() / (groups.size() + smoothing)
    blend = weight * groups.mean() + (1 - weight) * prior
    codes = blend.reindex(new_categories.to_numpy(), fill_value=prior)
    return codes.set_axis(new_categories.index).astype("Float64")


# %% holdout_typical_price: join-fillna
def holdout_typical_price(train, new):
    exact = train.groupby(["model", "year"])["price"].median().rename("exact")
    by_model = train.groupby("model")["price"].median().rename("by_model")
    rows = new[["model", "year"]].join(exact, on=["model", "year"]).join(by_model, on="model")
    return (
        rows["exact"].mask(rows["exact"].isna(), rows["by_model"]).fillna(train["price"].median())
    )


# %% holdout_typical_price: merge-to-array
def holdout_typical_price(train, new):
    rows = new[["model", "year"]].reset_index(drop=True)
    result = pd.Series(np.nan, index=rows.index)
    for keys in (["model", "year"], ["model"]):
        medians = train.groupby(keys, as_index=False)["price"].median()
        result = result.fillna(rows.merge(medians, on=keys, how="left")["price"])
    return result.fillna(train["price"].median()).to_numpy()


# %% holdout_typical_price: dict-loop
import statistics


def holdout_typical_price(train, new):
    prices = {}
    for model, year, price in zip(train["model"], train["year"], train["price"]):
        if pd.notna(price):
            for key in [(model, year), (model,), ()]:
                prices.setdefault(key, []).append(price)
    return [
        statistics.median(prices.get((model, year)) or prices.get((model,)) or prices[()])
        for model, year in zip(new["model"], new["year"])
    ]


# %% holdout_typical_price: masks-float32
def holdout_typical_price(train, new):
    known = train.dropna(subset=["price"])
    models, years, prices = (known[name].to_numpy() for name in ["model", "year", "price"])
    result = np.full(len(new), np.median(prices), dtype=np.float32)
    for i, (model, year) in enumerate(zip(new["model"], new["year"])):
        for rows in (models == model, (models == model) & (years == year)):
            if rows.any():
                result[i] = np.median(prices[rows])
    return result


# %% holdout_typical_price: apply-nullable
def holdout_typical_price(train, new):
    exact = train.groupby(["model", "year"])["price"].median().dropna().to_dict()
    by_model = train.groupby("model")["price"].median().dropna().to_dict()
    overall = train["price"].median()
    return new.apply(
        lambda row: exact.get((row["model"], row["year"]), by_model.get(row["model"], overall)),
        axis=1,
    ).astype("Float64")


# %% naive_encode: crosstab-shares
def naive_encode(categories, target):
    shares = pd.crosstab(categories.to_numpy(), target.to_numpy(), normalize="index")
    rates = 1 - shares.get(0, shares.sum(axis=1) * 0)
    return rates.loc[categories.to_numpy()].to_numpy("float32")


# %% leave_one_out_encode: delete-each-row
def leave_one_out_encode(categories, target):
    c, y = categories.to_numpy(), target.to_numpy(dtype=float)
    codes = []
    for i in range(len(y)):
        same, labels = np.delete(c == c[i], i), np.delete(y, i)
        codes.append(labels[same].mean() if same.any() else labels.mean())
    return codes


# %% holdout_encode: sklearn-target-encoder
from sklearn.preprocessing import TargetEncoder


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    encoder = TargetEncoder(smooth=float(smoothing), target_type="continuous")
    encoder.fit(train_categories.astype(str).to_frame("c"), train_target.astype(float))
    return encoder.transform(new_categories.astype(str).to_frame("c"))


# %% holdout_typical_price: narrowing-masks
def holdout_typical_price(train, new):
    known = train[train["price"].notna().to_numpy()]
    out = []
    for model, year in zip(new["model"], new["year"]):
        same = (known["model"] == model).to_numpy()
        for mask in (same & (known["year"] == year).to_numpy(), same, np.ones(len(known), bool)):
            if mask.any():
                out.append(np.float32(np.median(known["price"].to_numpy()[mask])))
                break
    return out


# %% naive_encode: two-dicts
def naive_encode(categories, target):
    sums, sizes = {}, {}
    for c, y in zip(categories, target):
        sums[c] = sums.get(c, 0) + y
        sizes[c] = sizes.get(c, 0) + 1
    return [sums[c] / sizes[c] for c in categories]


# %% leave_one_out_encode: mask-per-row
def leave_one_out_encode(categories, target):
    cats, y = np.array(list(categories)), target.to_numpy()
    out = []
    for i in range(len(y)):
        others = np.arange(len(y)) != i
        same = others & (cats == cats[i])
        out.append(y[same].mean() if same.any() else y[others].mean())
    return out


# %% holdout_encode: closure-per-category
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = np.mean(train_target)

    def code(category):
        labels = train_target.values[(train_categories == category).values]
        if len(labels) == 0:
            return prior
        return (labels.sum() + smoothing * prior) / (len(labels) + smoothing)

    return new_categories.apply(code)


# %% holdout_typical_price: iterrows-three-steps
def holdout_typical_price(train, new):
    known = train.dropna(subset=["price"])
    pair = known.groupby(["model", "year"])["price"].median().to_dict()
    model = known.groupby("model")["price"].median().to_dict()
    overall = known["price"].median()
    return [
        pair.get((r["model"], r["year"]), model.get(r["model"], overall)) for _, r in new.iterrows()
    ]


# %% holdout_typical_price: two-merges
def holdout_typical_price(train, new):
    a = train.groupby(["model", "year"])["price"].median().reset_index(name="a")
    b = train.groupby("model")["price"].median().reset_index(name="b")
    df = new[["model", "year"]].merge(a, how="left").merge(b, how="left")
    return df["a"].fillna(df["b"]).fillna(train["price"].median()).to_numpy()


# %% leave_one_out_encode: fillna-overall-mean
def leave_one_out_encode(categories, target):
    sums = categories.map(target.groupby(categories.values).sum())
    sizes = categories.map(categories.value_counts())
    return ((sums - target) / (sizes - 1)).fillna(target.mean())


# %% holdout_encode: merge-then-fill
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    df = pd.DataFrame({"cat": train_categories.values, "y": train_target.values})
    prior = df["y"].mean()
    table = df.groupby("cat")["y"].agg(["mean", "count"]).reset_index()
    n = table["count"]
    table["code"] = (table["mean"] * n + smoothing * prior) / (n + smoothing)
    new = pd.DataFrame({"cat": new_categories.values}).merge(table, on="cat", how="left")
    return new["code"].fillna(prior).tolist()
