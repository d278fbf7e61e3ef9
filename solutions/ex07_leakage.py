"""Features that know the answer."""

import pandas as pd


def naive_encode(categories: pd.Series, target: pd.Series) -> pd.Series:
    """The mean label of each row's group. It leaks: the row's own label is in the mean."""
    return target.groupby(categories).transform("mean")


def leave_one_out_encode(categories: pd.Series, target: pd.Series) -> pd.Series:
    """The mean label of the group's other rows. It leaks too: frauds get the lower code."""
    groups = target.groupby(categories)
    others = groups.transform("size") - 1
    codes = (groups.transform("sum") - target) / others
    # A row alone in its group has nobody to average, so it falls back on the rest of the table.
    rest_of_table = (target.sum() - target) / (len(target) - 1)
    return codes.where(others > 0, rest_of_table)


def holdout_encode(
    train_categories: pd.Series,
    train_target: pd.Series,
    new_categories: pd.Series,
    smoothing: float = 0.0,
) -> pd.Series:
    """The smoothed code of each new row, learned from the training rows alone."""
    prior = train_target.mean()
    groups = train_target.groupby(train_categories)
    # As if every group had `smoothing` extra rows, each with the prior for its label.
    codes = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
    return new_categories.map(codes).fillna(prior)


def holdout_typical_price(train: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
    """The training median of each new row's model and year, else model, else all prices."""

    def training_median(keys: list[str]) -> pd.Series:
        medians = train.groupby(keys)["price"].median()
        # Unlike merge, join keeps the index of `new`.
        return new[keys].join(medians, on=keys)["price"]

    # An unseen group and a group without a known price both give NaN, so both fall through.
    return (
        training_median(["model", "year"])
        .fillna(training_median(["model"]))
        .fillna(train["price"].median())
    )
