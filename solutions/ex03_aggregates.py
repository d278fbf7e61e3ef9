"""agg against transform."""

import pandas as pd


def price_table(board: pd.DataFrame) -> pd.DataFrame:
    """One row per model and year, with its median price and its number of listings."""
    # "size" counts rows. "count" would skip the listings that have no price.
    return board.groupby(["model", "year"], as_index=False).agg(
        median_price=("price", "median"),
        listings=("price", "size"),
    )


def model_median_price(board: pd.DataFrame) -> pd.Series:
    """The median price of each row's model, over all years."""
    return board.groupby("model")["price"].transform("median")


def seller_listing_count(board: pd.DataFrame) -> pd.Series:
    """How many listings each row's seller has, with or without a price."""
    return board.groupby("seller")["seller"].transform("size")


def seller_mean_deviation(board: pd.DataFrame, deviation: pd.Series) -> pd.Series:
    """The mean deviation over all listings of each row's seller."""
    # One Series can be grouped by another, so the caller's board needs no extra column.
    return deviation.groupby(board["seller"]).transform("mean")
