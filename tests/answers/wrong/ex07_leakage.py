"""Wrong answers to ex07_leakage.py: each block is one answer with one mistake."""

# ruff: noqa: F811
import pandas as pd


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


# %% leave_one_out_encode: pairs-as-lone [wrong] -> unexplained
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
