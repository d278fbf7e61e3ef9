def price_table(board):
    groups = board.groupby(["model", "year"])["price"]
    return groups.agg(median_price="median", listings="count")


def model_median_price(board):
    return board["model"].map(board.groupby("model")["price"].quantile(0.5))


def seller_listing_count(board):
    return board.groupby("seller")["price"].transform("size")


def seller_mean_deviation(board, deviation):
    return deviation.groupby(board["seller"]).transform("mean")
