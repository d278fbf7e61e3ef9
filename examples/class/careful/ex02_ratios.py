import numpy as np


def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("median")


def price_ratio(price, typical):
    return np.divide(price.to_numpy(dtype=float), typical.to_numpy(dtype=float)).astype("float32")


def price_gap(price, typical):
    gap = np.array(price, dtype=float)
    gap -= np.asarray(typical, dtype=float)
    return gap


def price_per_gb(board):
    return board.apply(lambda row: row["price"] / row["memory_gb"], axis=1)


def phone_age(board, current_year):
    return board["year"].astype("Int64").rsub(current_year)


def price_deviation(price, typical):
    return np.log(price / typical).abs()
