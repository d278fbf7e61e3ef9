from itertools import combinations_with_replacement

import pandas as pd


def outside_corridor(price, typical, factor=2.0):
    return (price < typical / factor) | (price > typical * factor)


def cross_categories(first, second):
    return pd.DataFrame({"a": first, "b": second}).groupby(["a", "b"]).ngroup()


def polynomial_features(frame):
    frame = frame.astype(float)
    pairs = combinations_with_replacement(frame.columns, 2)
    return pd.DataFrame({f"{a} * {b}": frame[a] * frame[b] for a, b in pairs})
