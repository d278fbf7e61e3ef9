"""Divide and subtract."""

import numpy as np
import pandas as pd


def typical_price(board: pd.DataFrame) -> pd.Series:
    """The median price of each row's model and year."""
    # The median, because the very prices we are hunting would drag a mean towards themselves.
    return board.groupby(["model", "year"])["price"].transform("median")


def price_ratio(price: pd.Series, typical: pd.Series) -> pd.Series:
    """The price as a multiple of the typical price."""
    return price / typical


def price_gap(price: pd.Series, typical: pd.Series) -> pd.Series:
    """How far the price is above the typical price, in UAH."""
    return price - typical


def price_per_gb(board: pd.DataFrame) -> pd.Series:
    """The price of one gigabyte of storage."""
    return board["price"] / board["memory_gb"]


def phone_age(board: pd.DataFrame, current_year: int) -> pd.Series:
    """Years since the phone was released."""
    return current_year - board["year"]


def price_deviation(price: pd.Series, typical: pd.Series) -> pd.Series:
    """The distance from the typical price, in either direction."""
    # The logarithm puts half and double equally far from zero; abs then drops the direction.
    return np.log(price / typical).abs()
