def price_table(board):
    return board.groupby(["model", "year"], as_index=False).agg(
        median_price=("price", "median"), listings=("price", "size")
    )


def model_median_price(board):
    return board["model"].map(board.groupby("model")["price"].quantile(0.5))


def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("count")


def seller_mean_deviation(board, deviation):
    means = board.assign(dev=deviation).groupby("seller")["dev"].mean()
    return board["seller"].map(means).astype("Float64")
