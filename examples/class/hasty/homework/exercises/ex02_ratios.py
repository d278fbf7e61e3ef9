import numpy as np


def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("mean")


def price_ratio(price, typical):
    return price / typical


def price_gap(price, typical):
    gap = price - typical  # noqa: F841


def price_per_gb(board):
    return board.apply(lambda row: row["price"] / row["memory_gb"], axis=1)


def phone_age(board, current_year):
    return current_year - board["year"]


def price_deviation(price, typical):
    return np.log(price / typical).abs()
