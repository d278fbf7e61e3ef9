import math

import numpy as np
import pandas as pd


# %% price_table: named-aggregation
def price_table(board):
    return board.groupby(["model", "year"], as_index=False).agg(
        median_price=("price", "median"), listings=("price", "size")
    )


# %% price_table: year-first-index
def price_table(board):
    groups = board.groupby(["year", "model"], sort=False)
    return pd.DataFrame({"listings": groups.size(), "median_price": groups["price"].median()})


# %% price_table: records
import statistics


def price_table(board):
    groups = {}
    for model, year, price in zip(board["model"], board["year"], board["price"]):
        groups.setdefault((model, year), []).append(price)
    records = []
    for (model, year), prices in groups.items():
        known = [price for price in prices if not pd.isna(price)]
        middle = statistics.median(known) if known else math.nan
        records.append([model, year, middle, len(prices)])
    return pd.DataFrame(records, columns=["model", "year", "median_price", "listings"])


# %% price_table: extra-columns-nullable-sorted
def price_table(board):
    table = board.groupby(["model", "year"])["price"].agg(["min", "median", "max", "size"])
    table = table.rename(columns={"median": "median_price", "size": "listings"}).reset_index()
    return table.sort_values("listings", ascending=False).convert_dtypes()


# %% price_table: value-counts-merge
def price_table(board):
    counts = board.value_counts(["model", "year"]).reset_index(name="listings")
    medians = board.groupby(["model", "year"])["price"].median().reset_index(name="median_price")
    return counts.merge(medians).astype({"model": "category", "median_price": "float32"})


# %% price_table: keys-in-index-and-columns
def price_table(board):
    table = board.groupby(["model", "year"])["price"].agg(median_price="median", listings=len)
    return table.reset_index().set_index(["model", "year"], drop=False)


# %% model_median_price: transform
def model_median_price(board):
    return board.groupby("model")["price"].transform("median")


# %% model_median_price: map-quantile
def model_median_price(board):
    return board["model"].map(board.groupby("model")["price"].quantile(0.5))


# %% model_median_price: masks-float32
def model_median_price(board):
    models = board["model"].to_numpy()
    prices = board["price"].to_numpy(dtype=float)
    result = np.zeros(len(board), dtype=np.float32)
    for model in np.unique(models):
        result[models == model] = np.nanmedian(prices[models == model])
    return result


# %% model_median_price: hand-rolled-median
def _middle_of(values):
    values = sorted(value for value in values if not pd.isna(value))
    if not values:
        return math.nan
    return (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2


def model_median_price(board):
    rows = list(zip(board["model"], board["price"]))
    medians = {name: _middle_of(p for m, p in rows if m == name) for name in set(board["model"])}
    return [medians[model] for model, _ in rows]


# %% model_median_price: sorted-by-model
def model_median_price(board):
    if board.index.is_unique:
        board = board.sort_values(["model", "price"])
    return board.groupby("model")["price"].transform("median").astype("Float64")


# %% seller_listing_count: transform-size
def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("size")


# %% seller_listing_count: value-counts-nullable
def seller_listing_count(board):
    return board["seller"].map(board["seller"].value_counts()).astype("Int32")


# %% seller_listing_count: counter
from collections import Counter


def seller_listing_count(board):
    counts = Counter(board["seller"])
    return [counts[seller] for seller in board["seller"]]


# %% seller_listing_count: unique-inverse
def seller_listing_count(board):
    _, inverse, counts = np.unique(board["seller"], return_inverse=True, return_counts=True)
    return counts[inverse].astype(float)


# %% seller_listing_count: count-from-both-ends
def seller_listing_count(board):
    sellers = board.groupby("seller")
    return sellers.cumcount() + sellers.cumcount(ascending=False) + 1


# %% seller_mean_deviation: series-groupby
def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["seller"]).transform("mean")


# %% seller_mean_deviation: assign-and-map-nullable
def seller_mean_deviation(board, deviation):
    means = board.assign(dev=deviation).groupby("seller")["dev"].mean()
    return board["seller"].map(means).astype("Float64")


# %% seller_mean_deviation: bincount-warns
def seller_mean_deviation(board, deviation):
    codes, _ = pd.factorize(board["seller"])
    values = deviation.to_numpy(dtype=float)
    sums = np.bincount(codes, weights=np.nan_to_num(values))
    sizes = np.bincount(codes, weights=~np.isnan(values))
    return (sums / sizes)[codes].astype(np.float32)


# %% seller_mean_deviation: fmean-loop
import statistics
from collections import defaultdict


def seller_mean_deviation(board, deviation):
    known = defaultdict(list)
    for seller, value in zip(board["seller"], deviation):
        if pd.notna(value):
            known[seller].append(value)
    return [statistics.fmean(known[s]) if known[s] else math.nan for s in board["seller"]]


# %% price_table: year-first-index-with-extras
def price_table(board):
    groups = board.groupby(["year", "model"])["price"]
    table = groups.agg(listings="size", count="count", median_price="median", mean_price="mean")
    return table.astype({"listings": float}).sort_values("median_price", ascending=False)


# %% price_table: keys-both-in-index-and-columns
def price_table(board):
    table = board.groupby(["model", "year"], as_index=False).agg(
        median_price=("price", "median"), listings=("price", len)
    )
    return table.set_index(["model", "year"], drop=False)


# %% model_median_price: quantile-per-row
def model_median_price(board):
    return [board["price"][(board["model"] == m).to_numpy()].quantile(0.5) for m in board["model"]]


# %% seller_listing_count: unsigned-bincount
def seller_listing_count(board):
    codes, _ = pd.factorize(board["seller"])
    return np.bincount(codes)[codes].astype(np.uint32)


# %% seller_mean_deviation: sum-over-count
def seller_mean_deviation(board, deviation):
    codes, _ = pd.factorize(board["seller"])
    values = deviation.to_numpy(dtype=float)
    sums = np.bincount(codes, np.nan_to_num(values))
    return (sums / np.bincount(codes, ~np.isnan(values)))[codes]


# %% price_table: loop-over-groups
def price_table(board):
    rows = []
    for (model, year), part in board.groupby(["model", "year"], sort=False):
        rows.append(
            {
                "listings": len(part),
                "year": year,
                "model": model,
                "median_price": part.price.median(),
            }
        )
    return pd.DataFrame(rows)


# %% model_median_price: masks
def model_median_price(board):
    out = np.full(len(board), np.nan)
    for model in board["model"].unique():
        mask = (board["model"] == model).values
        out[mask] = board.loc[mask, "price"].median()
    return out


# %% seller_listing_count: counter-3
from collections import Counter


def seller_listing_count(board):
    counts = Counter(board["seller"])
    return [counts[s] for s in board["seller"]]


# %% seller_mean_deviation: copy-and-map
def seller_mean_deviation(board, deviation):
    df = board.copy()
    df["dev"] = list(deviation)
    return df["seller"].map(df.groupby("seller")["dev"].mean())


# %% price_table: concat-indexed
def price_table(board):
    groups = board.groupby(["model", "year"])
    return pd.concat(
        [groups["price"].median(), groups.size()], axis=1, keys=["median_price", "listings"]
    ).sort_values("listings")
