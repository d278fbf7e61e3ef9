"""All of it, without a leak."""

import pandas as pd
from ex02_ratios import price_deviation
from ex04_time import cyclic, is_night
from ex05_interactions import outside_corridor
from ex07_leakage import holdout_typical_price
from ex08_out_of_fold import OutOfFoldEncoder


def _label_free_features(train: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """The features that need no labels. Both tables pass through here, so their columns match."""
    typical = holdout_typical_price(train, rows)
    hour = rows["published"].dt.hour
    clock = cyclic(hour, period=24)
    # Built from nothing rather than from a copy of `rows`, so `complaints` cannot slip in.
    return pd.DataFrame(
        {
            "deviation": price_deviation(rows["price"], typical),
            "outside_corridor": outside_corridor(rows["price"], typical),
            "hour_sin": clock["sin"],
            "hour_cos": clock["cos"],
            "is_night": is_night(hour),
            "account_age_days": rows["account_age_days"],
        }
    ).astype(float)


def build_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Features for both tables, with every statistic learned from `train` alone."""
    train_features = _label_free_features(train, train)
    test_features = _label_free_features(train, test)

    # The fixed seed gives the same folds, and so the same features, on every call.
    encoder = OutOfFoldEncoder(random_state=0)
    train_codes = encoder.fit_transform(train[["seller"]], train["is_fraud"])
    test_codes = encoder.transform(test[["seller"]])
    return (
        train_features.assign(seller_code=train_codes.ravel()),
        test_features.assign(seller_code=test_codes.ravel()),
    )
