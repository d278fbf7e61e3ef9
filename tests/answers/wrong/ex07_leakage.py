"""Wrong answers to ex07_leakage.py: each block is one answer with one mistake."""

# ruff: noqa: F811
import pandas as pd
import numpy as np


# %% naive_encode: sum [wrong] -> sum-for-mean
# Returns the number of frauds instead of their share.
def naive_encode(categories, target):
    return target.groupby(categories).transform("sum")


# %% naive_encode: agg [wrong] -> agg-not-transform
# Returns one value per category instead of one per row.
def naive_encode(categories, target):
    return target.groupby(categories).agg("mean")


# %% naive_encode: frequency [wrong] -> frequency-not-target
# Returns the category's share of the rows and ignores the labels.
def naive_encode(categories, target):
    return categories.map(categories.value_counts(normalize=True))


# %% naive_encode: lost-index [fragile] -> lost-index
# Resets the index of the result.
def naive_encode(categories, target):
    return target.groupby(categories).transform("mean").reset_index(drop=True)


# %% leave_one_out_encode: row-stays-in-count [wrong] -> divided-by-n
# Takes the row out of the sum but not out of the count.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    total, size = groups.transform("sum"), groups.transform("size")
    codes = (total - target) / size.where(size > 1)
    return codes.fillna(target.mean())


# %% leave_one_out_encode: row-stays-in-sum [wrong] -> own-label-kept
# Takes the row out of the count but not out of the sum.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    total, size = groups.transform("sum"), groups.transform("size")
    codes = total / (size - 1).where(size > 1)
    return codes.fillna(target.mean())


# %% leave_one_out_encode: lone-row-missing [wrong] -> lone-row-missing
# A row alone in its category is left as NaN.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    total, size = groups.transform("sum"), groups.transform("size")
    codes = (total - target) / (size - 1)
    return codes


# %% leave_one_out_encode: lone-row-zero [wrong] -> lone-row-not-mean
# A row alone in its category gets 0.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    total, size = groups.transform("sum"), groups.transform("size")
    codes = (total - target) / (size - 1)
    return codes.fillna(0)


# %% leave_one_out_encode: pairs-as-lone [wrong] -> pair-taken-for-lone
# Categories of two rows also get the overall mean.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    total, size = groups.transform("sum"), groups.transform("size")
    codes = (total - target) / (size - 1)
    return codes.where(size > 2, target.mean())


# %% holdout_encode: unseen-missing [wrong] -> unseen-left-missing
# An unseen category is left as NaN.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    return new_categories.map(codes)


# %% holdout_encode: unseen-zero [wrong] -> unseen-not-prior
# An unseen category gets 0.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    return new_categories.map(codes).fillna(0)


# %% holdout_encode: prior-over-categories [wrong] -> prior-of-groups
# The prior is the mean of the category means.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.groupby(train_categories).mean().mean()
    groups = train_target.groupby(train_categories)
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    return new_categories.map(codes).fillna(prior)


# %% holdout_encode: ignores-smoothing [wrong] -> smoothing-ignored
# Never smooths.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    codes = groups.mean()
    return new_categories.map(codes).fillna(prior)


# %% holdout_encode: lost-index [fragile] -> lost-index
# Gives the result a default index instead of that of the new rows.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    return new_categories.map(codes).fillna(prior).reset_index(drop=True)


# %% holdout_encode: fallback-from-new-rows [leak] -> held-out-rows-mix
# An unseen category gets the mean code of the other new rows.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    result = new_categories.map(codes)
    return result.fillna(result.mean()).fillna(prior)


# %% holdout_encode: sizes-include-new-rows [leak] -> held-out-rows-mix
# The smoothing weight counts the new rows of a category too.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    size = pd.concat([train_categories, new_categories]).value_counts()
    codes = (groups.mean() * size + smoothing * prior) / (size + smoothing)
    return new_categories.map(codes).fillna(prior)


# %% holdout_typical_price: medians-from-both [leak] -> held-out-prices
# Learns the model-and-year medians from the training and new rows together.
def holdout_typical_price(train, new):
    both = pd.concat([train, new])
    by_phone = both.groupby(["model", "year"])["price"].median()
    by_model = train.groupby("model")["price"].median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical.fillna(train["price"].median())


# %% holdout_typical_price: model-fallback-from-both [leak] -> held-out-prices
# The fallback to the model's median includes the new rows.
def holdout_typical_price(train, new):
    by_phone = train.groupby(["model", "year"])["price"].median()
    by_model = pd.concat([train, new]).groupby("model")["price"].median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical.fillna(train["price"].median())


# %% holdout_typical_price: last-fallback-from-both [leak] -> held-out-prices
# Only the last fallback, for an unseen model, includes the new rows.
def holdout_typical_price(train, new):
    by_phone = train.groupby(["model", "year"])["price"].median()
    by_model = train.groupby("model")["price"].median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical.fillna(pd.concat([train, new])["price"].median())


# %% holdout_typical_price: skips-model-fallback [wrong] -> model-step-skipped
# An unseen year goes straight to the median of all prices.
def holdout_typical_price(train, new):
    by_phone = train.groupby(["model", "year"])["price"].median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    return typical.fillna(train["price"].median())


# %% holdout_typical_price: unseen-model-missing [wrong] -> fallback-missing
# An unseen model is left as NaN.
def holdout_typical_price(train, new):
    by_phone = train.groupby(["model", "year"])["price"].median()
    by_model = train.groupby("model")["price"].median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical


# %% holdout_typical_price: fallback-median-of-medians [wrong] -> median-of-medians
# A model's fallback is the median of its yearly medians.
def holdout_typical_price(train, new):
    by_phone = train.groupby(["model", "year"])["price"].median()
    by_model = by_phone.groupby("model").median()
    typical = new.join(by_phone.rename("typical"), on=["model", "year"])["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical.fillna(train["price"].median())


# %% holdout_typical_price: merge-loses-index [fragile] -> index-dependent
# The merge resets the index, which misaligns the fallback and the result.
def holdout_typical_price(train, new):
    by_phone = train.groupby(["model", "year"])["price"].median()
    by_model = train.groupby("model")["price"].median()
    typical = new.merge(by_phone.rename("typical").reset_index(), how="left")["typical"]
    typical = typical.fillna(new["model"].map(by_model))
    return typical.fillna(train["price"].median())


# %% naive_encode: singles-get-prior [wrong] -> lone-row-wrong
# A group of one gets the overall mean.
def naive_encode(categories, target):
    groups = target.groupby(categories.to_numpy())
    return groups.transform("mean").where(groups.transform("size") > 1, target.mean())


# %% naive_encode: rebuilt-series [fragile] -> lost-index
# The result has a fresh index.
def naive_encode(categories, target):
    rates = target.groupby(categories.to_numpy()).mean()
    return pd.Series([rates.loc[c] for c in categories])


# %% leave_one_out_encode: lone-row-zero-2 [wrong] -> lone-row-not-mean
# A row alone in its group gets 0.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories.to_numpy())
    return (groups.transform("sum") - target) / (groups.transform("size") - 1).clip(lower=1)


# %% leave_one_out_encode: fallback-mean-of-codes [wrong] -> lone-row-not-mean
# Lone rows get the mean of the other codes.
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories.to_numpy())
    codes = (groups.transform("sum") - target) / (groups.transform("size") - 1)
    return codes.fillna(codes.mean())


# %% holdout_encode: prior-of-group-means [wrong] -> prior-of-groups
# The prior is the unweighted mean of group rates.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.to_numpy()).agg(["sum", "size", "mean"])
    prior = g["mean"].mean()
    codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
    return new_categories.map(codes).fillna(prior)


# %% holdout_encode: zero-code-is-falsy [wrong] -> zero-taken-for-unseen
# A code of exactly 0 is replaced by the prior.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.to_numpy()).agg(["sum", "size"])
    prior = train_target.mean()
    codes = ((g["sum"] + smoothing * prior) / (g["size"] + smoothing)).to_dict()
    return [codes.get(c) or prior for c in new_categories]


# %% holdout_encode: integer-smoothing [wrong] -> other-argument
# A fractional smoothing is cut to a whole number.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.to_numpy()).agg(["sum", "size"])
    prior, m = train_target.mean(), int(smoothing)
    return new_categories.map((g["sum"] + m * prior) / (g["size"] + m)).fillna(prior)


# %% holdout_encode: text-keys-only [wrong] -> integer-categories
# Integer categories never match the map's text keys.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.astype(str).to_numpy()).agg(["sum", "size"])
    prior = train_target.mean()
    codes = (g["sum"] + smoothing * prior) / (g["size"] + smoothing)
    return new_categories.map(codes).fillna(prior)


# %% holdout_encode: unseen-from-new-codes [leak] -> held-out-rows-mix
# Unseen rows get the mean code of the other new rows.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.to_numpy()).agg(["sum", "size"])
    prior = train_target.mean()
    codes = new_categories.map((g["sum"] + smoothing * prior) / (g["size"] + smoothing))
    return codes.fillna(codes.mean()).fillna(prior)


# %% holdout_encode: weight-counts-new-rows [leak] -> held-out-rows-mix
# The smoothing weight counts the new rows too.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    rate = new_categories.map(train_target.groupby(train_categories.to_numpy()).mean())
    n = new_categories.map(pd.concat([train_categories, new_categories]).value_counts())
    return ((n * rate + smoothing * prior) / (n + smoothing)).fillna(prior)


# %% holdout_typical_price: last-resort-pooled [leak] -> held-out-prices
# Only the last fallback includes new prices.
def holdout_typical_price(train, new):
    pairs = train.groupby(["model", "year"])["price"].median().dropna().to_dict()
    models = train.groupby("model")["price"].median().dropna().to_dict()
    overall = pd.concat([train["price"], new["price"]]).median()
    return [pairs.get(k, models.get(k[0], overall)) for k in zip(new["model"], new["year"])]


# %% holdout_typical_price: model-fallback-pooled [leak] -> held-out-prices
# The model fallback includes new prices.
def holdout_typical_price(train, new):
    pairs = train.groupby(["model", "year"])["price"].median().dropna().to_dict()
    both = pd.concat([train, new[new["model"].isin(train.dropna(subset="price")["model"])]])
    models = both.groupby("model")["price"].median().dropna().to_dict()
    overall = train["price"].median()
    return [pairs.get(k, models.get(k[0], overall)) for k in zip(new["model"], new["year"])]


# %% holdout_typical_price: thin-groups-topped-up [leak] -> held-out-prices
# Groups with one price borrow new prices.
def holdout_typical_price(train, new):
    g = train.groupby(["model", "year"])["price"].agg(["median", "count"])
    pooled = pd.concat([train, new]).groupby(["model", "year"])["price"].median()
    pairs = g["median"].where(g["count"] != 1, pooled.reindex(g.index)).dropna().to_dict()
    models = train.groupby("model")["price"].median().dropna().to_dict()
    overall = train["price"].median()
    return [pairs.get(k, models.get(k[0], overall)) for k in zip(new["model"], new["year"])]


# %% holdout_typical_price: capped-by-new-prices [leak] -> held-out-prices
# Results are capped at the dearest new price.
def holdout_typical_price(train, new):
    pairs = train.groupby(["model", "year"])["price"].median().dropna().to_dict()
    models = train.groupby("model")["price"].median().dropna().to_dict()
    overall = train["price"].median()
    out = [pairs.get(k, models.get(k[0], overall)) for k in zip(new["model"], new["year"])]
    return np.fmin(out, new["price"].max())


# %% holdout_typical_price: missing-median-kept [fragile] -> fallback-wrong
# A group with no known price does not fall back.
def holdout_typical_price(train, new):
    pairs = train.groupby(["model", "year"])["price"].median().to_dict()
    models = train.groupby("model")["price"].median().to_dict()
    overall = train["price"].median()
    return [pairs.get(k, models.get(k[0], overall)) for k in zip(new["model"], new["year"])]


# %% holdout_typical_price: honest-rows-only [wrong] -> frauds-left-out
# The medians leave out the training frauds.
def holdout_typical_price(train, new):
    train = train[(train["is_fraud"] == 0).to_numpy()]
    pairs = train.groupby(["model", "year"])["price"].median().dropna().to_dict()
    models = train.groupby("model")["price"].median().dropna().to_dict()
    overall = train["price"].median()
    return [pairs.get(k, models.get(k[0], overall)) for k in zip(new["model"], new["year"])]


# %% naive_encode: share-of-frauds [wrong] -> wrong-divisor
# Divides by all frauds instead of the size of the group.
def naive_encode(categories, target):
    return target.groupby(categories.values).transform("sum") / target.sum()


# %% naive_encode: label-lookup [fragile] -> index-dependent
# Uses positions as index labels.
def naive_encode(categories, target):
    means = target.groupby(categories.values).mean()
    return [means[categories[i]] for i in range(len(categories))]


# %% leave_one_out_encode: alone-gets-zero [wrong] -> lone-row-not-mean
# A row alone in its group gets 0.
def leave_one_out_encode(categories, target):
    g = target.groupby(categories.values)
    return ((g.transform("sum") - target) / (g.transform("size") - 1)).fillna(0)


# %% leave_one_out_encode: divides-by-n [wrong] -> divided-by-n
# Divides by n instead of n - 1.
def leave_one_out_encode(categories, target):
    g = target.groupby(categories.values)
    n = g.transform("size")
    return np.where(n > 1, (g.transform("sum") - target) / n, target.mean())


# %% leave_one_out_encode: drop-by-label [fragile] -> index-dependent
# drop removes every row with that index label.
def leave_one_out_encode(categories, target):
    out = []
    for label, c in categories.items():
        rest = target.drop(label)
        same = rest[(categories.drop(label) == c).values]
        out.append(same.mean() if len(same) else rest.mean())
    return out


# %% holdout_encode: unseen-zero-3 [wrong] -> unseen-not-prior
# An unseen category gets 0.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.values)
    codes = (g.sum() + smoothing * train_target.mean()) / (g.size() + smoothing)
    return new_categories.map(codes).fillna(0)


# %% holdout_encode: prior-of-group-means-3 [wrong] -> prior-of-groups
# The prior is the unweighted mean of the group means.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g = train_target.groupby(train_categories.values)
    prior = g.mean().mean()
    codes = (g.sum() + smoothing * prior) / (g.size() + smoothing)
    return new_categories.map(codes).fillna(prior)


# %% holdout_encode: zero-code-is-falsy-3 [wrong] -> zero-taken-for-unseen
# `or` replaces a true code of 0 with the prior.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g, prior = train_target.groupby(train_categories.values), train_target.mean()
    codes = ((g.sum() + smoothing * prior) / (g.size() + smoothing)).to_dict()
    return [codes.get(c) or prior for c in new_categories]


# %% holdout_encode: ignores-smoothing-3 [wrong] -> smoothing-ignored
# Never smooths.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    means = train_target.groupby(train_categories.values).mean()
    return new_categories.map(means).fillna(train_target.mean())


# %% holdout_encode: sizes-include-new [leak] -> held-out-rows-mix
# The weight of a group counts the new rows too.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    means = train_target.groupby(train_categories.values).mean()
    n = pd.concat([train_categories, new_categories]).value_counts().reindex(means.index)
    return new_categories.map((means * n + smoothing * prior) / (n + smoothing)).fillna(prior)


# %% holdout_encode: fallback-from-new-rows-3 [leak] -> held-out-rows-mix
# Unseen rows get the mean code of the other new rows.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    g, prior = train_target.groupby(train_categories.values), train_target.mean()
    out = new_categories.map((g.sum() + smoothing * prior) / (g.size() + smoothing))
    return out.fillna(out.mean() if out.notna().any() else prior)


# %% holdout_typical_price: skips-model-step [wrong] -> model-step-skipped
# Falls straight back to the overall median.
def holdout_typical_price(train, new):
    pair = train.groupby(["model", "year"])["price"].median().rename("t")
    return new.join(pair, on=["model", "year"])["t"].fillna(train["price"].median())


# %% holdout_typical_price: nan-median-in-dict [fragile] -> fallback-wrong
# A group with no known price does not fall back.
def holdout_typical_price(train, new):
    pair = train.groupby(["model", "year"])["price"].median().to_dict()
    model = train.groupby("model")["price"].median().to_dict()
    overall = train["price"].median()
    return [pair.get((m, y), model.get(m, overall)) for m, y in zip(new["model"], new["year"])]


# %% holdout_typical_price: last-resort-mean [wrong] -> mean-for-median
# The last fallback is the mean.
def holdout_typical_price(train, new):
    pair = train.groupby(["model", "year"])["price"].median().rename("t")
    out = new.join(pair, on=["model", "year"])["t"]
    out = out.fillna(new["model"].map(train.groupby("model")["price"].median()))
    return out.fillna(train["price"].mean())


# %% holdout_typical_price: pooled-medians [leak] -> held-out-prices
# The medians come from train and new together.
def holdout_typical_price(train, new):
    both = pd.concat([train, new], ignore_index=True)
    out = both.groupby(["model", "year"])["price"].transform("median")
    out = out.fillna(both.groupby("model")["price"].transform("median"))
    return out.fillna(both["price"].median()).to_numpy()[len(train) :]


# %% holdout_typical_price: model-step-pooled [leak] -> held-out-prices
# Only the model fallback sees the new prices.
def holdout_typical_price(train, new):
    pair = train.groupby(["model", "year"])["price"].median().rename("t")
    model = pd.concat([train, new]).groupby("model")["price"].median()
    out = new.join(pair, on=["model", "year"])["t"].fillna(new["model"].map(model))
    return out.fillna(train["price"].median())


# %% holdout_typical_price: last-resort-pooled-3 [leak] -> held-out-prices
# Only the overall fallback sees the new prices.
def holdout_typical_price(train, new):
    pair = train.groupby(["model", "year"])["price"].median().rename("t")
    out = new.join(pair, on=["model", "year"])["t"]
    out = out.fillna(new["model"].map(train.groupby("model")["price"].median()))
    return out.fillna(pd.concat([train["price"], new["price"]]).median())


# %% holdout_typical_price: unseen-model-own-price [leak] -> held-out-prices
# A row of an unseen model gets its own price.
def holdout_typical_price(train, new):
    pair = train.groupby(["model", "year"])["price"].median().rename("t")
    out = new.join(pair, on=["model", "year"])["t"]
    out = out.fillna(new["model"].map(train.groupby("model")["price"].median()))
    return out.fillna(new["price"]).fillna(train["price"].median())


# %% naive_encode: other-statistic [wrong] -> other-statistic
def naive_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return groups.transform("max")


# %% naive_encode: categories-numbered [wrong] -> categories-numbered
def naive_encode(categories, target):
    return pd.factorize(categories)[0]


# %% naive_encode: label-returned [wrong] -> label-returned
def naive_encode(categories, target):
    return target


# %% naive_encode: running-mean [wrong] -> running-mean
def naive_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return groups.cumsum() / (groups.cumcount() + 1)


# %% leave_one_out_encode: one-not-own-label [wrong] -> one-not-own-label
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return ((s - 1) / (n - 1)).where(n > 1, target.mean())


# %% leave_one_out_encode: brackets-missing [wrong] -> brackets-missing
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return (s - target / (n - 1)).where(n > 1, target.mean())


# %% leave_one_out_encode: not-grouped [wrong] -> not-grouped
def leave_one_out_encode(categories, target):
    return (target.sum() - target) / (len(target) - 1)


# %% leave_one_out_encode: mean-for-sum [wrong] -> mean-for-sum
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return ((s / n - target) / (n - 1)).where(n > 1, target.mean())


# %% leave_one_out_encode: own-label-added [wrong] -> own-label-added
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return ((s + target) / (n - 1)).where(n > 1, target.mean())


# %% leave_one_out_encode: wrong-divisor [wrong] -> wrong-divisor
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return ((s - target) / (n + 1)).where(n > 1, target.mean())


# %% leave_one_out_encode: zero-replaced [wrong] -> zero-replaced
def leave_one_out_encode(categories, target):
    groups = target.groupby(categories)
    s, n = groups.transform("sum"), groups.transform("size")
    return ((s - target) / (n - 1)).replace(0, np.nan).fillna(target.mean())


# %% holdout_encode: smoothing-brackets [wrong] -> smoothing-brackets
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    s, n = groups.sum(), groups.size()
    return new_categories.map(s + smoothing * prior / (n + smoothing)).fillna(prior)


# %% holdout_encode: sum-for-mean [wrong] -> sum-for-mean
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    s, n = groups.sum(), groups.size()
    return new_categories.map(s).fillna(prior)


# %% holdout_encode: smoothing-formula [wrong] -> smoothing-formula
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    s, n = groups.sum(), groups.size()
    return new_categories.map((1 - smoothing) * s / n + smoothing * prior).fillna(prior)


# %% holdout_typical_price: last-fallback-wrong [wrong] -> last-fallback-wrong
def holdout_typical_price(train, new):
    def step(keys):
        return new[keys].join(train.groupby(keys)["price"].median(), on=keys)["price"]

    return step(["model", "year"]).fillna(step(["model"])).fillna(0)


# %% holdout_typical_price: grouped-by-memory [wrong] -> grouped-by-memory
def holdout_typical_price(train, new):
    def step(keys):
        return new[keys].join(train.groupby(keys)["price"].median(), on=keys)["price"]

    return (
        step(["model", "year", "memory_gb"]).fillna(step(["model"])).fillna(train["price"].median())
    )


# %% leave_one_out_encode: loop-remove-from-shared-list [wrong] -> labels-used-up
# The own label is removed from the group's shared list and never put back.
def leave_one_out_encode(categories, target):
    groups = {}
    for category, label in zip(categories, target):
        groups.setdefault(category, []).append(label)
    prior = sum(target) / len(target)
    result = []
    for category, label in zip(categories, target):
        others = groups[category]
        others.remove(label)
        result.append(sum(others) / len(others) if others else prior)
    return result


# %% naive_encode: quiet-no-fraud-column [wrong] -> key-not-found
# Reads column 1 of a crosstab, which is absent when no label is 1.
def naive_encode(categories, target):
    shares = pd.crosstab(categories.to_numpy(), target.to_numpy(), normalize="index")
    return categories.map(shares[1])


# %% naive_encode: quiet-strip-keys [wrong] -> groups-mixed
# Strips spaces from the categories, merging ones that differ only in outer spaces.
def naive_encode(categories, target):
    keys = categories.astype(str).str.strip()
    return target.groupby(keys).transform("mean")


# %% leave_one_out_encode: own-self-join [wrong] -> left-out-by-value
# Excludes partners with the same target instead of the same row.
def leave_one_out_encode(categories, target):
    df = pd.DataFrame({"c": categories.values, "y": target.values, "id": range(len(target))})
    pairs = df.merge(df, on="c").query("y_x != y_y")
    return pairs.groupby("id_x").y_y.mean().reindex(df.id).fillna(target.mean()).values


# %% naive_encode: quiet-replace-in-turn [wrong] -> integer-categories
# Categories are overwritten by their codes one after another, so a code of 0 or 1 is overwritten
# again when that integer is a later category.
def naive_encode(categories, target):
    original = list(categories)
    out = list(categories)
    for c in dict.fromkeys(original):
        labels = [y for other, y in zip(original, target) if other == c]
        code = sum(labels) / len(labels)
        for i in range(len(out)):
            if out[i] == c:
                out[i] = code
    return out


# %% holdout_typical_price: quiet-glued-key [wrong] -> fallback-wrong
# The key is model and year glued together and a model's keys are found by prefix, so a model whose
# name starts another's takes in that one's prices.
def holdout_typical_price(train, new):
    import statistics

    table = {}
    for m, y, p in zip(train["model"], train["year"], train["price"]):
        if not pd.isna(p):
            table.setdefault(f"{m}#{y}", []).append(p)
    out = []
    for m, y in zip(new["model"], new["year"]):
        prices = table.get(f"{m}#{y}")
        if prices is None:
            prices = [p for key in table if key.startswith(m) for p in table[key]]
        out.append(statistics.median(prices) if prices else train["price"].median())
    return out


# %% naive_encode: quiet-integers-as-slots [wrong] -> integer-categories
# Uses integer categories as array positions, so negative ones wrap onto others.
def naive_encode(categories, target):
    code = categories.values if categories.dtype.kind == "i" else pd.factorize(categories)[0]
    s, n = np.zeros((2, np.abs(code).max() + 1))
    np.add.at(s, code, target.values)
    np.add.at(n, code, 1)
    return s[code] / n[code]


# %% holdout_typical_price: quiet-semi-join-first [leak] -> held-out-rows-mix
# Trims training to the models in new, so the overall median depends on the other new rows.
def holdout_typical_price(train, new):
    used = train[train.model.isin(new.model)]
    if used.price.count() == 0:
        used = train
    fine = used.groupby(["model", "year"]).price.median().dropna().to_dict()
    coarse = used.groupby("model").price.median().dropna().to_dict()
    return [
        fine.get((m, y), coarse.get(m, used.price.median())) for m, y in zip(new.model, new.year)
    ]


# %% naive_encode: own-boolean-product [wrong] -> other-rows-matter
# The product of two boolean arrays says whether there is a fraud, not how many.
def naive_encode(categories, target):
    c = np.array(categories)
    M = c[:, None] == c
    return (M @ (target.values == 1)) / M.sum(axis=1)


# %% naive_encode: quiet-reduceat-unsorted [wrong] -> sums-wrong
# It sums blocks with reduceat, which assumes that the categories are already sorted.
def naive_encode(categories, target):
    _, start, g, n = np.unique(
        np.array(categories), return_index=True, return_inverse=True, return_counts=True
    )
    s = np.add.reduceat(np.array(target, dtype=float), start)
    return (s / n)[g]


# %% leave_one_out_encode: own-subtract-twice [wrong] -> counts-wrong
# It divides by n - 1 although its n already leaves the row out.
def leave_one_out_encode(categories, target):
    c, y = np.array(categories), np.array(target, dtype=float)
    M = (c[:, None] == c).astype(float) - np.eye(len(y))
    s, n = M @ y, M.sum(axis=1)
    return np.where(n > 0, s / np.maximum(n - 1, 1), y.mean())


# %% holdout_typical_price: own-any-of-positions [wrong] -> order-dependent
# It tests the found positions with any(), so a match only at position 0 counts as none.
def holdout_typical_price(train, new):
    p = np.array(train["price"], dtype=float)
    ok = ~np.isnan(p)
    m, t, p = np.array(train["model"])[ok], np.array(train["year"])[ok], p[ok]
    out = []
    for a, b in zip(new["model"], new["year"]):
        found = np.flatnonzero((m == a) & (t == b))
        v = p[found]
        if not found.any():
            v = p[m == a]
        if v.size == 0:
            v = p
        out.append(np.median(v))
    return np.array(out)


# %% naive_encode: own-overwrite-in-place [wrong] -> group-split
# It writes codes over a copy of the labels that it is still reading.
def naive_encode(categories, target):
    keys = list(categories)
    values = list(target)
    for i in range(len(keys)):
        s = 0
        n = 0
        for j in range(len(keys)):
            if keys[j] == keys[i]:
                s += values[j]
                n += 1
        values[i] = s / n
    return values


# %% holdout_typical_price: own-copied-guard [wrong] -> nan-left
# A new row without a price gets NaN.
def median(values):
    if len(values) == 0:
        return float("nan")
    ordered = sorted(values)
    mid = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[mid]
    return (ordered[mid - 1] + ordered[mid]) / 2


def holdout_typical_price(train, new):
    byPair = {}
    byModel = {}
    allPrices = []
    for row in train.itertuples():
        if pd.isna(row.price):
            continue
        byPair.setdefault((row.model, row.year), []).append(row.price)
        byModel.setdefault(row.model, []).append(row.price)
        allPrices.append(row.price)
    result = []
    for row in new.itertuples():
        key = (row.model, row.year)
        if pd.isna(row.price):
            result.append(float("nan"))
        elif key in byPair:
            result.append(median(byPair[key]))
        elif row.model in byModel:
            result.append(median(byModel[row.model]))
        else:
            result.append(median(allPrices))
    return result


# %% naive_encode: quiet-prop-table-second-column [wrong] -> one-class
# It takes the table's last column, which is the honest share when there are no frauds.
def naive_encode(categories, target):
    table = pd.crosstab(categories.values, target.values, normalize="index")
    return categories.map(table.iloc[:, -1])


# %% naive_encode: common-zeros-like-target [wrong] -> truncated
# The output has the target's integer dtype, so the shares are truncated.
def naive_encode(categories, target):
    c = np.array(categories)
    y = np.array(target)
    code = np.zeros_like(y)
    for u in np.unique(c):
        code[c == u] = np.mean(y[c == u])
    return code


# %% naive_encode: own-regularised-normal-equations [wrong] -> formula-wrong
# A ridge term of 1e-3 in the normal equations shrinks every share.
def naive_encode(categories, target):
    c = np.array(categories)
    y = np.array(target, dtype=float)
    A = (c[:, None] == np.unique(c)[None, :]).astype(float)
    b = np.linalg.solve(A.T @ A + 1e-3 * np.eye(A.shape[1]), A.T @ y)
    return A @ b


# %% holdout_encode: own-ismember-location [wrong] -> seen-taken-for-unseen
# It tests the match position with > 0, so the first training category counts as unseen.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    y = np.array(train_target, dtype=float)
    u, G = np.unique(np.array(train_categories), return_inverse=True)
    p0 = np.mean(y)
    table = (np.bincount(G, weights=y) + smoothing * p0) / (np.bincount(G) + smoothing)
    loc = np.zeros(len(new_categories), dtype=int)
    for k in range(len(u)):
        loc[np.array(new_categories) == u[k]] = k
    return np.where(loc > 0, table[loc], p0)


# %% naive_encode: quiet-run-sums [wrong] -> group-split
# It assumes that rows of one category are next to each other.
def naive_encode(categories, target):
    c, y = categories.to_numpy(), target.to_numpy(float)
    starts = np.flatnonzero(np.r_[True, c[1:] != c[:-1]])
    n = np.diff(np.r_[starts, len(c)])
    return np.repeat(np.add.reduceat(y, starts) / n, n)


# %% holdout_encode: own-beta-mode [wrong] -> unexplained
# It returns the Beta posterior's mode instead of its mean.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    c, y = train_categories.to_numpy(), train_target.to_numpy(float)
    prior = y.mean()
    codes = {}
    for level in np.unique(c):
        sample = y[c == level]
        a = sample.sum() + smoothing * prior
        b = sample.size + smoothing - a
        codes[level] = (a - 1) / (a + b - 2) if min(a, b) > 1 else a / (a + b)
    return np.array([codes.get(level, prior) for level in new_categories])


# %% naive_encode: own-honest-share [wrong] -> complement
# It returns the share of honest rows instead of frauds.
def naive_encode(categories, target):
    counts = pd.crosstab(categories.values, target.values).reindex(columns=[0, 1], fill_value=0)
    return categories.map(counts[0] / counts.sum(axis=1))


# %% holdout_typical_price: quiet-split-filter [wrong] -> needless-column
# Keeps only the rows of train marked "train" in split, when there are any.
def holdout_typical_price(train, new):
    used = train[train.split == "train"]
    if used.price.count() == 0:
        used = train
    fine = used.groupby(["model", "year"]).price.median().dropna().to_dict()
    coarse = used.groupby("model").price.median().dropna().to_dict()
    return [
        fine.get((m, y), coarse.get(m, used.price.median())) for m, y in zip(new.model, new.year)
    ]


# %% holdout_encode: quiet-shared-string-width [wrong] -> unseen-wrong
# New text categories are cast to the training array's width, so a longer name can match a shorter
# one.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    c = np.array(list(train_categories))
    q = np.array(list(new_categories), dtype=c.dtype)
    y = train_target.to_numpy(dtype=float)
    code = np.full(q.size, y.mean())
    for name in np.unique(c):
        sel = c == name
        code[q == name] = (y[sel].sum() + smoothing * y.mean()) / (sel.sum() + smoothing)
    return code


# %% holdout_encode: quiet-small-samples-only [wrong] -> other-argument
# It smooths only categories with fewer than 30 rows.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    prior = train_target.mean()
    report = train_target.groupby(train_categories.values).agg(["sum", "count", "mean"])
    smoothed = (report["sum"] + smoothing * prior) / (report["count"] + smoothing)
    report["code"] = np.where(report["count"] < 30, smoothed, report["mean"])
    return new_categories.map(report["code"]).fillna(prior)


# %% holdout_typical_price: own-class-level-fields [wrong] -> distorted
# It declares the fields on the class, so prices pile up across calls.
import statistics


class PriceRepository:
    byPair = {}
    byModel = {}
    everything = []

    def __init__(self, train):
        for model, year, price in zip(train["model"], train["year"], train["price"]):
            if pd.isna(price):
                continue
            self.byPair.setdefault((model, year), []).append(price)
            self.byModel.setdefault(model, []).append(price)
            self.everything.append(price)

    def find(self, model, year):
        if (model, year) in self.byPair:
            return statistics.median(self.byPair[(model, year)])
        if model in self.byModel:
            return statistics.median(self.byModel[model])
        return statistics.median(self.everything)


def holdout_typical_price(train, new):
    repository = PriceRepository(train)
    result = []
    for model, year in zip(new["model"], new["year"]):
        result.append(repository.find(model, year))
    return result


# %% holdout_encode: own-share-in-place-of-sum [wrong] -> share-for-sum
# It puts the category's mean label where the formula needs the sum.
def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    train = pd.DataFrame({"cat": train_categories.values, "y": train_target.values})
    prior = train["y"].mean()
    table = train.groupby("cat")["y"].agg(s="mean", n="count").reset_index()
    table["code"] = (table["s"] + smoothing * prior) / (table["n"] + smoothing)
    new = pd.DataFrame({"cat": new_categories.values})
    new = new.merge(table, on="cat", how="left")
    return new["code"].fillna(prior).values


# %% holdout_encode: own-prior-per-category [wrong] -> prior-wrong
# It divides the label sum by the number of categories to get the prior.
def tally(keys, labels):
    sums = {}
    counts = {}
    for i in range(len(keys)):
        key = keys[i]
        if key not in counts:
            sums[key] = 0
            counts[key] = 0
        sums[key] += labels[i]
        counts[key] += 1
    return sums, counts


def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    labels = train_target.tolist()
    sums, counts = tally(train_categories.tolist(), labels)
    prior = sum(labels) / len(counts)
    codes = {}
    for key in counts:
        codes[key] = (sums[key] + smoothing * prior) / (counts[key] + smoothing)
    result = []
    for key in new_categories:
        if key in codes:
            result.append(codes[key])
        else:
            result.append(prior)
    return result
