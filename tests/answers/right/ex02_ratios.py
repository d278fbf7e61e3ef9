import math

import numpy as np
import pandas as pd


# %% typical_price: transform
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("median")


# %% typical_price: merge-to-array
def typical_price(board):
    medians = board.groupby(["model", "year"], as_index=False).agg(typical=("price", "median"))
    return board[["model", "year"]].merge(medians, how="left")["typical"].to_numpy()


# %% typical_price: dict-of-lists
import statistics


def typical_price(board):
    prices = {}
    for row in board.itertuples():
        if not pd.isna(row.price):
            prices.setdefault((row.model, row.year), []).append(row.price)
    medians = {key: statistics.median(values) for key, values in prices.items()}
    return [medians.get(key, math.nan) for key in zip(board["model"], board["year"])]


# %% typical_price: nanmedian-float32
def typical_price(board):
    price = board["price"].to_numpy(dtype=float)
    result = np.empty(len(board), dtype=np.float32)
    for positions in board.groupby(["model", "year"]).indices.values():
        result[positions] = np.nanmedian(price[positions])
    return result


# %% typical_price: join-nullable
def typical_price(board):
    medians = board.groupby(["model", "year"])["price"].median().rename("usual")
    return board.join(medians, on=["model", "year"])["usual"].astype("Float64")


# %% typical_price: group-order
def typical_price(board):
    pieces = [
        pd.Series(group["price"].median(), index=group.index)
        for _, group in board.groupby(["model", "year"])
    ]
    if board.index.is_unique:
        return pd.concat(pieces)
    # Repeated labels cannot be aligned, so the rows have to stay where they are.
    return board.groupby(["model", "year"])["price"].transform(lambda prices: prices.median())


# %% price_ratio: operator
def price_ratio(price, typical):
    return price / typical


# %% price_ratio: divide-float32
def price_ratio(price, typical):
    return np.divide(price.to_numpy(dtype=float), typical.to_numpy(dtype=float)).astype("float32")


# %% price_ratio: list-with-nan
def price_ratio(price, typical):
    return [math.nan if pd.isna(p) or pd.isna(t) else p / t for p, t in zip(price, typical)]


# %% price_ratio: nullable-div
def price_ratio(price, typical):
    return price.astype("Float64").div(typical.astype("Float64")).rename("ratio")


# %% price_ratio: cheapest-first
def price_ratio(price, typical):
    ratio = price.div(typical)
    return ratio.sort_values() if ratio.index.is_unique else ratio


# %% price_gap: operator
def price_gap(price, typical):
    return price - typical


# %% price_gap: array-in-place-on-copy
def price_gap(price, typical):
    gap = np.array(price, dtype=float)
    gap -= np.asarray(typical, dtype=float)
    return gap


# %% price_gap: positional-loop
def price_gap(price, typical):
    gaps = []
    for i in range(len(price)):
        gaps.append(price.iloc[i] - typical.iloc[i])
    return gaps


# %% price_gap: eval-convert-dtypes
def price_gap(price, typical):
    table = pd.DataFrame({"asked": price, "usual": typical})
    return table.eval("asked - usual").convert_dtypes()


# %% price_per_gb: operator
def price_per_gb(board):
    return board["price"] / board["memory_gb"]


# %% price_per_gb: apply-rows
def price_per_gb(board):
    return board.apply(lambda row: row["price"] / row["memory_gb"], axis=1)


# %% price_per_gb: arrays-float32
def price_per_gb(board):
    price, memory = board[["price", "memory_gb"]].to_numpy(dtype=np.float32).T
    return price / memory


# %% price_per_gb: records-prints
def price_per_gb(board):
    result = [row["price"] / row["memory_gb"] for row in board.to_dict("records")]
    print(result[:5])
    return result


# %% phone_age: operator
def phone_age(board, current_year):
    return current_year - board["year"]


# %% phone_age: rsub-nullable
def phone_age(board, current_year):
    return board["year"].astype("Int64").rsub(current_year)


# %% phone_age: list
def phone_age(board, current_year):
    return [current_year - year for year in board.year]


# %% phone_age: small-integers
def phone_age(board, current_year):
    return np.subtract(current_year, board["year"].to_numpy()).astype(np.int16)


# %% phone_age: column-on-a-copy
def phone_age(board, current_year):
    board = board.copy()
    board["age"] = float(current_year) - board["year"]
    return board["age"]


# %% price_deviation: abs-log
def price_deviation(price, typical):
    return np.log(price / typical).abs()


# %% price_deviation: difference-of-logs
def price_deviation(price, typical):
    return np.abs(np.log(price.to_numpy(dtype=float)) - np.log(typical.to_numpy(dtype=float)))


# %% price_deviation: math-loop
def price_deviation(price, typical):
    result = []
    for p, t in zip(price, typical):
        if pd.isna(p) or pd.isna(t):
            result.append(float("nan"))
        else:
            result.append(abs(math.log(p / t)))
    return result


# %% price_deviation: larger-over-smaller-float32
def price_deviation(price, typical):
    return np.log(np.maximum(price, typical) / np.minimum(price, typical)).astype("float32")


# %% price_deviation: nullable-warns
import warnings


def price_deviation(price, typical):
    if price.isna().any() or typical.isna().any():
        warnings.warn("some prices are missing")
    return (price / typical).apply(np.log).abs().astype("Float64")


# %% typical_price: nullable-float-join
def typical_price(board):
    table = board.groupby(["year", "model"])["price"].median().rename("typ")
    return board[["year", "model"]].join(table, on=["year", "model"])["typ"].astype("Float64")


# %% typical_price: tuple-with-none
import statistics


def typical_price(board):
    known = {}
    for row in board.itertuples():
        if not pd.isna(row.price):
            known.setdefault((row.model, row.year), []).append(row.price)
    keys = zip(board["model"], board["year"])
    return tuple(statistics.median(known[k]) if k in known else None for k in keys)


# %% price_ratio: reversed-series-when-unique
def price_ratio(price, typical):
    ratio = (price / typical).astype("float32")
    return ratio.iloc[::-1] if ratio.index.is_unique else ratio


# %% price_gap: pandas-extension-array
def price_gap(price, typical):
    return pd.array(price.to_numpy(dtype=float) - typical.to_numpy(dtype=float), dtype="Float64")


# %% price_per_gb: object-series-from-eval
def price_per_gb(board):
    return board.eval("price / memory_gb").astype(object).rename(("uah", "gb"))


# %% phone_age: categorical-ages
def phone_age(board, current_year):
    return (current_year - board["year"]).astype("category")


# %% price_deviation: log-of-larger-over-smaller
def price_deviation(price, typical):
    a, b = price.to_numpy(dtype=float), typical.to_numpy(dtype=float)
    return (np.log2(np.maximum(a, b) / np.minimum(a, b)) * math.log(2)).astype(np.float32)


# %% typical_price: dict-and-apply
def typical_price(board):
    medians = board.groupby(["model", "year"])["price"].median().to_dict()
    return board.apply(lambda row: medians[(row["model"], row["year"])], axis=1)


# %% typical_price: left-merge-values
def typical_price(board):
    table = board.groupby(["model", "year"])["price"].median().reset_index(name="typ")
    return board.merge(table, on=["model", "year"], how="left")["typ"].values


# %% price_ratio: zip-list
def price_ratio(price, typical):
    return [p / t for p, t in zip(price, typical)]


# %% price_gap: numpy-subtract
def price_gap(price, typical):
    return np.subtract(price.values, typical.values)


# %% price_per_gb: iterrows
def price_per_gb(board):
    out = []
    for _, row in board.iterrows():
        out.append(row["price"] / row["memory_gb"])
    return pd.Series(out, index=board.index)


# %% phone_age: map-lambda
def phone_age(board, current_year):
    return board.year.map(lambda y: current_year - y)


# %% price_deviation: larger-over-smaller
def price_deviation(price, typical):
    ratio = price / typical
    return np.log(np.where(ratio >= 1, ratio, 1 / ratio))
