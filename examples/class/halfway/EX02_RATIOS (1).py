import numpy as np
import pandas as pd


def typical_price(board):
    medians = board.groupby(["model", "year"], as_index=False).agg(typical=("price", "median"))
    return board[["model", "year"]].merge(medians, how="left")["typical"].to_numpy()


def price_ratio(price, typical):
    return np.divide(price.to_numpy(dtype=float), typical.to_numpy(dtype=float)).astype("float32")


def price_gap(price, typical):
    return price - typical


def price_per_gb(board):
    return board["price"] / board["memory_gb"]


def phone_age(board, current_year):
    return current_year - board["year"]


def price_deviation(price, typical):
    return np.log(price / typical).abs()


board = pd.read_csv("C:/Users/me/Downloads/board.csv")
print(typical_price(board))
