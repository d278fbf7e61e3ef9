"""Features that work only together."""

import pandas as pd
from sklearn.preprocessing import PolynomialFeatures


def outside_corridor(price: pd.Series, typical: pd.Series, factor: float = 2.0) -> pd.Series:
    """Whether the price is more than `factor` times below or above the typical price."""
    # A comparison with NaN is False, as required. Negating "inside" would turn that into True.
    return (price < typical / factor) | (price > typical * factor)


def cross_categories(first: pd.Series, second: pd.Series) -> pd.Series:
    """One label for each pair of categories."""
    # No input contains "|". Without a separator, (1, 12) and (11, 2) would both be "112".
    return first.astype(str) + "|" + second.astype(str)


def polynomial_features(frame: pd.DataFrame) -> pd.DataFrame:
    """The square of every column and the product of every pair of columns."""
    # Degrees from 2 to 2 leave out the original columns; the column of ones has its own switch.
    terms = PolynomialFeatures(degree=(2, 2), include_bias=False)
    values = terms.fit_transform(frame.astype(float))
    return pd.DataFrame(values, index=frame.index, columns=terms.get_feature_names_out())
