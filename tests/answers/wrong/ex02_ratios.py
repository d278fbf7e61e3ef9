"""Wrong answers to ex02_ratios.py: each block is one answer with one mistake."""

# ruff: noqa: F811
import numpy as np
import pandas as pd
import math


# %% typical_price: mean [wrong] -> mean-for-median
# Takes the mean instead of the median.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("mean")


# %% typical_price: model-only [wrong] -> forgot-year
# Groups by model and forgets the year.
def typical_price(board):
    return board.groupby("model")["price"].transform("median")


# %% typical_price: agg [wrong] -> agg-not-transform
# Returns one value per group instead of one per row.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].agg("median")


# %% typical_price: lower-median [wrong] -> even-median
# Takes the lower middle price of a group of even size.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform(
        lambda prices: prices.quantile(0.5, interpolation="lower")
    )


# %% typical_price: numpy-median [fragile] -> missing-spoils-group
# One missing price makes the whole group's median missing.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform(
        lambda prices: np.median(prices.to_numpy())
    )


# %% typical_price: merge-loses-index [fragile] -> lost-index
# The merge replaces the board's index with 0, 1, 2 and so on.
def typical_price(board):
    medians = board.groupby(["model", "year"])["price"].median().rename("typical")
    return board.merge(medians.reset_index(), on=["model", "year"], how="left")["typical"]


# %% typical_price: adds-column [fragile] -> changed-argument
# Stores the result in the caller's table.
def typical_price(board):
    board["typical"] = board.groupby(["model", "year"])["price"].transform("median")
    return board["typical"]


# %% price_ratio: inverted [wrong] -> upside-down
# Divides the typical price by the price.
def price_ratio(price, typical):
    return typical / price


# %% price_ratio: floor-division [wrong] -> truncated
# Uses integer division.
def price_ratio(price, typical):
    return price // typical


# %% price_ratio: rounded [wrong] -> rounded
# Rounds the ratio to two digits.
def price_ratio(price, typical):
    return (price / typical).round(2)


# %% price_ratio: missing-as-one [fragile] -> missing-filled
# Turns a missing ratio into 1.
def price_ratio(price, typical):
    return (price / typical).fillna(1)


# %% price_ratio: divides-in-place [fragile] -> changed-argument
# Overwrites the caller's prices.
def price_ratio(price, typical):
    price /= typical
    return price


# %% price_gap: reversed [wrong] -> wrong-sign
# Subtracts in the wrong order.
def price_gap(price, typical):
    return typical - price


# %% price_gap: absolute [wrong] -> sign-lost
# Drops the sign.
def price_gap(price, typical):
    return (price - typical).abs()


# %% price_gap: missing-as-zero [fragile] -> missing-filled
# Treats a missing side as 0.
def price_gap(price, typical):
    return price.sub(typical, fill_value=0)


# %% price_gap: forgotten-return [zero] -> no-return
# Computes the gap and returns nothing.
def price_gap(price, typical):
    gap = price - typical  # noqa: F841


# %% price_per_gb: floor-division [wrong] -> truncated
# Uses integer division.
def price_per_gb(board):
    return board["price"] // board["memory_gb"]


# %% price_per_gb: inverted [wrong] -> upside-down
# Returns gigabytes per UAH.
def price_per_gb(board):
    return board["memory_gb"] / board["price"]


# %% price_per_gb: column-typo [zero] -> key-not-found
# Asks for a column that does not exist.
def price_per_gb(board):
    return board["price"] / board["memory"]


# %% price_per_gb: adds-column [fragile] -> changed-argument
# Stores the result in the caller's table.
def price_per_gb(board):
    board["per_gb"] = board["price"] / board["memory_gb"]
    return board["per_gb"]


# %% phone_age: fixed-year [wrong] -> current-year-ignored
# Always counts from 2024.
def phone_age(board, current_year):
    return 2024 - board["year"]


# %% phone_age: reversed [wrong] -> wrong-sign
# Subtracts in the wrong order.
def phone_age(board, current_year):
    return board["year"] - current_year


# %% phone_age: off-by-one [wrong] -> shifted
# Counts the year of release as a full year.
def phone_age(board, current_year):
    return current_year - board["year"] + 1


# %% phone_age: lost-index [fragile] -> lost-index
# Builds a new Series with a default index.
def phone_age(board, current_year):
    return pd.Series([current_year - year for year in board["year"]])


# %% price_deviation: signed [wrong] -> forgot-abs
# Keeps the sign of the logarithm.
def price_deviation(price, typical):
    return np.log(price / typical)


# %% price_deviation: log10 [wrong] -> wrong-log-base
# Uses the base 10 logarithm.
def price_deviation(price, typical):
    return np.abs(np.log10(price / typical))


# %% price_deviation: epsilon [wrong] -> slightly-off
# Adds 0.001 inside the logarithm to guard against zero.
def price_deviation(price, typical):
    return np.abs(np.log(price / typical + 0.001))


# %% price_deviation: abs-before-log [wrong] -> forgot-abs
# Drops the sign before the logarithm, where it changes nothing.
def price_deviation(price, typical):
    return np.log(np.abs(price / typical))


# %% price_deviation: missing-as-zero [fragile] -> missing-filled
# Turns a missing deviation into 0.
def price_deviation(price, typical):
    return np.abs(np.log(price / typical)).fillna(0)


# %% typical_price: upper-middle [wrong] -> even-median
# Even groups get the upper middle price.
def typical_price(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.transform(lambda p: p.quantile(0.5, interpolation="higher"))


# %% typical_price: repeated-prices-dropped [wrong] -> repeats-dropped
# Equal prices in a group count once.
def typical_price(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.transform(lambda p: p.drop_duplicates().median())


# %% typical_price: merge-resets-index [fragile] -> lost-index
# The merged Series has a fresh index.
def typical_price(board):
    table = board.groupby(["model", "year"])["price"].median().rename("typical").reset_index()
    return board[["model", "year"]].merge(table, how="left")["typical"]


# %% typical_price: numpy-median-2 [fragile] -> missing-spoils-group
# np.median does not skip missing prices.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform(lambda p: np.median(p.to_numpy()))


# %% price_ratio: plus-one-guard [wrong] -> padded-denominator
# Adds 1 to the denominator.
def price_ratio(price, typical):
    return price / (typical + 1)


# %% price_ratio: in-place-division [fragile] -> changed-argument
# Overwrites the price argument.
def price_ratio(price, typical):
    price /= typical
    return price


# %% price_gap: truncated [wrong] -> truncated
# Fractions of a hryvnia are cut off.
def price_gap(price, typical):
    return np.trunc(price - typical)


# %% price_gap: fill-value-zero [fragile] -> missing-filled
# A missing side is treated as 0.
def price_gap(price, typical):
    return price.sub(typical, fill_value=0)


# %% price_per_gb: rounded-to-kopecks [wrong] -> rounded
# Rounds to two decimals.
def price_per_gb(board):
    return (board["price"] / board["memory_gb"]).round(2)


# %% price_per_gb: wrong-column-name [zero] -> key-not-found
# There is no column called memory.
def price_per_gb(board):
    return board["price"] / board["memory"]


# %% phone_age: at-least-one [wrong] -> clipped
# A phone of the current year gets age 1.
def phone_age(board, current_year):
    return (current_year - board["year"]).replace(0, 1)


# %% phone_age: posting-year [wrong] -> current-year-ignored
# Ignores current_year.
def phone_age(board, current_year):
    return board["published"].dt.year - board["year"]


# %% price_deviation: log1p-difference [wrong] -> log-of-one-plus
# log1p shifts both prices by 1.
def price_deviation(price, typical):
    return (np.log1p(price) - np.log1p(typical)).abs()


# %% price_deviation: capped-at-three [wrong] -> clipped
# Far outliers are clipped.
def price_deviation(price, typical):
    return np.log(price / typical).abs().clip(upper=3)


# %% price_deviation: guard-swallows-missing [fragile] -> missing-filled
# Missing values become 0.
def price_deviation(price, typical):
    return [abs(math.log(p / t)) if p > 0 and t > 0 else 0.0 for p, t in zip(price, typical)]


# %% typical_price: mean-3 [wrong] -> mean-for-median
# Mean instead of median.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("mean")


# %% typical_price: upper-middle-3 [wrong] -> even-median
# Takes the upper middle value in a group of even size.
def typical_price(board):
    def middle(prices):
        known = sorted(prices.dropna())
        return known[len(known) // 2] if known else np.nan

    return board.groupby(["model", "year"])["price"].transform(middle)


# %% typical_price: merge-loses-index-3 [fragile] -> lost-index
# The merged Series has a fresh index.
def typical_price(board):
    table = board.groupby(["model", "year"])["price"].median().reset_index(name="typ")
    return board.merge(table, on=["model", "year"], how="left")["typ"]


# %% typical_price: memory-in-key [wrong] -> grouped-by-memory
# Also groups by memory.
def typical_price(board):
    return board.groupby(["model", "year", "memory_gb"])["price"].transform("median")


# %% typical_price: numpy-median-3 [fragile] -> missing-spoils-group
# np.median does not skip missing prices.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform(lambda p: np.median(p.values))


# %% typical_price: agg-for-transform [wrong] -> agg-not-transform
# One value per group, not per row.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].median()


# %% price_ratio: upside-down [wrong] -> upside-down
# Typical over price.
def price_ratio(price, typical):
    return typical / price


# %% price_ratio: fills-one [fragile] -> missing-filled
# A missing ratio becomes 1.
def price_ratio(price, typical):
    return (price / typical).fillna(1)


# %% price_ratio: plus-one-guard-3 [wrong] -> padded-denominator
# Adds 1 to the denominator against division by zero.
def price_ratio(price, typical):
    return price / (typical + 1)


# %% price_gap: absolute-3 [wrong] -> sign-lost
# Loses the sign.
def price_gap(price, typical):
    return (price - typical).abs()


# %% price_gap: fill-value [fragile] -> missing-filled
# A missing side counts as zero.
def price_gap(price, typical):
    return price.sub(typical, fill_value=0)


# %% price_per_gb: floor-division-3 [wrong] -> truncated
# Floor division.
def price_per_gb(board):
    return board["price"] // board["memory_gb"]


# %% price_per_gb: adds-column-3 [fragile] -> changed-argument
# Writes a column into the argument.
def price_per_gb(board):
    board["per_gb"] = board["price"] / board["memory_gb"]
    return board["per_gb"]


# %% phone_age: always-2024 [wrong] -> current-year-ignored
# Ignores current_year.
def phone_age(board, current_year):
    return 2024 - board["year"]


# %% phone_age: at-least-one-3 [wrong] -> clipped
# A phone of this year gets age 1.
def phone_age(board, current_year):
    return (current_year - board["year"]).clip(lower=1)


# %% price_deviation: log-ten [wrong] -> wrong-log-base
# Base 10.
def price_deviation(price, typical):
    return np.log10(price / typical).abs()


# %% price_deviation: abs-inside [wrong] -> forgot-abs
# The absolute value is inside the logarithm.
def price_deviation(price, typical):
    return np.log(np.abs(price / typical))


# %% price_deviation: log1p-difference-3 [wrong] -> log-of-one-plus
# Uses log1p on both prices.
def price_deviation(price, typical):
    return (np.log1p(price) - np.log1p(typical)).abs()


# %% price_deviation: drops-missing [fragile] -> wrong-length
# Drops the rows without a value and returns a shorter array.
def price_deviation(price, typical):
    return np.abs(np.log((price / typical).dropna().to_numpy()))


# %% typical_price: other-statistic [wrong] -> other-statistic
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("max")


# %% typical_price: wrong-group [wrong] -> wrong-group
def typical_price(board):
    return board.groupby("model")["price"].transform("mean")


# %% typical_price: prices-filled-first [wrong] -> prices-filled-first
def typical_price(board):
    return (
        board["price"]
        .fillna(board["price"].median())
        .groupby([board["model"], board["year"]])
        .transform("median")
    )


# %% typical_price: frauds-left-out [wrong] -> frauds-left-out
def typical_price(board):
    return (
        board["price"]
        .where(board["is_fraud"] == 0)
        .groupby([board["model"], board["year"]])
        .transform("median")
    )


# %% price_ratio: logarithm-taken [wrong] -> logarithm-taken
def price_ratio(price, typical):
    return np.log(price / typical)


# %% price_ratio: one-typical-price [wrong] -> one-typical-price
def price_ratio(price, typical):
    return price / typical.median()


# %% price_gap: added [wrong] -> added
def price_gap(price, typical):
    return price + typical


# %% price_gap: one-typical-price [wrong] -> one-typical-price
def price_gap(price, typical):
    return price - typical.median()


# %% price_gap: divided [wrong] -> divided
def price_gap(price, typical):
    return (price - typical) / typical * 100


# %% price_per_gb: multiplied [wrong] -> multiplied
def price_per_gb(board):
    return board["price"] * board["memory_gb"]


# %% phone_age: age-of-listing [wrong] -> age-of-listing
def phone_age(board, current_year):
    return current_year - board["published"].dt.year


# %% price_deviation: forgot-log [wrong] -> forgot-log
def price_deviation(price, typical):
    return (price - typical).abs()


# %% price_deviation: log-of-gap [wrong] -> log-of-gap
def price_deviation(price, typical):
    return np.log((price - typical).abs())


# %% price_deviation: log-of-price-only [wrong] -> log-of-price-only
def price_deviation(price, typical):
    return (np.log(price) / typical).abs()


# %% typical_price: numpy-added-codes [wrong] -> groups-mixed
# The group key is the model's code plus the year, so different pairs share a group.
def typical_price(board):
    key = np.unique(board["model"].to_numpy(), return_inverse=True)[1] + board["year"].to_numpy()
    price = board["price"].to_numpy(float)
    out = np.full(len(board), np.nan)
    for k in np.unique(key):
        out[key == k] = np.nanmedian(price[key == k])
    return out


# %% phone_age: chain-shadowed-year [wrong] -> constant
# assign overwrites `year` with the current year before the lambda reads it, giving 0.
def phone_age(board, current_year):
    return board.assign(year=current_year, age=lambda d: current_year - d["year"])["age"]


# %% price_per_gb: whole-board [wrong] -> table-from-outside
# Uses the board that was loaded for experiments, and not the argument.
def price_per_gb(board):
    from phoneboard import load_board

    df = load_board()
    return df["price"] / df["memory_gb"]


# %% price_gap: quiet-like-price [wrong] -> integer-input
# Stores gaps in an array of price's dtype, so integer prices truncate them.
def price_gap(price, typical):
    gap = np.zeros_like(price.to_numpy())
    gap[:] = price.to_numpy() - typical.to_numpy()
    return gap


# %% phone_age: quiet-never-negative [wrong] -> other-argument
# Clips at 0, which is wrong for a release year after current_year.
def phone_age(board, current_year):
    return (current_year - board["year"]).clip(lower=0)


# %% price_gap: quiet-kopecks [wrong] -> rounded
# Rounds the gap to two decimals, which is wrong when the inputs have more.
def price_gap(price, typical):
    return (price.astype(float) - typical.astype(float)).round(2)


# %% price_per_gb: quiet-terabyte-guess [wrong] -> divisor-wrong
# Reads a storage of 1 or 2 as terabytes and multiplies it by 1024.
def price_per_gb(board):
    gb = board["memory_gb"].replace({1: 1024, 2: 2048})
    return board["price"] / gb


# %% phone_age: own-days-floor [wrong] -> year-short
# Floors elapsed days divided by 365.25, which loses a year for most spans.
def phone_age(board, current_year):
    released = pd.to_datetime(board["year"].astype(str) + "-01-01")
    days = (pd.Timestamp(year=current_year, month=1, day=1) - released).dt.days
    return days // 365.25


# %% price_per_gb: own-halving-loop [wrong] -> divisor-wrong
# Both numbers are halved until the memory is at most 1 and the remainder is ignored, which works
# only for powers of two.
def price_per_gb(board):
    out = []
    for p, m in zip(board["price"], board["memory_gb"]):
        while m > 1:
            p /= 2
            m /= 2
        out.append(p)
    return out


# %% price_per_gb: quiet-power-of-two [wrong] -> divisor-wrong
# Rounds storage to a power of two, which is wrong for sizes such as 48 or 1000.
def price_per_gb(board):
    return np.ldexp(
        board.price.to_numpy(float), -np.log2(board.memory_gb.values).round().astype(int)
    )


# %% phone_age: quiet-two-digit-years [wrong] -> other-argument
# Works on two-digit years, which fails across a century.
def phone_age(board, current_year):
    return current_year % 100 - board.year % 100


# %% phone_age: own-days-over-365-25 [wrong] -> year-short
# Divides elapsed days by 365.25 and rounds down, which loses a year when the span has too few leap
# days.
def phone_age(board, current_year):
    today = pd.Timestamp(int(current_year), 1, 1)
    ages = []
    for year in board["year"]:
        days = (today - pd.Timestamp(int(year), 1, 1)).days
        ages.append(math.floor(days / 365.25))
    return ages


# %% typical_price: own-pivot-ffill [wrong] -> missing-filled
# Fills forward in the year-by-model table, so a group with no price borrows an earlier year's
# median.
def typical_price(board):
    grid = board.groupby(["year", "model"])["price"].median().unstack().ffill()
    return [grid.at[year, model] for year, model in zip(board["year"], board["model"])]


# %% phone_age: own-days-over-365 [wrong] -> fractional-years
# It divides the days between the two New Years by 365, so leap days leave a fraction.
def phone_age(board, current_year):
    import datetime

    now = datetime.date(int(current_year), 1, 1)
    ages = []
    for year in board["year"]:
        born = datetime.date(year, 1, 1)
        days = (now - born).days
        ages.append(days / 365)
    return ages


# %% price_deviation: own-ratio-of-logs [wrong] -> ratio-of-logs
# It divides the logarithms instead of taking the logarithm of the ratio.
def price_deviation(price, typical):
    return abs(np.log(price) / np.log(typical))


# %% price_deviation: quiet-clipped-ratio [wrong] -> cheap-wrong
# It raises ratios below 0.01 to 0.01 to avoid the logarithm of zero.
def price_deviation(price, typical):
    ratio = (price / typical).clip(lower=0.01)
    return np.log(ratio).abs()


# %% price_ratio: common-relative-change [wrong] -> relative-change
# It returns the relative difference, so a typical price gives 0.
def price_ratio(price, typical):
    p, p0 = price.values, typical.values
    return (p - p0) / p0


# %% phone_age: own-origin-at-first [wrong] -> distorted
# It shifts the ages so that the first row has age zero.
def phone_age(board, current_year):
    age = current_year - board["year"].values
    return age - age[0]


# %% typical_price: own-coalesce-own-price [wrong] -> price-returned
# It uses the group median only where the row's own price is missing.
def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform(lambda x: x.fillna(x.median()))


# %% price_per_gb: own-sum-over-sum [wrong] -> one-column-decides
# It divides total price by total storage within each storage size instead of row by row.
def price_per_gb(board):
    known = board.assign(gb=board["memory_gb"].where(board["price"].notna()))
    totals = known.groupby("memory_gb")[["price", "gb"]].transform("sum")
    return (totals["price"] / totals["gb"]).where(board["price"].notna())


# %% price_ratio: own-epsilon-divisor [wrong] -> slightly-off
# It adds 0.001 to the divisor to avoid division by zero.
def divide(a, b):
    if pd.isna(a) or pd.isna(b):
        return float("nan")
    return a / (b + 0.001)


def price_ratio(price, typical):
    result = []
    for i in range(len(price)):
        result.append(divide(price.iloc[i], typical.iloc[i]))
    return pd.Series(result, index=price.index)


# %% price_ratio: common-price-index [wrong] -> wrong-scale
# It returns an index with base 100 instead of a ratio.
def price_ratio(price, typical):
    return 100 * price / typical


# %% price_per_gb: common-mutate-no-pull [wrong] -> whole-table
# It returns the whole table with the new column instead of the column.
def price_per_gb(board):
    return board.assign(price_per_gb=lambda d: d.price / d.memory_gb)


# %% typical_price: own-train-split [wrong] -> needless-column
# It takes the medians from the training rows when there is a split column.
def typical_price(board):
    price = board["price"]
    if "split" in board.columns:
        price = price.where(board["split"] == "train")
    return board.assign(p=price).groupby(["model", "year"])["p"].transform("median")


# %% price_gap: common-lazy-map [wrong] -> not-a-column
# It returns the lazy map object instead of a list.
def price_gap(price, typical):
    return map(lambda p, t: p - t, price, typical)


# %% phone_age: own-minus-equals [wrong] -> rows-interfere
# `-=` changes current_year itself, so the subtraction piles up from row to row.
def phone_age(board, current_year):
    ages = []
    for phone in board.to_dict("records"):
        current_year -= phone["year"]
        ages.append(current_year)
    return ages


# %% price_deviation: own-squared [wrong] -> squared-not-abs
# It removes the sign by squaring and never takes the root.
def price_deviation(price, typical):
    return np.log(price / typical) ** 2


# %% price_ratio: quiet-clip-outliers [wrong] -> dear-wrong
# It caps the ratio at 10.
def price_ratio(price, typical):
    return price.div(typical).clip(upper=10)


# %% typical_price: own-shared-inner-dict [wrong] -> forgot-model
# dict.fromkeys gives all models the same inner dict, so prices are pooled by year only.
def typical_price(board):
    table = dict.fromkeys(board["model"], {})
    for row in board.itertuples():
        table[row.model].setdefault(row.year, []).append(row.price)
    return [np.nanmedian(table[row.model][row.year]) for row in board.itertuples()]


# %% price_deviation: quiet-union-of-halves [wrong] -> reordered-index
# Glues the cheap and the other rows back together and leaves alignment to labels, which fails when
# they repeat.
def price_deviation(price, typical):
    r = price / typical
    cheap = r < 1
    return pd.concat([-np.log(r[cheap]), np.log(r[~cheap])])


# %% price_gap: quiet-buffer-like-typical [wrong] -> integer-input
# Its output buffer takes the dtype of an integer typical price and truncates fractional gaps.
def price_gap(price, typical):
    p, t = price.to_numpy(), typical.to_numpy()
    known = ~np.isnan(p + t)
    gap = np.zeros_like(t)
    gap[known] = p[known] - t[known]
    return np.where(known, gap, np.nan)
