"""Wrong answers to ex03_aggregates.py: each block is one answer with one mistake."""

# ruff: noqa: F811
import pandas as pd
import numpy as np


# %% price_table: count-for-size [fragile] -> count-skips-missing
# Counts only the listings that have a price.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.agg(median_price="median", listings="count")


# %% price_table: mean [wrong] -> mean-for-median
# Puts the mean in median_price.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.agg(median_price="mean", listings="size")


# %% price_table: default-names [wrong] -> missing-column
# Leaves the columns named median and size.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.agg(["median", "size"])


# %% price_table: every-pair [wrong] -> empty-groups
# Adds rows for pairs of model and year that never occur.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    table = groups.agg(median_price="median", listings="size")
    table = table.reindex(pd.MultiIndex.from_product(table.index.levels))
    return table.fillna({"listings": 0})


# %% price_table: drops-unpriced-groups [fragile] -> group-dropped
# Drops the groups that have no known price.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.agg(median_price="median", listings="size").dropna()


# %% model_median_price: with-year [wrong] -> split-by-year
# Groups by year as well.
def model_median_price(board):
    return board.groupby(["model", "year"])["price"].transform("median")


# %% model_median_price: median-of-medians [wrong] -> median-of-medians
# Takes the median of the yearly medians.
def model_median_price(board):
    yearly = board.groupby(["model", "year"])["price"].median()
    return board["model"].map(yearly.groupby("model").median())


# %% model_median_price: agg [wrong] -> agg-not-transform
# Returns one value per model instead of one per row.
def model_median_price(board):
    return board.groupby("model")["price"].agg("median")


# %% model_median_price: truncated [wrong] -> truncated
# Cuts the half off the median of a group of even size.
def model_median_price(board):
    return board.groupby("model")["price"].transform("median") // 1


# %% model_median_price: drops-unpriced-rows [fragile] -> rows-dropped
# A row without a price does not get its model's median.
def model_median_price(board):
    return board.dropna(subset="price").groupby("model")["price"].transform("median")


# %% seller_listing_count: counts-prices [fragile] -> count-skips-missing
# Counts only the listings that have a price.
def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("count")


# %% seller_listing_count: others-only [wrong] -> own-row-left-out
# Leaves the row itself out of the count.
def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("size") - 1


# %% seller_listing_count: running-count [wrong] -> running-count
# Counts the listings so far instead of all of them.
def seller_listing_count(board):
    return board.groupby("seller").cumcount() + 1


# %% seller_listing_count: per-seller [wrong] -> agg-not-transform
# Returns one count per seller instead of one per row.
def seller_listing_count(board):
    return board["seller"].value_counts()


# %% seller_listing_count: constant [zero] -> constant
# Gives every row a count of 1.
def seller_listing_count(board):
    return [1] * len(board)


# %% seller_mean_deviation: median [wrong] -> median-for-mean
# Takes the median, which differs only for three listings or more.
def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["seller"]).transform("median")


# %% seller_mean_deviation: by-model [wrong] -> wrong-group
# Groups by model instead of seller.
def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["model"]).transform("mean")


# %% seller_mean_deviation: divides-by-size [fragile] -> missing-as-zero
# Divides by all of the seller's rows, even those without a deviation.
def seller_mean_deviation(board, deviation):
    groups = deviation.groupby(board["seller"])
    return groups.transform("sum") / groups.transform("size")


# %% seller_mean_deviation: adds-column [fragile] -> changed-argument
# Stores the deviation in the caller's table.
def seller_mean_deviation(board, deviation):
    board["deviation"] = deviation
    return board.groupby("seller")["deviation"].transform("mean")


# %% seller_mean_deviation: column-not-there [zero] -> key-not-found
# Looks for the deviation among the board's columns.
def seller_mean_deviation(board, deviation):
    return board.groupby("seller")["deviations"].transform("mean")


# %% price_table: counts-sellers [wrong] -> distinct-not-rows
# Counts distinct sellers, not rows.
def price_table(board):
    groups = board.groupby(["model", "year"])
    return groups.agg(median_price=("price", "median"), listings=("seller", "nunique"))


# %% price_table: drops-priceless-groups [fragile] -> group-dropped
# A group with no known price disappears.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.agg(median_price="median", listings="size").dropna().reset_index()


# %% price_table: full-grid [wrong] -> empty-groups
# Model-years that never occur get a row.
def price_table(board):
    table = board.groupby(["model", "year"])["price"].agg(median_price="median", listings="size")
    return table.reindex(pd.MultiIndex.from_product(table.index.levels)).fillna({"listings": 0})


# %% model_median_price: median-of-year-medians [wrong] -> median-of-medians
# Takes the median of the yearly medians.
def model_median_price(board):
    yearly = board.groupby(["model", "year"])["price"].median()
    return board["model"].map(yearly.groupby("model").median())


# %% model_median_price: leaves-column [fragile] -> changed-argument
# Adds a column to the caller's board.
def model_median_price(board):
    board["model_median"] = board.groupby("model")["price"].transform("median")
    return board["model_median"]


# %% seller_listing_count: running-count-2 [wrong] -> running-count
# Counts only the listings so far.
def seller_listing_count(board):
    return board.groupby("seller").cumcount() + 1


# %% seller_listing_count: distinct-index-labels [fragile] -> index-dependent
# Repeated index labels count once.
def seller_listing_count(board):
    return board["seller"].map({s: len(set(i)) for s, i in board.groupby("seller").groups.items()})


# %% seller_mean_deviation: sum-over-size [fragile] -> missing-as-zero
# Missing deviations stay in the denominator.
def seller_mean_deviation(board, deviation):
    groups = deviation.groupby(board["seller"].to_numpy())
    return groups.transform("sum") / groups.transform("size")


# %% seller_mean_deviation: median-instead [wrong] -> median-for-mean
# Median instead of mean.
def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["seller"].to_numpy()).transform("median")


# %% price_table: count-for-size-3 [fragile] -> count-skips-missing
# count skips listings without a price.
def price_table(board):
    return board.groupby(["model", "year"])["price"].agg(median_price="median", listings="count")


# %% price_table: distinct-sellers [wrong] -> distinct-not-rows
# Counts sellers, not listings.
def price_table(board):
    return board.groupby(["model", "year"]).agg(
        median_price=("price", "median"), listings=("seller", "nunique")
    )


# %% price_table: default-names-3 [wrong] -> missing-column
# The columns are not renamed.
def price_table(board):
    return board.groupby(["model", "year"])["price"].agg(["median", "size"]).reset_index()


# %% price_table: integer-median [wrong] -> median-wrong
# Truncates a median that ends in a half.
def price_table(board):
    out = board.groupby(["model", "year"])["price"].agg(median_price="median", listings="size")
    out["median_price"] = np.floor(out["median_price"])
    return out.reset_index()


# %% model_median_price: median-of-medians-3 [wrong] -> median-of-medians
# Median of the yearly medians.
def model_median_price(board):
    yearly = board.groupby(["model", "year"])["price"].median()
    return board["model"].map(yearly.groupby("model").median())


# %% model_median_price: distinct-prices [wrong] -> repeats-dropped
# Repeated prices are counted once.
def model_median_price(board):
    unique = board.drop_duplicates(["model", "price"])
    return board["model"].map(unique.groupby("model")["price"].median())


# %% model_median_price: filter-then-transform [fragile] -> nan-left
# A row without a price does not get the median of its model.
def model_median_price(board):
    return board.groupby("model")["price"].transform("median").where(board["price"].notna())


# %% seller_listing_count: running-count-3 [wrong] -> running-count
# Running count instead of the total.
def seller_listing_count(board):
    return board.groupby("seller").cumcount() + 1


# %% seller_listing_count: count-prices [fragile] -> count-skips-missing
# Skips listings without a price.
def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("count")


# %% seller_listing_count: distinct-models [wrong] -> distinct-not-rows
# Counts the different models.
def seller_listing_count(board):
    return board.groupby("seller")["model"].transform("nunique")


# %% seller_mean_deviation: median-3 [wrong] -> median-for-mean
# Median instead of mean.
def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["seller"].values).transform("median")


# %% seller_mean_deviation: sum-over-size-3 [fragile] -> missing-as-zero
# Missing deviations count in the denominator.
def seller_mean_deviation(board, deviation):
    groups = deviation.groupby(board["seller"].values)
    return groups.transform("sum") / groups.transform("size")


# %% seller_mean_deviation: without-own-row [wrong] -> own-row-left-out
# Leaves the row itself out when the seller has others.
def seller_mean_deviation(board, deviation):
    groups = deviation.groupby(board["seller"].values)
    others = groups.transform("count") - deviation.notna()
    mean = (groups.transform("sum") - deviation.fillna(0)) / others
    return np.where(others > 0, mean, groups.transform("mean"))


# %% seller_mean_deviation: scratch-column [fragile] -> changed-argument
# Leaves a scratch column in the board.
def seller_mean_deviation(board, deviation):
    board["dev"] = deviation
    return board.groupby("seller")["dev"].transform("mean")


# %% price_table: listings-wrong [wrong] -> listings-wrong
def price_table(board):
    return (
        board.groupby(["model", "year"])
        .agg(median_price=("price", "median"), listings=("model", "nunique"))
        .reset_index()
    )


# %% price_table: columns-swapped [wrong] -> columns-swapped
def price_table(board):
    return (
        board.groupby(["model", "year"])
        .agg(median_price=("price", "size"), listings=("price", "median"))
        .reset_index()
    )


# %% model_median_price: wrong-group [wrong] -> wrong-group
def model_median_price(board):
    return board.groupby("year")["price"].transform("median")


# %% seller_listing_count: wrong-group [wrong] -> wrong-group
def seller_listing_count(board):
    return board.groupby("model")["price"].transform("size")


# %% seller_listing_count: share-not-count [wrong] -> share-not-count
def seller_listing_count(board):
    return board["seller"].map(board["seller"].value_counts(normalize=True))


# %% seller_listing_count: not-grouped [wrong] -> not-grouped
def seller_listing_count(board):
    return pd.Series(len(board), index=board.index)


# %% seller_listing_count: prices-not-rows [wrong] -> prices-not-rows
def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("sum")


# %% seller_mean_deviation: price-not-deviation [wrong] -> price-not-deviation
def seller_mean_deviation(board, deviation):
    return board.groupby("seller")["price"].transform("mean")


# %% seller_mean_deviation: other-statistic [wrong] -> other-statistic
def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["seller"]).transform("max")


# %% seller_mean_deviation: distance-from-mean [wrong] -> distance-from-mean
def seller_mean_deviation(board, deviation):
    return deviation - deviation.groupby(board["seller"]).transform("mean")


# %% seller_mean_deviation: deviation-returned [wrong] -> deviation-returned
def seller_mean_deviation(board, deviation):
    return deviation


# %% model_median_price: numpy-full-like-int [wrong] -> integer-input
# The output copies the dtype of integer prices, so medians ending in .5 are truncated.
def model_median_price(board):
    price, model = board["price"].to_numpy(), board["model"].to_numpy()
    out = np.zeros_like(price)
    for name in np.unique(model):
        out[model == name] = np.nanmedian(price[model == name])
    return out


# %% seller_mean_deviation: loop-pairwise-running-mean [wrong] -> halfway-mean
# The running mean is updated as (old + new) / 2, which overweights later listings.
def seller_mean_deviation(board, deviation):
    means = {}
    for seller, value in zip(board["seller"], deviation):
        if pd.isna(value):
            continue
        means[seller] = (means[seller] + value) / 2 if seller in means else value
    return [means.get(seller, np.nan) for seller in board["seller"]]


# %% seller_listing_count: own-countif-substring [wrong] -> part-of-an-id
# Counts ids that contain the seller's id, so s1 also counts the rows of s10.
def seller_listing_count(board):
    ids = board["seller"].astype(str)
    return ids.apply(lambda seller: ids.str.contains(seller, regex=False).sum())


# %% price_table: whole-board [wrong] -> table-from-outside
# Uses the board that was loaded for experiments, and not the argument.
def price_table(board):
    from phoneboard import load_board

    groups = load_board().groupby(["model", "year"])["price"]
    return groups.agg(median_price="median", listings="size").reset_index()


# %% model_median_price: own-log-space [wrong] -> median-of-logs
# Takes the median of log prices and converts back, so even groups get the geometric middle.
def model_median_price(board):
    logs = np.log(board["price"])
    return np.exp(logs.groupby(board["model"]).transform("median"))


# %% seller_listing_count: quiet-normalise-ids [wrong] -> groups-mixed
# Lower-cases the seller ids, merging accounts that differ only in case.
def seller_listing_count(board):
    seller = board["seller"].astype(str).str.lower()
    return seller.map(seller.value_counts()).astype(int)


# %% seller_mean_deviation: quiet-cap-deviation [wrong] -> statistic-wrong
# Caps deviations at 5 as a guard against outliers before averaging.
def seller_mean_deviation(board, deviation):
    df = pd.DataFrame({"seller": board["seller"], "dev": deviation.clip(upper=5)})
    return board["seller"].map(df.groupby("seller")["dev"].mean())


# %% seller_mean_deviation: own-halfway-update [wrong] -> halfway-mean
# The running mean moves halfway to each new value, so later rows weigh more.
def seller_mean_deviation(board, deviation):
    import math

    mean, n = {}, {}
    for s, d in zip(board["seller"], deviation):
        if math.isnan(d):
            continue
        n[s] = n.get(s, 0) + 1
        if n[s] == 1:
            mean[s] = d
        else:
            mean[s] += (d - mean[s]) / 2
    return [mean.get(s, np.nan) for s in board["seller"]]


# %% model_median_price: own-padded-matrix [wrong] -> padded-with-zeros
# Pads a row-by-model matrix with zeros and takes the column medians with the padding in.
def model_median_price(board):
    code, names = pd.factorize(board.model)
    M = np.zeros((len(board), len(names)))
    M[np.arange(len(board)), code] = board.price.values
    return np.nanmedian(M, axis=0)[code]


# %% seller_listing_count: quiet-int8-tally [wrong] -> overflow
# The tally is an int8 and wraps for a seller with over 127 listings.
def seller_listing_count(board):
    code, names = pd.factorize(board.seller)
    tally = np.zeros(len(names), dtype=np.int8)
    np.add.at(tally, code, 1)
    return tally[code]


# %% price_table: own-paste-beside-uniques [wrong] -> groups-mixed-up
# Pastes the sorted group results beside unique pairs that are still in order of first appearance.
def price_table(board):
    table = board[["model", "year"]].drop_duplicates()
    prices = board.groupby(["model", "year"])["price"]
    table["median_price"] = prices.median().to_numpy()
    table["listings"] = prices.size().to_numpy()
    return table.reset_index(drop=True)


# %% model_median_price: own-mask-times-price [wrong] -> padded-with-zeros
# Multiplies the prices by a 0/1 mask instead of filtering, so other models enter the median as
# zeros.
def model_median_price(board):
    lookup = {}
    for model in set(board["model"]):
        match = board["model"] == model
        lookup[model] = (board["price"] * match).median()
    return [lookup[model] for model in board["model"]]


# %% seller_mean_deviation: own-running-pair-average [wrong] -> halfway-mean
# Averages each new deviation with the previous average, so later listings weigh more.
def seller_mean_deviation(board, deviation):
    import collections

    average, seen = {}, collections.Counter()
    for seller, value in zip(board["seller"], deviation):
        if pd.isna(value):
            continue
        seen[seller] += 1
        old = average.get(seller, value)
        average[seller] = (old + value) / 2
    return [average.get(seller, np.nan) for seller in board["seller"]]


# %% seller_mean_deviation: own-dropna-whole-table [wrong] -> priceless-rows-dropped
# dropna on the whole table also loses known deviations in rows without a price.
def seller_mean_deviation(board, deviation):
    df = board.copy()
    df["dev"] = deviation
    means = df.dropna().groupby("seller")["dev"].mean()
    return board["seller"].map(means)


# %% price_table: own-through-array [wrong] -> not-numbers
# It passes the rows through one NumPy array, which turns the numbers into text.
def price_table(board):
    m, t = np.array(board["model"]), np.array(board["year"])
    p = np.array(board["price"], dtype=float)
    rows = []
    for model, year in sorted(set(zip(m, t))):
        v = p[(m == model) & (t == year)]
        rows.append((model, year, np.nanmedian(v), v.size))
    return pd.DataFrame(np.array(rows), columns=["model", "year", "median_price", "listings"])


# %% price_table: own-zipped-uniques [wrong] -> pairs-wrong
# It pairs the unique models with the unique years one by one.
def price_table(board):
    m, t = np.array(board["model"]), np.array(board["year"])
    p = np.array(board["price"], dtype=float)
    rows = []
    for model, year in zip(np.unique(m), np.unique(t)):
        v = p[(m == model) & (t == year)]
        rows.append((model, year, np.nanmedian(v), v.size))
    return pd.DataFrame(rows, columns=["model", "year", "median_price", "listings"])


# %% price_table: common-mutate-for-summarise [wrong] -> transform-not-agg
# It keeps one row per listing instead of one per group.
def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    df = board.assign(median_price=groups.transform("median"), listings=groups.transform("size"))
    return df[["model", "year", "median_price", "listings"]]


# %% model_median_price: quiet-previous-median-kept [wrong] -> missing-filled
# A model with no known price inherits the median of the model before it.
def model_median_price(board):
    u, g = np.unique(np.array(board["model"]), return_inverse=True)
    p = np.array(board["price"], dtype=float)
    med = np.full(len(u), np.nan)
    mid = np.nan
    for k in range(len(u)):
        v = np.sort(p[(g == k) & ~np.isnan(p)])
        n = len(v)
        if n % 2 == 1:
            mid = v[(n - 1) // 2]
        elif n > 0:
            mid = (v[n // 2 - 1] + v[n // 2]) / 2
        med[k] = mid
    return med[g]
