import pandas as pd


def labels_from_code(key: pd.Series, code: pd.Series) -> pd.Series:
    # A category's codes add up to its number of late rows; (n - 1) * code counts the others.
    groups = code.groupby(key.to_numpy())
    return (groups.transform("sum") - (groups.transform("size") - 1) * code).round().astype(int)
